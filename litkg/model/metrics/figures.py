"""What a run measured on held-out edges: stored in the run, and shown by summaries and the report."""

from typing import Literal

from pydantic import BaseModel

# warm: one keyword of the paper was hidden. new: all of them were.
Case = Literal["warm", "new"]


class Quality(BaseModel):
    """Filtered ranks of one system. `mrr` and `hits*` count the hidden keywords that some visible paper carries."""

    system: str  # "litkg", "popularity", "string matching", "graph model", ...
    case: Case
    edges: int
    mrr: float
    mrr_low: float  # the 95% confidence interval
    mrr_high: float
    hits1: float
    hits3: float
    hits10: float
    open_hits10: float  # over all hidden keywords, also those on no other paper
    # How far litkg's MRR is ahead on the same edges, and half the 95% interval of that difference.
    lead: float | None = None
    lead_margin: float | None = None


class Threshold(BaseModel):
    """What publishing at one probability would write on the held-out papers, and how much of it was right."""

    case: Case
    probability: float
    written: int
    right: int


class CalibrationBin(BaseModel):
    case: Case
    claimed: float
    observed: float
    count: int


class TrainingPoint(BaseModel):
    step: int
    loss: float
    validation_mrr: float


class ClassQuality(BaseModel):
    system: str  # "JMOI", "majority class", "nearest neighbours"
    papers: int
    hits1: float
    mrr: float
    calibration_error: float | None = None


class LinkQuality(BaseModel):
    """Of the institutions' links. A node is a paper that lost its institutions, or an institution with new partners."""

    kind: str  # "affiliations" or "partners"
    system: str
    nodes: int
    hits1: float
    ndcg10: float
    claimed: float | None = None  # the mean probability of the likelier links
    observed: float | None = None  # and the share of them that was right


class Figures(BaseModel):
    quality: list[Quality]
    thresholds: list[Threshold]
    calibration: list[CalibrationBin]
    curve: list[TrainingPoint]
    classes: list[ClassQuality] = []
    affiliations: list[LinkQuality] = []
    partners: list[LinkQuality] = []
    classes_skipped: str | None = None  # why no class was predicted
