"""Facts as the corpus that the model takes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import Hashes, empty, sparse
from litkg.facts import Facts, among
from litkg.ingest.cleaning.authors import surname_and_given
from litkg.model.data.corpus import Corpus, id_hashes
from litkg.text.segmentation import segment
from litkg.text.spelling import keyword_key
from litkg.text.tfidf import Terms

_NO_ROWS = pd.DataFrame(columns=["id", "name", "key", "kind", "region", "paper"])


def _links(edges: pd.DataFrame, column: str, papers: pd.DataFrame, others: pd.DataFrame) -> csr_array:
    rows = pd.Index(papers["id"]).get_indexer(pd.Index(edges["paper"]))
    columns = pd.Index(others["id"]).get_indexer(pd.Index(edges[column]))
    links = sparse(rows, columns, (len(papers), len(others)))
    links.data[:] = 1  # Cypher can add an edge twice
    return links


def _keywords(nodes: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """The keywords that these edges lead to, with their keys."""
    linked = nodes[among(nodes["id"], edges["keyword"])].reset_index(drop=True)
    return linked.assign(key=linked["name"].map(keyword_key).astype("str"))


def _with_parents(nodes: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    parents = nodes["id"].map(edges.drop_duplicates("child").set_index("child")["parent"])
    return nodes.assign(parent=pd.Index(nodes["id"]).get_indexer(pd.Index(parents, dtype=object)))


def _authors(wrote: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """In an order that their papers decide. Their ids depend on the order of ingest, and the model must not."""
    numbers, ids = pd.factorize(wrote["author"])
    marks = np.zeros(len(ids), np.uint64)
    np.add.at(marks, numbers, id_hashes(wrote["paper"]))
    authors = pd.DataFrame({"id": ids, "mark": marks}).merge(nodes, how="left").fillna({"name": ""})
    authors = authors.sort_values(["mark", "name"], ignore_index=True)
    names = pd.DataFrame(map(surname_and_given, authors["name"].tolist()), columns=["surname", "given"])
    return names.assign(id=authors["id"])[["id", "surname", "given"]].astype("str")


def paper_digests(facts: Facts) -> Hashes:
    """A number for each paper that changes when anything that its predictions rest on does."""
    digests = pd.util.hash_pandas_object(facts.papers[["title", "abstract", "year"]], index=False, categorize=False)
    total, ids = np.array(digests, np.uint64), pd.Index(facts.papers["id"])
    classes = facts.instance_of[["paper", "concept"]]
    for edges in (facts.has_keyword, facts.rejected_keyword, facts.published, facts.wrote, facts.cites, classes):
        hashes = pd.util.hash_pandas_object(edges, index=False, categorize=False).to_numpy()
        np.add.at(total, ids.get_indexer(pd.Index(edges["paper"])), hashes)
    return total


def corpus_of(facts: Facts, terms: Terms | None = None) -> Corpus:
    """Segment the text and number the nodes. Papers for a trained model take that model's `terms`."""
    papers, by_indexer = facts.papers, facts.has_keyword["source"] == "indexer"
    own, indexed = facts.has_keyword[~by_indexer], facts.has_keyword[by_indexer]
    keywords, index_terms = (_keywords(facts.keywords, edges) for edges in (own, indexed))
    authors, rejected = _authors(facts.wrote, facts.authors), facts.rejected_keyword
    works = pd.DataFrame({"id": facts.cites["work"].drop_duplicates().sort_values(ignore_index=True)})
    return replace(
        corpus_of_texts(papers, keywords, _links(own, "keyword", papers, keywords), terms),
        papers=papers[["id", "title", "year"]].assign(digest=paper_digests(facts)),
        accepted=_links(own[own["source"] == "accepted"], "keyword", papers, keywords),
        index_terms=index_terms,
        has_index_term=_links(indexed, "keyword", papers, index_terms),
        rejected=rejected.assign(paper=pd.Index(papers["id"]).get_indexer(pd.Index(rejected["paper"]))),
        authors=authors,
        by_author=_links(facts.wrote, "author", papers, authors),
        works=works,
        cites=_links(facts.cites, "work", papers, works),
        institutions=_with_parents(facts.institutions, facts.part_of),
        at_institution=_links(facts.published, "institution", papers, facts.institutions),
        concepts=_with_parents(facts.concepts, facts.subclass_of),
        in_class=_links(facts.instance_of, "concept", papers, facts.concepts),
        thesaurus=facts.thesaurus,
    )


def corpus_of_texts(papers: pd.DataFrame, keywords: pd.DataFrame, links: csr_array, terms: Terms | None) -> Corpus:
    """Papers that have no links but these to their keywords. It is enough for a trained model to score them."""
    text = segment(np.stack([papers["title"].to_numpy(), papers["abstract"].to_numpy()], axis=1).ravel().tolist())
    terms, no_links = Terms.of(text) if terms is None else terms, empty(len(papers), 0)
    return Corpus(
        papers=papers,
        text=text,
        terms=terms,
        term_counts=terms.counts(text),
        keywords=keywords,
        keyword_text=segment(keywords["name"].tolist()),
        has_keyword=links,
        accepted=empty(*links.shape),
        index_terms=_NO_ROWS,
        has_index_term=no_links,
        rejected=_NO_ROWS,
        authors=_NO_ROWS,
        by_author=no_links,
        works=_NO_ROWS,
        cites=no_links,
        institutions=_NO_ROWS,
        at_institution=no_links,
        concepts=_NO_ROWS,
        in_class=no_links,
        thesaurus={},
    )
