"""Evidence from the paper's own text and keywords."""

import numpy as np

from litkg.arrays import (
    Lookup,
    at,
    entries,
    entry_rows,
    group_maximum,
    pair_keys,
    row_lengths,
    unit_rows,
    with_values,
)
from litkg.model.keywords.candidates import Candidates, Columns
from litkg.model.keywords.respelling import ACRONYM, BASE
from litkg.model.keywords.vocabulary import DICTIONARY_WORD
from litkg.text.segmentation import Gap


def paper(c: Candidates) -> Columns:
    block = c.block
    own = row_lengths(block.own)
    own_mentioned = row_lengths(block.mentions.count * block.links["keyword"])
    return {
        "keywords": own[c.papers],
        "own_in_text": (own_mentioned / np.where(own, own, np.nan))[c.papers],
        "title_length": block.text.lengths[2 * c.papers],
        "abstract_length": block.text.lengths[2 * c.papers + 1],
        "nearest": group_maximum(entry_rows(block.neighbours), block.neighbours.data, len(block), 0)[c.papers],
    }


def title(c: Candidates) -> Columns:
    spans, text = c.spans, c.spans.text
    to_end = np.where(spans.in_title, text.offsets[spans.passages + 1] - spans.ends, np.inf)
    alone = spans.in_title & ~spans.inside_keyword
    return {
        "count": c.of_mention(spans.title_counts, 0),
        "alone": c.of_mention(spans.best(alone), 0),
        "to_end": c.of_mention(np.minimum(-spans.best(-to_end), 99)),
    }


def abstract(c: Candidates) -> Columns:
    spans, text = c.spans, c.spans.text
    position = np.where(
        spans.in_title, -1, (spans.starts - text.offsets[spans.passages]) / text.lengths[spans.passages]
    )
    counts = c.of_mention(spans.counts - spans.title_counts, 0)
    return {
        "count": counts,
        "place": c.place_by(np.where(c.groups >= 0, counts, np.nan)),
        "first": c.of_mention(np.minimum(-spans.best(-np.where(spans.in_title, 2, position)), 2)),
        "last": c.of_mention(spans.best(position)),
        "alone": c.of_mention(spans.total(~spans.inside_keyword), 0),
    }


def wording(c: Candidates) -> Columns:
    spans, wording = c.spans, c.wording
    best = c.of_mention(spans.best(wording.scores))
    return {
        "score": best,
        "mean": c.of_mention(spans.total(wording.scores) / spans.counts),
        "place": c.place_by(best),
        "behind_best": c.behind_best(best),
        **{name: c.of_mention(spans.best(part)) for name, part in wording.parts.items()},
        "papers_with": c.of_mention(wording.papers_with[spans.firsts]),
        "dictionary": c.of_mention(spans.meanings[spans.firsts] == DICTIONARY_WORD, 0),
    }


def edges_of_phrase(c: Candidates) -> Columns:
    """Whether the span is a whole expression, or a fragment of a longer one."""
    spans, gaps, scores = c.spans, c.spans.text.gaps, c.wording.scores
    counts, papers_with = spans.counts[spans.groups].astype(np.float32), c.wording.papers_with.astype(np.float32)
    right, short_right, left, short_left = spans.rivals(scores)
    often_right, _, often_left, _ = spans.rivals(counts)
    common_right, part_right, common_left, part_left = spans.rivals(papers_with)
    return {
        "whole_words": c.of_mention(spans.best((gaps[spans.starts] > Gap.NONE) & (gaps[spans.ends] > Gap.NONE))),
        "gap_before": c.of_mention(spans.best(np.where(gaps[spans.starts] < Gap.STOP, gaps[spans.starts], 1.5))),
        "gap_after": c.of_mention(spans.best(np.where(gaps[spans.ends] < Gap.STOP, gaps[spans.ends], 1.5))),
        "over_longer": c.of_mention(spans.best(np.minimum(scores - np.maximum(left, right), 20))),
        "over_shorter": c.of_mention(spans.best(np.minimum(scores - np.maximum(short_left, short_right), 20))),
        "extended_here": c.of_mention(spans.best(np.maximum(often_left, often_right).clip(0) / counts)),
        "extended_left": c.of_mention(spans.best(common_left.clip(0) / papers_with)),
        "extended_right": c.of_mention(spans.best(common_right.clip(0) / papers_with)),
        "cohesion": c.of_mention(spans.best(papers_with / np.minimum(part_left, part_right).clip(1))),
    }


def name(c: Candidates) -> Columns:
    terms, text, spans = c.name_terms, c.spans.text, c.spans
    shares = unit_rows(with_values(terms, terms.data**2), norm=1)
    return {
        "length": np.where(c.known, c.of_keyword(c.index.name_lengths), at(c.phrase_text.lengths, c.phrases)),
        "words": c.of_mention((text.word[spans.ends - 1] - text.word[spans.starts])[spans.firsts]),
        "capitals": c.of_mention(spans.best(text.pieces.capitals[text.atoms[spans.starts]] * ~spans.in_title)),
        "rarity": shares @ c.block.corpus.terms.idf,
        "term_rate": shares @ c.index.term_rates,
    }


def words_in_text(c: Candidates) -> Columns:
    terms = c.name_terms
    in_text, in_title = c.of_terms(c.block.vectors, terms), c.of_terms(c.block.inputs.title, terms)
    similarity = c.name_weight(in_text)
    return {
        "similarity": similarity,
        "behind_best": c.behind_best(similarity),
        "share": c.name_weight(terms.data * (in_text > 0)),
        "title_share": c.name_weight(terms.data * (in_title > 0)),
        "title_similarity": c.name_weight(in_title),
    }


def variants(c: Candidates) -> Columns:
    """Keywords such as "motor imagery (MI)", whose parts the text may mention apart."""
    spans, signatures = c.spans, c.index.name_signatures
    known = spans.meanings >= 0
    keys, counts = np.unique(
        pair_keys(spans.papers[known], signatures[spans.meanings[known], BASE]), return_counts=True
    )
    mentioned, names, own = Lookup(keys), signatures[c.keywords.clip(0)], c.block.papers.keyword_signatures
    has_acronym = c.known & (names[:, BASE] != names[:, ACRONYM])
    return {
        "has_acronym": has_acronym,
        "base": np.where(c.known, mentioned.values(pair_keys(c.papers, names[:, BASE]), counts, 0), np.nan),
        "acronym": np.where(has_acronym, mentioned.values(pair_keys(c.papers, names[:, ACRONYM]), counts, 0), np.nan),
        "own_acronyms": (c.block.own @ (own[:, BASE] != own[:, ACRONYM]))[c.papers],
    }


def own_keywords(c: Candidates) -> Columns:
    """Authors seldom list a keyword beside a near copy of it."""
    spans, terms = c.spans, c.name_terms
    overlap = spans.overlap(entries(c.block.links["keyword"], spans.papers, spans.meanings) > 0)
    in_own = c.of_terms(unit_rows(c.block.own_terms), terms)
    return {
        "share": c.name_weight(terms.data * (in_own > 0)),
        "similarity": c.name_weight(in_own),
        "overlap": c.of_mention(spans.total(overlap) / spans.counts),
        "outside": c.of_mention(spans.total(overlap == 0)),
    }
