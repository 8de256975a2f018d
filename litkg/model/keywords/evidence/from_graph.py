"""Evidence from other papers: their keywords, the paths to them, and the graph model."""

import numpy as np
from scipy.special import expit

from litkg.arrays import (
    Floats,
    at,
    entries,
    entry_rows,
    group_maximum,
    product,
    row_lengths,
    row_sums,
    rows_of,
    sparse,
    unit_rows,
    used_columns,
    with_values,
)
from litkg.model.keywords.candidates import Candidates, Columns
from litkg.model.keywords.gnn.network import mention_rates


def mention_record(c: Candidates) -> Columns:
    """How often other papers that mention the keyword also have it."""
    mentions = c.block.mentions.count
    mentioned, linked = mention_rates(c.index, c.block.inputs)
    entry = c.of_pair(with_values(mentions, np.arange(mentions.nnz) + 1.0)).astype(np.int64) - 1
    mentioned, linked = (
        np.stack([np.where(entry >= 0, at(own, entry), c.of_keyword(every)) for own, every in zip(*rows, strict=True)])
        for rows in ((mentioned, c.index.mentioned), (linked, c.index.linked))
    )
    rates = (linked + 0.1) / (mentioned + 1)
    return {
        "mentioned": mentioned[0],
        "linked": linked[0],
        **dict(zip(("rate", "title_rate", "alone_rate", "repeated_rate"), rates, strict=True)),
        "unmentioned": c.of_keyword(c.index.degrees) - linked[0],
        "unmentioned_share": 1 - (linked[0] + 0.5) / (c.of_keyword(c.index.degrees) + 1),
    }


def popularity(c: Candidates) -> Columns:
    years = c.block.corpus.papers["year"].to_numpy(np.float64, na_value=np.nan)[c.block.rows]
    return {"papers": at(c.index.degrees, c.keywords, 0), "years_apart": years[c.papers] - c.of_keyword(c.index.years)}


def similar_papers(c: Candidates) -> Columns:
    block, neighbours = c.block, c.block.neighbours
    votes, profiles = c.of_pair(block.votes), c.index.profiles[c.keywords.clip(0)]

    def weighted(power: int) -> Floats:
        return c.of_pair(product(with_values(neighbours, neighbours.data**power), c.index.paper_keywords))

    return {
        "votes": votes,
        "place": c.place_by(np.where(votes > 0, votes, np.nan)),
        "count": weighted(0),
        "of": row_lengths(neighbours)[c.papers],
        "closest": weighted(6),
        "lift": votes / (c.of_keyword(c.index.degrees) + 1),
        "name": c.name_weight(c.of_terms(product(block.votes, c.index.name_terms), c.name_terms)),
        "profile": np.where(c.known, c.against_paper(block.vectors, profiles), np.nan),
    }


def _path(c: Candidates, kind: str) -> Columns:
    block, links = c.block, c.block.links[kind]
    count = c.of_pair(block.along(kind, np.ones(links.nnz)))
    return {
        "share": c.of_pair(block.paths[kind]),
        "count": count,
        "of_keyword": count / (c.of_keyword(c.index.degrees) + 1),
        "papers": row_sums(links, block.other_papers(kind))[c.papers],
    }


def shared_keywords(c: Candidates) -> Columns:
    """Also how much more or less often than by chance the candidate is listed with each of the paper's keywords."""
    links, used = used_columns(c.block.links["keyword"])  # `entries` may copy its matrix, so it gets only these rows
    own, degrees = links[c.papers], c.index.degrees
    rows = entry_rows(own)
    together = entries(rows_of(c.index.routes["keyword"].keywords, used), own.indices, c.keywords[rows])
    by_chance = (degrees[used[own.indices]] - 1) * degrees[c.keywords[rows]] / len(c.index.papers)
    lifts = np.log((together + 0.5) / (by_chance + 0.5))
    columns = {
        "least_lift": -group_maximum(rows, -lifts, len(c), least=0),
        "most_lift": group_maximum(rows, lifts, len(c), least=0),
        "lift": np.bincount(rows, lifts, len(c)),
    }
    return _path(c, "keyword") | {name: np.where(c.known, column, np.nan) for name, column in columns.items()}


def shared_authors(c: Candidates) -> Columns:
    return _path(c, "author")


def shared_institutions(c: Candidates) -> Columns:
    return _path(c, "institution")


def shared_classes(c: Candidates) -> Columns:
    return _path(c, "class")


def rivals(c: Candidates) -> Columns:
    """How much of the graph model's belief, and of the phrase model's, goes to other candidates of a similar name."""
    terms = c.name_terms
    columns: Columns = {}
    beliefs = {"wording": np.nan_to_num(expit(c.of_mention(c.spans.best(c.wording.scores)) - 4.5))}
    if c.graph:
        beliefs["graph"] = np.nan_to_num(np.exp(c.graph_scores[1]))
    for name, belief in beliefs.items():
        by_paper = product(sparse(c.papers, np.arange(len(c)), (len(c.block), len(c)), belief), terms)
        others = (c.name_weight(c.of_terms(by_paper, terms)) - belief).clip(0)
        columns |= {name: others, f"{name}_share": belief / (belief + others + 1e-4)}
    return columns


def class_model(c: Candidates) -> Columns:
    """Whether JMOI puts the paper in the classes where it puts the keyword's papers."""
    if c.index.class_profiles is None or c.block.papers.class_scores is None:
        return {}
    classes, profiles = (
        unit_rows(rows_of(c.block.papers.class_scores, c.block.rows)),
        c.index.class_profiles[c.keywords.clip(0)],
    )
    return {"similarity": np.where(c.known, c.against_paper(classes, profiles), np.nan)}


def graph_model(c: Candidates) -> Columns:
    if c.graph is None:
        return {}
    similarity, score = c.graph_scores
    return {
        "score": score,
        "place": c.place_by(score),
        "odds": score + c.graph.log_total[c.papers],
        "total": c.graph.log_total[c.papers],
        "similarity": similarity,
        "behind_best": c.behind_best(similarity),
    }
