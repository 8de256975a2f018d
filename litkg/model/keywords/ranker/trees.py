"""Gradient-boosted trees over the evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xgboost

from litkg.arrays import Floats
from litkg.model.keywords.calibration import log_loss
from litkg.model.keywords.ranker.examples import Examples

_BINS = 64
_MOST_TREES, _PATIENCE = 200, 25
_TREES = {
    "eta": 0.1,
    "max_depth": 6,
    "min_child_weight": 2,
    "reg_lambda": 30,
    "colsample_bynode": 0.15,
    "subsample": 0.8,
    "max_bin": _BINS,
    "base_score": -4.5,
    "disable_default_eval_metric": True,
}


@dataclass(frozen=True)
class Trees:
    booster: np.ndarray[tuple[int], np.dtype[np.uint8]]  # XGBoost's own format, binary JSON

    @classmethod
    def fit(cls, examples: Examples, validation: Examples, seed: int) -> "Trees":
        def loss(scores: Floats, _: object) -> tuple[str, float]:
            return "loss", log_loss(
                scores, validation.papers, validation.has_keywords, validation.right, validation.weights
            )

        table = xgboost.QuantileDMatrix(examples.evidence.table, examples.right, max_bin=_BINS)
        checked = xgboost.DMatrix(validation.evidence.table, validation.right)
        booster = xgboost.train(
            {**_TREES, "seed": seed},
            table,
            _MOST_TREES,
            obj=lambda scores, _: examples.gradients(scores),
            evals=[(checked, "validation")],
            custom_metric=loss,
            callbacks=[xgboost.callback.EarlyStopping(rounds=_PATIENCE, save_best=True)],
            verbose_eval=False,
        )
        return cls(np.frombuffer(booster.save_raw("ubj"), np.uint8))

    @cached_property
    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster(model_file=bytearray(self.booster))

    def scores(self, table: Floats) -> Floats:
        return np.asarray(self._booster.inplace_predict(table, predict_type="margin"))

    def contributions(self, table: Floats) -> Floats:
        """Along the paths that each row takes in the trees."""
        return np.asarray(
            self._booster.predict(xgboost.DMatrix(table), pred_contribs=True, approx_contribs=True)[:, :-1]
        )
