"""Gradient-boosted trees over the evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xgboost

from litkg.arrays import Floats
from litkg.model.keywords.calibration import log_loss
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.options import TreeOptions

_BINS = 64
_FIXED = {"min_child_weight": 2, "max_bin": _BINS, "base_score": -4.5, "disable_default_eval_metric": True}


@dataclass(frozen=True)
class Trees:
    booster: np.ndarray[tuple[int], np.dtype[np.uint8]]  # XGBoost's own format, binary JSON

    @classmethod
    def fit(cls, examples: Examples, validation: Examples, options: TreeOptions, seed: int) -> "Trees":
        def loss(scores: Floats, _: object) -> tuple[str, float]:
            return "loss", log_loss(
                scores, validation.papers, validation.has_keywords, validation.right, validation.weights
            )

        table = xgboost.QuantileDMatrix(examples.evidence.table, examples.right, max_bin=_BINS)
        checked = xgboost.DMatrix(validation.evidence.table, validation.right)
        sampling = {"colsample_bynode": options.columns, "subsample": options.rows, "seed": seed}
        booster = xgboost.train(
            _FIXED | sampling | {"eta": options.rate, "max_depth": options.depth, "reg_lambda": options.penalty},
            table,
            options.most,
            obj=lambda scores, _: examples.gradients(scores),
            evals=[(checked, "validation")],
            custom_metric=loss,
            callbacks=[xgboost.callback.EarlyStopping(rounds=options.patience, save_best=True)],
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
