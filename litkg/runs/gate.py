"""The quality gate: whether a run is good enough to publish.

Each comparison is paired: two systems' reciprocal ranks of the same held-out edges, which no model behind these
ranks was trained on. The edges of one paper are not independent, so the paper is the unit.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import pandas as pd

from litkg.errors import GateError
from litkg.model.kinds import KINDS
from litkg.model.links import LinkKind

if TYPE_CHECKING:
    from litkg.runs.folder import Run

# With fewer held-out papers, noise can put a good model behind a baseline.
ENOUGH_PAPERS = 200
# A fall in MRR that retraining on a grown graph may cause without being worse in use.
TOLERATED_FALL = 0.02


@dataclass(frozen=True)
class Comparison:
    ours: float
    theirs: float
    papers: int
    standard_error: float
    unit: str

    @property
    def lead(self) -> float:
        return self.ours - self.theirs

    @property
    def clearly_behind(self) -> bool:
        return self.lead < -3 * self.standard_error

    def __str__(self) -> str:
        return f"MRR {self.ours:.3f} against {self.theirs:.3f} on {self.papers} held-out {self.unit}s"


def check(candidate: "Run", published: "Run | None") -> None:
    """Raise GateError unless the run beats the baselines and is not clearly worse than the published one."""
    if published and published.manifest.model_run == candidate.manifest.model_run:
        return  # its model is in use already, perhaps by force
    for kind in (kind for kind in KINDS if kind.baselines and (kind.must_lead or candidate.has(kind.heldout_file))):
        before = published.heldout(kind) if published and (kind.must_lead or published.has(kind.heldout_file)) else None
        if reason := objection(kind, candidate.heldout(kind), before):
            raise GateError(
                f"run {candidate.id} was not published: {reason}. `litkg publish {candidate.id} --force` overrides this"
            )


def objection(kind: LinkKind, heldout: pd.DataFrame, published: pd.DataFrame | None) -> str | None:
    """Why the ranks in one table of held-out edges are not good enough, if they are not."""
    if heldout.empty:
        return "it has no held-out edges to be judged on" if kind.must_lead else None
    for column, baseline in kind.baselines.items():
        result = _compare(heldout, column, kind.start.id)
        if result.clearly_behind or (kind.must_lead and result.lead <= 0 and result.papers >= ENOUGH_PAPERS):
            return f"it does not beat {baseline} ({result})"
    if published is not None:
        edge = [kind.start.id, kind.end.id, "case"]
        both = heldout.merge(published[[*edge, "rank"]], on=edge, suffixes=("", "_before"))
        result = _compare(both, "rank_before", kind.start.id)
        if result.clearly_behind and result.lead < -TOLERATED_FALL:
            return f"it is clearly worse than the published run ({result})"
    return None


def _compare(edges: pd.DataFrame, rival: str, unit: str) -> Comparison:
    by_paper = (1 / edges[["rank", rival]].astype(float)).groupby(edges[unit]).mean()
    ours, theirs = by_paper["rank"], by_paper[rival]
    error = cast(float, (ours - theirs).sem()) if len(by_paper) > 1 else math.inf
    return Comparison(float(ours.mean()), float(theirs.mean()), len(by_paper), error, unit.removesuffix("_id"))
