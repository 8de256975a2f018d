"""Running a fitted model and its baselines on the test edges."""

import logging
from dataclasses import dataclass

import pandas as pd

from litkg.model.classes.quality import neighbour_vote_quality
from litkg.model.keywords import baselines
from litkg.model.keywords.evaluation import CASES, Ranking, calibration_bins, thresholds
from litkg.model.keywords.ranker import raw_scores
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.keywords.trainer import CalibratedRanker, KeywordTrainer
from litkg.model.metrics.figures import Figures

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measurement:
    figures: Figures
    ranks: pd.DataFrame  # a row per test edge, for the quality gate


def _ranking(examples: Examples, ranker: CalibratedRanker | None) -> Ranking:
    scores = raw_scores(ranker.ranker if ranker else None, examples.evidence)
    return Ranking(examples.papers, examples.keys, scores, examples.evidence["popularity.papers"] > 0)


def measure(trainer: KeywordTrainer, ranker: CalibratedRanker, thorough: bool = False) -> Measurement:
    """`thorough` adds the comparisons that each need a model of their own."""
    answers, papers = trainer.holdout.answers_of("test"), trainer.holdout.papers_of("test")
    examples = trainer.examples("test")
    systems = {
        "litkg": _ranking(examples, ranker),
        "popularity": baselines.popularity(trainer, papers),
        "string matching": baselines.string_matching(trainer, papers),
        "graph model": _ranking(examples, None),
    }
    classes = list(trainer.classes.figures) if trainer.classes else []
    if thorough:
        logger.info("training the comparisons")
        systems["structure only"] = baselines.structure_only(trainer, papers)
        without = trainer.fit_ranker(with_ranker=True, with_graph=False)
        systems["without graph model"] = _ranking(trainer.examples("test", with_graph=False), without)
        silent = trainer.without_messages()
        tested = silent.examples("test")
        systems["without message passing"] = _ranking(tested, silent.fit_ranker(with_ranker=True))
        systems["graph model without messages"] = _ranking(tested, None)
        classes += [neighbour_vote_quality(trainer.holdout.visible)] if classes else []
    chances = ranker.chances(examples)
    outcomes = [
        (case, chances[rows], examples.right[rows])
        for case, rows in zip(CASES, (examples.has_keywords, ~examples.has_keywords), strict=True)
    ]
    figures = Figures(
        quality=[
            row
            for system, ranking in systems.items()
            for row in ranking.quality(system, answers, None if system == "litkg" else systems["litkg"])
        ],
        thresholds=[row for outcome in outcomes for row in thresholds(*outcome)],
        calibration=[row for outcome in outcomes for row in calibration_bins(*outcome)],
        curve=trainer.graph.curve,
        classes=classes,
        classes_skipped=trainer.classes_skipped,
    )
    ranks = answers[["paper_id", "keyword_id", "case"]].assign(
        known=answers["keyword"] >= 0,
        rank=systems["litkg"].ranks(answers),
        popularity_rank=systems["popularity"].ranks(answers),
        matching_rank=systems["string matching"].ranks(answers),
    )
    return Measurement(figures, ranks)
