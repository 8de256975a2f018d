"""context.json: what the flow read, published and timed around a run. Only what the report shows is asked for."""

from pathlib import PureWindowsPath
from typing import Any

from pydantic import BaseModel, field_validator

from litkg.errors import RunError
from litkg.runs.folder import Run
from litkg.search.gains import TopicGain
from litkg.versions import CONTEXT


class File(BaseModel):
    path: str
    format: str
    records: int
    rejected: int

    @property
    def name(self) -> str:
        return PureWindowsPath(self.path).name  # which splits at both kinds of slash


class Ingest(BaseModel):
    records: int = 0
    new_papers: int = 0
    updated_papers: int = 0
    duplicates: int = 0
    rejected: int = 0
    unused_columns: list[str] = []
    rejects_file: str | None = None
    files: list[File] = []
    notes: list[str] = []
    unreadable: dict[str, str] = {}
    still_copying: list[str] = []


class Times(BaseModel):
    p50: float
    p95: float


class Latency(Times):
    predicted_edges: int
    queries: dict[str, Times]


class Context(BaseModel):
    format: int = CONTEXT.version
    ingest: Ingest | None = None
    topic_gains: list[TopicGain] = []
    refused: str | None = None
    latency_before: Latency | None = None
    latency_after: Latency | None = None
    seconds: dict[str, float] = {}

    @field_validator("ingest", mode="before")
    @classmethod
    def _flattened(cls, summary: Any) -> Any:
        """A nightly run's summary has the ingest's inside that of its inbox."""
        return summary | summary.get("ingest", {}) if isinstance(summary, dict) else summary


def read_context(run: Run) -> Context:
    """Empty for a run that `litkg train` made alone."""
    path = run.path / "context.json"
    try:
        context = Context.model_validate_json(path.read_bytes()) if path.exists() else Context()
    except ValueError as error:
        raise RunError(f"{path} is damaged; without it the report leaves out what was read and timed") from error
    CONTEXT.check(context.format, path)
    return context
