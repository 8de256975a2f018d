"""Synthetic corpora of any size, for measuring time and memory only.

Words, keywords, authors and institutions follow power laws with open tails, so the vocabulary grows with the corpus.
The hub is a keyword on half of all papers.
"""

import numpy as np
import pandas as pd

HUB = "power system"
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
TOPICS, PAPERS_PER_FILE = 400, 50_000


def word(number):
    syllables = []
    while number or len(syllables) < 2:
        number, last = divmod(number, len(SYLLABLES))
        syllables.append(SYLLABLES[last])
    return "".join(syllables)


def spelled(numbers, spell):
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([spell(number) for number in distinct.tolist()], object)[places].reshape(numbers.shape)


def skewed(random, shape, exponent, head):
    """Ranks from a power law that is flat over about its first `head` ranks."""
    return (head * random.pareto(exponent, shape)).clip(max=1e9).astype(np.int64)


def keyword(number):
    return f"{word(number * 7919 % 5003 + 60)} {word(number // 7 + 60)}" if number % 5 else word(number + 60)


def papers(count, seed, abstracts, hub):
    random = np.random.default_rng(seed)
    topics = (random.random((count, 1)) ** 2 * TOPICS).astype(np.int64)
    of_topic = skewed(random, (count, 5), 0.9, 6) * TOPICS + topics
    keywords = spelled(
        np.where(random.random((count, 5)) < 0.7, of_topic, skewed(random, (count, 5), 0.6, 200)), keyword
    )
    keywords[(random.random(count) < 0.5) & hub, 4] = HUB

    def text(mentioned, words):
        parts = np.hstack([keywords[:, mentioned], spelled(skewed(random, (count, words), 0.55, 40), word)])
        if words > 20:
            parts[:, -8:] += "."
        return [" ".join(row) for row in random.permuted(parts, axis=1)]

    institutions = skewed(random, (count, 1), 1.0, 100)
    authors = spelled(
        skewed(random, (count, 3), 1.0, 20) * 1000 + institutions % 1000, lambda n: f"{word(n).title()}, A."
    )
    return pd.DataFrame(
        {
            "title": text([0, 1], 7),
            "authors": [";".join(row) for row in authors],
            "classification": spelled(topics[:, 0] // 8, lambda n: f"Subject {word(n)}"),
            "institution": spelled(institutions[:, 0], lambda n: f"Univ {word(n).title()}"),
            "abstract": text([0, 0, 2, 4], 140) if abstracts else "",
            "keywords": [";".join(row) for row in np.where(random.random((count, 1)) < 0.1, "", keywords)],
            "date": random.integers(1995, 2026, count),
        }
    )


def write_corpus(folder, count, abstracts, hub):
    folder.mkdir()
    for start in range(0, count, PAPERS_PER_FILE):
        table = papers(min(PAPERS_PER_FILE, count - start), start, abstracts, hub)
        table.to_csv(folder / f"{start}.csv", index=False)
