"""Evidence from indexers' terms and from citations: the keywords of other papers with the same terms or references."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import Lookup, entry_rows, row_lengths, sparse, unit_rows
from litkg.model.data.corpus import Corpus, id_hashes
from litkg.model.keywords.candidates import Candidates, Columns, Learnt
from litkg.model.keywords.index import top_product

_KEYWORDS_PER_TERM = 100


def learn_index_terms(corpus: Corpus) -> Learnt:
    return _learn(corpus, corpus.index_terms, corpus.has_index_term)


def learn_citations(corpus: Corpus) -> Learnt:
    return _learn(corpus, corpus.works, corpus.cites)


def index_terms(c: Candidates) -> Columns:
    return _columns(c, c.learnt.get("index_terms"), c.block.corpus.index_terms, c.block.corpus.has_index_term)


def citations(c: Candidates) -> Columns:
    return _columns(c, c.learnt.get("citations"), c.block.corpus.works, c.block.corpus.cites)


def _learn(corpus: Corpus, table: pd.DataFrame, links: csr_array) -> Learnt:
    """For each term or cited work, on how many of its papers each keyword is."""
    labelled = np.flatnonzero(row_lengths(corpus.has_keyword))
    by_term = csr_array(links[labelled].T)
    if not by_term.nnz:
        return {}
    counts = top_product(by_term, corpus.has_keyword[labelled], _KEYWORDS_PER_TERM)
    terms = {"terms": id_hashes(table["id"]), "papers": row_lengths(by_term)}
    return terms | {"counts": counts.data, "keywords": counts.indices, "offsets": counts.indptr}


def _columns(c: Candidates, learnt: Learnt | None, table: pd.DataFrame, links: csr_array) -> Columns:
    if not learnt:
        return {}
    terms, own = Lookup(learnt["terms"]), links[c.block.rows]
    rows, known = entry_rows(own), terms(id_hashes(table["id"].array[own.indices]))
    rows, known = rows[known >= 0], known[known >= 0]
    others = np.maximum(learnt["papers"][known] - c.block.counted[rows], 0)
    counts = csr_array((learnt["counts"], learnt["keywords"], learnt["offsets"]), (len(terms), len(c.index.keywords)))
    shares = csr_array(sparse(rows, known, (len(c.block), len(terms)), 1 / (others + 1)) @ counts)
    return {
        "share": c.of_pair(shares),
        "place": c.place_by(c.of_pair(unit_rows(shares))),
        "terms": row_lengths(own)[c.papers],
    }
