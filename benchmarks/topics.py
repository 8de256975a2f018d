"""How many of a topic's papers the enriched graph and `search` find, beside a keyword, a phrase search and BM25.

    python -m benchmarks.topics DATA_FOLDER [--corpus long_covid]... [--encoder MODEL] [--seed 0]

The answers for a corpus are indexers' headings, which litkg never sees, in topics/NAME.topics.json. Without that file,
30% of the papers lose their keywords. A topic's papers are then those of them whose authors named it, by any of its
names in topics/NAME.synonyms.txt, alone or within a longer keyword. That file also judges the predicted synonyms.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.corpora import keyword_lists, read_papers, rows_by_title, with_keywords
from benchmarks.process import litkg
from litkg import Library
from litkg.search.index import open_index
from litkg.search.text_index import WEIGHTS, Within, terms_of
from litkg.text.spelling import keyword_key

DEPTH, FEWEST_PAPERS = 1000, 6


def read_labels(path):
    """How many of the commonest keywords are judged, and the groups of names that are the `same` or only `near`."""
    first, *lines = path.read_text(encoding="utf-8").splitlines()
    groups = defaultdict(list)
    for kind, _, names in (line.partition(":") for line in lines):
        groups[kind].append([name.strip() for name in names.split("|")])
    return int(first.split()[0]), groups["same"], groups["near"]


def hidden_topics(papers, same, seed):
    """The papers with some keywords gone, the rows that lost theirs, and each topic's rows among those."""
    lists = keyword_lists(papers)
    rows = [row for row in np.flatnonzero(np.random.default_rng(seed).random(len(lists)) < 0.3) if lists[row]]
    hidden, lists = {row: lists[row] for row in rows}, [{} if row in rows else each for row, each in enumerate(lists)]

    def spelt(name):
        return f" {' '.join(terms_of(name))} "

    texts = {row: "|".join(map(spelt, names.values())) for row, names in hidden.items()}
    counts, topics = Counter(key for names in hidden.values() for key in names), {}
    group_of = {keyword_key(name): group for group in same for name in group}
    for key, name in {key: name for names in lists for key, name in names.items()}.items():
        if counts[key] >= FEWEST_PAPERS:
            group = group_of.get(key, [name])
            topics[group[0]] = {row for each in map(spelt, group) for row, text in texts.items() if each in text}
    return with_keywords(papers, lists), set(rows), topics


def predicted_groups(library):
    links = library.query("MATCH (a:Keyword)-[:PREDICTED_SYNONYM]->(b:Keyword) RETURN a.name AS a, b.name AS b").rows
    return list(nx.connected_components(nx.Graph(tuple(map(keyword_key, link.values())) for link in links)))


def found_papers(library, papers, topics):
    """For each topic, the rows that each way of searching gives."""
    rows_of, linked = rows_by_title(papers), defaultdict(lambda: defaultdict(set))
    for edge in ("HAS_KEYWORD", "PREDICTED_KEYWORD", "PREDICTED_TOPIC"):
        links = library.query(f"MATCH (p:Paper)-[:{edge}]->(k:Keyword) RETURN p.title AS title, k.name AS name").rows
        for link, row in zip(links, rows_of(link["title"] for link in links), strict=True):
            linked[edge][keyword_key(link["name"])].add(row)
    group_of = {key: group for group in predicted_groups(library) for key in group}
    with library.store() as store:
        index = open_index(store)
    indexed = np.array(rows_of(index.links.paper(row)["title"] for row in range(len(index.links.years))))
    for topic in topics:
        key, terms = keyword_key(topic), terms_of(topic)
        holding = (index.text.holding(field, [terms], Within(), len(papers)).rows for field in WEIGHTS)
        yield {
            "the keyword": linked["HAS_KEYWORD"][key],
            "a phrase search": {row for rows in holding for row in indexed[rows]},
            "the enriched graph": set().union(*(by[k] for by in linked.values() for k in group_of.get(key, [key]))),
            "BM25": indexed[index.text.any_word(terms, Within(), len(papers)).rows].tolist(),
            "`litkg search`": rows_of(hit["title"] for hit in library.search(topic, limit=len(papers)).rows),
        }


def figures(found, judged, answers):
    """Of a set, or of a ranking."""
    if isinstance(found, set):
        right, given = len(found & answers), len(found & judged)
        return {
            "precision": right / max(given, 1),
            "recall": right / len(answers),
            "F1": 2 * right / (given + len(answers)),
        }
    right = np.array([row in answers for row in dict.fromkeys(found) if row in judged][:DEPTH], bool)
    return {"MAP": (right.cumsum()[right] / (np.flatnonzero(right) + 1)).sum() / len(answers)}


def synonym_figures(library, papers, size, same, near):
    def pairs(groups):
        return {pair for group in groups for pair in combinations(sorted(group), 2)}

    same, near = ([set(map(keyword_key, group)) for group in groups] for groups in (same, near))
    common = Counter(key for names in keyword_lists(papers) for key in names).most_common(size)
    judged = {key for key, _ in common}
    right = pairs(group & judged for group in same)
    neutral = pairs(group.union(*(other for other in same if other & group)) for group in near) - right
    found = pairs(group & judged for group in predicted_groups(library)) - neutral
    return f"precision {len(found & right) / len(found):.2f}, recall {len(found & right) / len(right):.2f}"


def enriched(papers, folder, encoder):
    folder.mkdir()
    papers.to_csv(folder / "papers.csv", index=False)
    litkg(folder, "enrich", "papers.csv", **({"LITKG_SYNONYMS__ENCODER": encoder} if encoder else {}))
    return Library(home=folder / ".litkg", neo4j_uri=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/ and topics/")
    parser.add_argument("--corpus", action="append")
    parser.add_argument("--encoder", help="the setting synonyms.encoder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for corpus in options.corpus or ["long_covid", "zh_mixed", "en_bci"]:
        whole, labels = read_papers(next(options.data.glob(f"*/{corpus}.csv.xz"))), None
        if (headings := options.data / "topics" / f"{corpus}.topics.json").exists():
            papers, judged = whole, set(range(len(whole)))
            topics = {name: set(rows) for name, rows in json.loads(headings.read_bytes()).items()}
        else:
            labels = read_labels(options.data / "topics" / f"{corpus}.synonyms.txt")
            papers, judged, topics = hidden_topics(whole, labels[1], options.seed)
        with tempfile.TemporaryDirectory() as scratch:
            with enriched(papers, Path(scratch, "topics"), options.encoder) as library:
                table = pd.DataFrame(
                    {"found by": way, **figures(rows, judged, answers)}
                    for found, answers in zip(found_papers(library, papers, topics), topics.values(), strict=True)
                    for way, rows in found.items()
                )
            means = table.groupby("found by", sort=False).mean().round(3).to_string(na_rep="")
            print(f"\n{corpus}, {len(topics)} topics\n{means}", flush=True)
            if labels:
                with enriched(whole, Path(scratch, "synonyms"), options.encoder) as library:
                    print(f"synonyms: {synonym_figures(library, whole, *labels)}", flush=True)


if __name__ == "__main__":
    main()
