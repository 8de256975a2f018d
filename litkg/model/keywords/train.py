"""Training the keyword model, and testing it on edges that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from litkg.model.data.corpus import Corpus
from litkg.model.keywords.measuring import measure
from litkg.model.keywords.model import KeywordModel
from litkg.model.keywords.trainer import fitted_trainer
from litkg.model.metrics.figures import Figures
from litkg.model.options import ModelOptions


@dataclass(frozen=True)
class TrainingResult:
    model: KeywordModel | None
    figures: Figures
    heldout: pd.DataFrame  # a row per test edge, with the ranks that the quality gate compares


def train_keyword_model(
    corpus: Corpus, options: ModelOptions, dictionary: Sequence[str] = (), thorough: bool = False, final: bool = True
) -> TrainingResult:
    """Fit the keyword model with some edges hidden, and measure it on those.

    `dictionary` has words to look for in text beside the graph's keywords. `thorough` also trains and measures the
    comparisons that each need a model of their own, on more test edges. `final` then learns from the hidden edges too;
    without it the result has figures and no model. Raises TooLittleData when there is too little to learn from.
    """
    trainer = fitted_trainer(corpus, options, dictionary, large_test=thorough)
    ranker = trainer.fit_ranker(options.ranker)
    measured = measure(trainer, ranker, thorough)
    return TrainingResult(trainer.final(ranker) if final else None, measured.figures, measured.ranks)
