"""The keywords and new phrases worth ranking for each paper of a block."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from litkg.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    added,
    at,
    entries,
    entries_under,
    entry_rows,
    group_maximum,
    joined,
    pair_keys,
    places,
    row_sums,
    rows_of,
    sparse,
    strongest,
)
from litkg.model.keywords.batch import PaperBatch
from litkg.model.keywords.gnn.scoring import GraphScores
from litkg.model.keywords.phrase_model import PhraseModel
from litkg.model.keywords.respelling import WHOLE, signatures
from litkg.model.keywords.spans import PhraseCounts
from litkg.model.keywords.vocabulary import DICTIONARY_WORD
from litkg.model.options import CandidateOptions
from litkg.text.spelling import keyword_id, keyword_key

Columns = dict[str, NDArray[Any]]
Learnt = dict[str, NDArray[Any]]  # arrays by name, which are stored with the model


@dataclass(frozen=True)
class Wording:
    """The phrase model's view of every span of a block."""

    papers_with: Ints
    parts: dict[str, Floats]
    scores: Floats

    @classmethod
    def of(cls, block: PaperBatch, model: PhraseModel, counts: PhraseCounts) -> "Wording":
        papers_with = counts(block.spans.hashes)
        parts = model.parts(block.spans, papers_with)
        return cls(papers_with, parts, np.sum(list(parts.values()), axis=0))


class Candidates:
    """Pairs of a paper and a known keyword or a phrase. Every array has an entry per pair."""

    def __init__(
        self,
        block: PaperBatch,
        wording: Wording,
        graph: GraphScores | None,
        learnt: dict[str, Learnt],
        quotas: CandidateOptions,
    ) -> None:
        self.learnt, self._quotas = learnt, quotas
        self.block, self.index, self.spans, self.wording, self.graph = block, block.index, block.spans, wording, graph
        spans, firsts = self.spans, self.spans.firsts
        papers, meanings, scores = spans.papers[firsts], spans.meanings[firsts], spans.best(wording.scores)
        known = meanings >= 0
        place = places(2 * papers + known, scores + 10 * (meanings == DICTIONARY_WORD))
        phrases = np.flatnonzero(~known & (place < quotas.phrases))
        mentioned = np.flatnonzero(known & (place < quotas.mentioned))
        shape = (len(block), len(self.index.keywords))
        pairs = sparse(papers[mentioned], meanings[mentioned], shape) + self._unmentioned()
        groups = sparse(papers[known], meanings[known], shape, np.flatnonzero(known) + 1.0)
        rows, keywords = entry_rows(pairs), pairs.indices

        self.phrase_text = spans.text.spans(spans.starts[firsts[phrases]], spans.ends[firsts[phrases]])
        all_papers = np.concatenate([rows, papers[phrases]])
        had = self._already_had(
            all_papers, np.concatenate([self.index.name_signatures[keywords], signatures(self.phrase_text)])
        )
        had[: len(rows)] |= (entries(block.links["keyword"], rows, keywords) > 0) | self.index.banned[keywords]
        self.papers: Ints = all_papers[~had]
        # The number of a known keyword, or -1 for a phrase.
        self.keywords: Ints = np.concatenate([keywords, np.full(len(phrases), -1)])[~had]
        # The passage of `phrase_text`, or -1 for a known keyword.
        self.phrases: Ints = np.concatenate([np.full(len(rows), -1), np.arange(len(phrases))])[~had]
        # The group of spans, or -1 for a keyword that the text does not mention.
        self.groups: Ints = np.concatenate([entries(groups, rows, keywords).astype(np.int64) - 1, phrases])[~had]

    def __len__(self) -> int:
        return len(self.papers)

    def _unmentioned(self) -> csr_array:
        block, paths = self.block, self.block.paths
        taken = added(block.mentions.count, block.links["keyword"])
        sources = [(block.votes, self._quotas.similar_papers)]
        if any(links.nnz for links in block.links.values()):
            sources.append((paths["keyword"] + 2 * paths["author"] + 0.5 * paths["institution"], self._quotas.paths))
        found = [strongest(source - source.multiply(taken > 0), count) for source, count in sources]
        if self.graph:
            found.append(sparse(*self.graph.best_unmentioned(self._quotas.graph_model), taken.shape))
        return added(*found)

    def _already_had(self, papers: Ints, names: Hashes) -> Flags:
        if not (own := self.block.own).nnz:
            return np.zeros(len(papers), bool)
        own_keys = pair_keys(entry_rows(own)[:, None], self.block.papers.keyword_signatures[own.indices])
        keys = pair_keys(papers[:, None], names)
        return np.asarray(pd.Index(keys.ravel()).isin(own_keys.ravel()).reshape(keys.shape).any(axis=1))

    @cached_property
    def known(self) -> Flags:
        return self.keywords >= 0

    @cached_property
    def hashes(self) -> Hashes:
        """The hash of each candidate's `keyword_key`."""
        found = np.empty(len(self), np.uint64)
        found[self.known] = self.index.name_signatures[self.keywords[self.known], WHOLE]
        found[~self.known] = self.phrase_text.passage_hashes()[self.phrases[~self.known]]
        return found

    @cached_property
    def phrase_terms(self) -> csr_array:
        return self.block.corpus.terms.vectors(self.phrase_text)

    @cached_property
    def name_terms(self) -> csr_array:
        known, phrases = self.keywords[self.known], self.phrases[~self.known]
        return joined([rows_of(self.index.name_terms, known), rows_of(self.phrase_terms, phrases)])

    @cached_property
    def graph_scores(self) -> tuple[Floats, Floats]:
        """The decoder's score of each candidate, and the whole model's log probability of each known one."""
        assert self.graph
        papers, keywords = self.papers[self.known], self.keywords[self.known]
        similarity, score = np.empty(len(self), np.float32), np.full(len(self), np.nan, np.float32)
        similarity[self.known] = self.graph.similarity(papers, keywords)
        similarity[~self.known] = self.graph.name_similarity(
            self.papers[~self.known], self.phrase_terms, self.phrases[~self.known]
        )
        score[self.known] = self.graph.log_probability(papers, keywords, similarity[self.known])
        return similarity, score

    def names(self, chosen: Ints) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
        """The keyword ids and the names of some candidates."""
        ids, names, known = np.empty(len(chosen), object), np.empty(len(chosen), object), self.known[chosen]
        keywords = self.keywords[chosen[known]]
        ids[known], names[known] = self.index.ids_and_names[keywords].T
        phrases = self.phrase_text.take(self.phrases[chosen[~known]]).spelled()
        ids[~known], names[~known] = [keyword_id(keyword_key(phrase)) for phrase in phrases], phrases
        return ids, names

    def of_keyword(self, values: Floats | Ints) -> Floats:
        return at(values, self.keywords)

    def of_mention(self, values: Floats | Ints | Flags, missing: float = np.nan) -> Floats:
        """`values` has an entry per group of spans."""
        return at(values, self.groups, missing)

    def of_pair(self, matrix: csr_array) -> Floats:
        """`matrix` has a row per paper and a column per known keyword."""
        return entries(matrix, self.papers, self.keywords)

    def of_terms(self, papers: csr_array, terms: csr_array) -> Floats:
        """For each entry in a candidate's row of `terms`, that term's value in the paper's row of `papers`."""
        return entries_under(papers, self.papers, terms)

    def against_paper(self, papers: csr_array, profiles: csr_array) -> Floats:
        """The product of each candidate's row of `profiles` with its paper's row of `papers`."""
        return row_sums(profiles, profiles.data * self.of_terms(papers, profiles))

    def name_weight(self, values: Floats | Flags) -> Floats:
        """For each candidate, the sum of a value for each term of its name, weighted as that term is in the name."""
        return row_sums(self.name_terms, self.name_terms.data * values)

    def place_by(self, scores: Floats) -> Floats:
        """The candidate's place among its paper's, or NaN where it has no score."""
        return np.where(np.isnan(scores), np.nan, places(self.papers, np.nan_to_num(scores, nan=-1e9)))

    def behind_best(self, scores: Floats) -> Floats:
        return group_maximum(self.papers, np.nan_to_num(scores, nan=-1e9), len(self.block))[self.papers] - scores
