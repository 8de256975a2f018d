"""What a ranker learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from litkg.arrays import Flags, Floats, Hashes, Ints
from litkg.model.keywords.calibration import chances
from litkg.model.keywords.evidence import Evidence


@dataclass(frozen=True)
class Examples:
    """Candidates of papers with hidden keywords. Unlikely wrong ones are sampled, and weigh more for it."""

    evidence: Evidence
    papers: Ints
    keys: Hashes  # as in `Holdout.answers`
    right: Flags
    weights: Floats

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        arrays = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("papers", "keys", "right", "weights")
        )
        return cls(Evidence.joined([part.evidence for part in parts]), *arrays)

    @cached_property
    def has_keywords(self) -> Flags:
        return self.evidence["paper.keywords"] > 0

    def gradients(self, scores: Floats, rows: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """The first and second derivatives of the log loss by the scores of these rows, which are whole papers."""
        weights = self.weights[rows]
        chance = chances(scores, self.papers[rows], self.has_keywords[rows], weights)
        return weights * (chance - self.right[rows]), weights * chance * (1 - chance)
