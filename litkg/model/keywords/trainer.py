"""Trains the keyword model.

Some authors' edges are hidden, and everything that makes evidence is learnt from the rest. The hidden edges then teach
the ranker, or stop and calibrate it, or test it. Last, the evidence is learnt again from all edges.
"""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from litkg.arrays import Flags, Floats, pair_keys, row_lengths
from litkg.errors import TooLittleData
from litkg.facts import LEAST_PAPERS
from litkg.model.classes.model import ClassModel
from litkg.model.classes.train import train_class_model
from litkg.model.data.corpus import Corpus
from litkg.model.data.split import Holdout
from litkg.model.keywords.batch import IndexedCorpus
from litkg.model.keywords.calibration import Calibration
from litkg.model.keywords.candidates import Candidates
from litkg.model.keywords.evidence import Evidence, learn_evidence
from litkg.model.keywords.generator import CandidateGenerator, FeatureState
from litkg.model.keywords.gnn.network import PaperInputs, choose_device
from litkg.model.keywords.gnn.scoring import GraphScorer, TrainedGraph
from litkg.model.keywords.gnn.training import GraphTrainer
from litkg.model.keywords.index import Index
from litkg.model.keywords.model import KeywordModel, Weights
from litkg.model.keywords.phrase_model import PhraseModel
from litkg.model.keywords.ranker import Ranker, raw_scores
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.keywords.spans import PhraseCounts
from litkg.model.keywords.vocabulary import Vocabulary
from litkg.model.options import ModelOptions
from litkg.model.threads import both

logger = logging.getLogger(__name__)

_LEAST_FOUND, _ENOUGH_RANKER_PAPERS = 20, 12_000
_UNLIKELY_SHARE = 0.12
_FEWEST_BARE, _MOST_BARE = 20, 256  # papers with no keywords that show how the last fit moved the scores


@dataclass(frozen=True)
class CalibratedRanker:
    """A ranker and its calibration."""

    ranker: Ranker | None
    calibration: Calibration

    def chances(self, examples: Examples) -> Floats:
        return self.calibration(raw_scores(self.ranker, examples.evidence), examples.papers, examples.has_keywords)


def fitted_trainer(
    corpus: Corpus, options: ModelOptions, dictionary: Sequence[str] = (), large_test: bool = False
) -> "KeywordTrainer":
    """A trainer that has hidden some edges, and has learnt the evidence from the others."""
    trainer = KeywordTrainer(corpus, options, dictionary, large_test)
    trainer.fit_evidence()
    return trainer


class KeywordTrainer:
    """The three steps of training, to be called in this order: `fit_evidence`, `fit_ranker` and `final`."""

    def __init__(
        self, corpus: Corpus, options: ModelOptions, dictionary: Sequence[str] = (), large_test: bool = False
    ) -> None:
        self.corpus, self.options, self._dictionary = corpus, options, dictionary
        self.device, self._large_test = choose_device(options.device), large_test

    def fit_evidence(self, fold: int = 0) -> None:
        """Hide some edges, and learn the class, phrase and graph models from the rest."""
        corpus, options = self.corpus, self.options
        if (labelled := np.count_nonzero(row_lengths(corpus.has_keyword))) < LEAST_PAPERS:
            raise TooLittleData(f"{labelled} papers have keywords, and learning takes at least {LEAST_PAPERS}")
        self._fold = fold
        self.holdout = Holdout.of(corpus, fold, self._large_test)
        if not len(corpus.terms) or not all(len(self.holdout.papers_of(role)) for role in ("test", "validation")):
            raise TooLittleData("too few papers share words or have several keywords to hold any out for testing")
        visible = self.holdout.visible
        vocabulary = Vocabulary.of(visible, self._dictionary)
        classes, phrase_model = both(
            lambda: self._fit_classes(visible), lambda: self._phrase_model(visible, vocabulary)
        )
        self.classes, self.classes_skipped = classes
        self._class_scores = self.classes.class_scores(visible) if self.classes else None

        logger.info("training the graph model on %s papers with keywords (%s)", f"{labelled:,}", self.device.type)
        self.papers, self.inputs = self._index(visible, vocabulary)
        validation = self.holdout.answers_of("validation")
        self.graph = GraphTrainer(self.papers.index, self.inputs, validation, options, self.device)
        self.scorer = self._state(self.papers, phrase_model, self.graph.fit())

    def without_messages(self) -> "KeywordTrainer":
        """After `fit_evidence`: the same, but with a graph model that encodes each node from its own text alone."""
        silent, encoder = copy(self), self.options.encoder.model_copy(update={"messages": False})
        silent.options = self.options.model_copy(update={"encoder": encoder})
        validation = self.holdout.answers_of("validation")
        silent.graph = GraphTrainer(self.papers.index, self.inputs, validation, silent.options, self.device)
        silent.scorer = replace(self.scorer, graph=silent.graph.fit())
        silent._graph_scorer = GraphScorer(silent.scorer.graph, self.scorer.index, self.device)
        silent._other_folds = [trainer.without_messages() for trainer in self._other_folds]
        return silent

    def _state(self, papers: IndexedCorpus, phrase_model: PhraseModel, graph: TrainedGraph) -> FeatureState:
        learnt, quotas = learn_evidence(papers.corpus), self.options.candidates
        return FeatureState(papers.index, self._phrase_counts, phrase_model, graph, learnt, quotas)

    def _fit_classes(self, corpus: Corpus) -> tuple[ClassModel | None, str | None]:
        try:
            return train_class_model(corpus, self.options), None
        except TooLittleData as reason:
            return None, str(reason)

    def _index(self, corpus: Corpus, vocabulary: Vocabulary) -> tuple[IndexedCorpus, PaperInputs]:
        index, mentions = Index.of(corpus, vocabulary, self._class_scores)
        papers = IndexedCorpus.of(corpus, index, self._class_scores)
        return papers, papers.inputs(mentions)

    @cached_property
    def _phrase_counts(self) -> PhraseCounts:
        return PhraseCounts.of(self.corpus.text)

    def _phrase_model(self, corpus: Corpus, vocabulary: Vocabulary) -> PhraseModel:
        return PhraseModel.fit(corpus, vocabulary, self._phrase_counts, self.options)

    @cached_property
    def _graph_scorer(self) -> GraphScorer:
        return GraphScorer(self.scorer.graph, self.scorer.index, self.device)

    def examples(self, role: str, with_graph: bool = True) -> Examples:
        """The candidates of one role's papers. Those for testing are complete; the others are thinned."""

        def of_block(candidates: Candidates) -> Examples:
            evidence, papers = Evidence.of(candidates), candidates.block.rows[candidates.papers]
            keys = pair_keys(papers, candidates.hashes)
            right = self.holdout.is_answer(keys)
            unlikely = _unlikely(evidence) & ~right & (role != "test")
            random = np.random.default_rng([self.options.seed, candidates.block.rows[0]])
            kept = ~unlikely | (random.random(len(right)) < _UNLIKELY_SHARE)
            weights = np.where(unlikely, 1 / _UNLIKELY_SHARE, 1)
            return Examples(evidence.rows(kept), papers[kept], keys[kept], right[kept], weights[kept])

        generator = CandidateGenerator(self.scorer, self._graph_scorer if with_graph else None, self.papers)
        return Examples.joined(generator.map(of_block, self.holdout.papers_of(role)))

    @cached_property
    def _other_folds(self) -> list["KeywordTrainer"]:
        """Where the hidden edges are few, the evidence is learnt again with others hidden, to give the ranker more."""
        if self._fold:
            return []
        folds = min(self.options.folds, -(-_ENOUGH_RANKER_PAPERS // max(len(self.holdout.papers_of("ranker")), 1)))
        trainers = [
            KeywordTrainer(self.corpus, self.options, self._dictionary, self._large_test) for _ in range(folds - 1)
        ]
        for fold, trainer in enumerate(trainers, 1):
            trainer._phrase_counts = self._phrase_counts
            trainer.fit_evidence(fold)
        return trainers

    def fit_ranker(self, with_ranker: bool, with_graph: bool = True) -> CalibratedRanker:
        """Fit the ranker on one part of the hidden edges, and calibrate it on another."""
        validation, ranker = self.examples("validation", with_graph), None
        if with_ranker:
            logger.info("fitting the ranker")
            folds = [trainer.examples("ranker", with_graph) for trainer in (self, *self._other_folds)]
            examples = Examples.joined(
                [replace(each, papers=each.papers + n * len(self.corpus)) for n, each in enumerate(folds)]
            )
            if examples.right.sum() < _LEAST_FOUND or not len(validation.right):
                raise TooLittleData(
                    "hardly any keyword is in its paper's text or on another paper, so none can be predicted"
                )
            ranker = Ranker.fit(examples, validation, self.options)
        scores = raw_scores(ranker, validation.evidence)
        return CalibratedRanker(
            ranker,
            Calibration.fit(
                scores,
                validation.papers,
                validation.has_keywords,
                validation.right,
                validation.weights,
                nearly_right=with_ranker,
            ),
        )

    def final(self, ranker: CalibratedRanker) -> KeywordModel:
        """Learn the evidence again from all edges, and give the model that predicts with it."""
        logger.info("learning from the held-out edges too")
        vocabulary = Vocabulary.of(self.corpus, self._dictionary)
        papers, inputs = self._index(self.corpus, vocabulary)
        graph, phrase_model = both(
            lambda: self.graph.refit(papers.index, inputs), lambda: self._phrase_model(self.corpus, vocabulary)
        )
        scorer = self._state(papers, phrase_model, graph)
        weights = Weights(self.corpus.terms, scorer, ranker.ranker, self._recalibrated(ranker, scorer, papers))
        return KeywordModel(weights, self.classes, self.options.device)

    def _recalibrated(self, ranker: CalibratedRanker, scorer: FeatureState, papers: IndexedCorpus) -> Calibration:
        bare = np.flatnonzero(row_lengths(self.corpus.has_keyword) == 0)[:_MOST_BARE]
        if len(bare) < _FEWEST_BARE:
            return ranker.calibration

        def scores(generator: CandidateGenerator) -> Floats:
            return np.concatenate(generator.map(lambda found: raw_scores(ranker.ranker, Evidence.of(found)), bare))

        before = CandidateGenerator(self.scorer, self._graph_scorer, self.papers)
        after = CandidateGenerator(scorer, GraphScorer(scorer.graph, scorer.index, self.device), papers)
        return ranker.calibration.after_refit(*both(lambda: scores(before), lambda: scores(after)))


def _unlikely(evidence: Evidence) -> Flags:
    likely = (evidence["wording.place"] < 8) | (evidence["similar_papers.place"] < 3)
    if "graph_model.place" in evidence.names:
        likely |= evidence["graph_model.place"] < 8
    return ~likely
