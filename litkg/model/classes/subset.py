"""The typed subset of a corpus: the papers that have a class, with their institutions and keywords."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.sparse import block_diag, csr_array

from litkg.arrays import Ints, Lookup, joined, row_lengths, sparse, stacked, with_values
from litkg.errors import TooLittleData
from litkg.model.classes.features import Bags
from litkg.model.data.corpus import Corpus, draws
from litkg.model.nn.jmoi.graph import Kind, TwoViews, lineage_of, triples_of

FEWEST_PAPERS = 200
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 3000
_MOST_TRAINED, _MOST_CONCEPTS = 100_000, 2048
_PAPERS_PER_INSTITUTION = 20  # keeps the institutions' kinds and regions a small part of the instanceOf triples


def split_typed(corpus: Corpus) -> tuple[Ints, Ints]:
    """The typed papers to learn from, and those held out. A paper's id decides, so it stays on its side."""
    typed = np.flatnonzero(row_lengths(corpus.in_class))
    if len(typed) < FEWEST_PAPERS:
        raise TooLittleData(f"{len(typed):,} papers have a class, and JMOI needs {FEWEST_PAPERS}")
    drawn = draws(corpus.papers["id"].iloc[typed], "class")
    ordered, held = typed[np.argsort(drawn)], min(np.count_nonzero(drawn < _HELD_OUT_SHARE), _MOST_HELD_OUT)
    trained = ordered[held:][::-1][:_MOST_TRAINED]
    if len(np.unique(corpus.in_class[trained].indices)) < 2:
        raise TooLittleData("the papers that have a class nearly all have the same one")
    return trained, ordered[:held]


def parent_links(parents: Ints) -> csr_array:
    children = np.flatnonzero(parents >= 0)
    return sparse(children, parents[children], (len(parents), len(parents)))


def _marks(matrix: csr_array) -> csr_array:
    return with_values(csr_array(matrix), np.ones(matrix.nnz))


def memberships(corpus: Corpus, papers: Ints) -> csr_array:
    """The classes that these papers state, and all their ancestors."""
    return _marks(corpus.in_class[papers] @ lineage_of(parent_links(corpus.concepts["parent"].to_numpy())))


@dataclass(frozen=True)
class TypedSubset:
    """Instances are papers, then institutions, then keywords. Concepts are classes, then kinds and regions."""

    graph: TwoViews
    features: Lookup
    bags: csr_array  # a row per instance
    labels: csr_array  # a row per paper and a column per stated class
    class_rows: Ints  # the row of each class in the corpus's table
    classes: pd.DataFrame  # id, code, name, parent (a row number, or -1), stated (whether it is some paper's own)

    @classmethod
    def of(cls, bags: Bags, papers: Ints) -> "TypedSubset":
        corpus, of_papers = bags.corpus, stacked(bags.of_papers, papers)
        features = bags.shared_features(of_papers)
        if not len(features):
            raise TooLittleData("the papers that have a class share no word, author or institution")
        class_rows, in_class = _common_classes(corpus, papers)
        parents = pd.Index(class_rows).get_indexer(pd.Index(corpus.concepts["parent"].iloc[class_rows]))
        institutions = _commonest(corpus.at_institution[papers], len(papers) // _PAPERS_PER_INSTITUTION)
        keywords = _commonest(corpus.has_keyword[papers], len(papers))
        types = _kinds_and_regions(corpus.institutions.iloc[institutions])
        published = triples_of(csr_array(corpus.at_institution[papers][:, institutions].T))
        has_keyword = triples_of(corpus.has_keyword[papers][:, keywords], relation=1)
        published[:, 0] += len(papers)
        has_keyword[:, 2] += len(papers) + len(institutions)
        triples = {
            Kind.INSTANCE_RELATION: torch.cat([published, has_keyword]),
            Kind.CONCEPT_RELATION: published[:0],
            Kind.INSTANCE_OF: triples_of(csr_array(block_diag([in_class, types], format="csr"))),
            Kind.SUBCLASS_OF: triples_of(parent_links(parents)),
        }
        rows = joined([of_papers, bags.of_institutions[institutions], bags.of_keywords[keywords]])
        classes = corpus.concepts.iloc[class_rows][["id", "code", "name"]].reset_index(drop=True)
        stated = in_class.sum(axis=0) > 0
        return cls(
            TwoViews(rows.shape[0], len(class_rows) + types.shape[1], triples),
            features,
            bags.onto(features, rows),
            in_class[:, np.flatnonzero(stated)],
            class_rows,
            classes.assign(parent=parents, stated=stated),
        )


def _commonest(links: csr_array, most: int) -> Ints:
    counts = np.bincount(links.indices, minlength=links.shape[1])
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]


def _common_classes(corpus: Corpus, papers: Ints) -> tuple[Ints, csr_array]:
    """The classes to model, and the papers' links to them. A class too rare to keep counts as its nearest kept one."""
    parents = corpus.concepts["parent"].to_numpy()
    lineage = lineage_of(parent_links(parents))
    sizes = np.bincount(memberships(corpus, papers).indices, minlength=len(parents))
    # Of classes with the same papers the shallower comes first, so that no class is kept without its parent.
    kept = np.lexsort([row_lengths(lineage), -sizes])[: min(_MOST_CONCEPTS, np.count_nonzero(sizes))]
    depths = csr_array(lineage[:, kept] * row_lengths(lineage)[kept])
    placed = np.flatnonzero(row_lengths(depths))
    nearest = sparse(placed, np.asarray(depths.argmax(axis=1))[placed], (len(parents), len(kept)))
    return kept, _marks(corpus.in_class[papers] @ nearest)


def _kinds_and_regions(institutions: pd.DataFrame) -> csr_array:
    labels = institutions[["kind", "region"]].reset_index(drop=True).melt(ignore_index=False)
    labels = labels[labels["value"] != ""]
    columns, distinct = pd.factorize(labels["variable"] + labels["value"])
    return sparse(labels.index.to_numpy(), columns, (len(institutions), len(distinct)))
