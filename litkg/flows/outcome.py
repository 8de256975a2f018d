"""What an enrichment did, for the terminal, the run's folder and Prefect's UI."""

import json
from pathlib import Path

from pydantic import SerializeAsAny

from litkg.commands.inbox import InboxSummary
from litkg.commands.latency import LatencySummary
from litkg.model.metrics.figures import Figures
from litkg.runs.summaries import PublishSummary
from litkg.search.gains import TopicGain
from litkg.summary import Summary
from litkg.text.table import text_table
from litkg.versions import CONTEXT


class EnrichSummary(Summary):
    """A stage that did not run is None."""

    ingest: SerializeAsAny[Summary] | None = None
    plan: str | None = None  # what a nightly run chose to do, and why
    restored: int = 0  # papers, keywords and institutions whose published links a night put back
    not_predicted: str | None = None  # why the graph could not be learnt from
    run: str | None = None
    train: SerializeAsAny[Summary] | None = None
    figures: Figures | None = None
    refused: str | None = None  # why the gate kept the run back
    publish: PublishSummary | None = None
    topic_gains: list[TopicGain] = []
    latency_before: LatencySummary | None = None
    latency_after: LatencySummary | None = None
    report: Path | None = None
    seconds: dict[str, float] = {}
    caveat: str | None = None
    next_steps: list[str] = []  # commands to try

    def lines(self) -> list[str]:
        lines = []
        if self.topic_gains:
            rows = [[gain.keyword, gain.before, gain.after] for gain in self.topic_gains]
            lines += [*text_table(["Papers found for", "by the keyword", "with the new links"], rows), ""]
        lines += [*(self.ingest.lines() if self.ingest else []), *([self.plan] if self.plan else [])]
        if self.restored:
            lines.append(f"Put back the published links of {self.restored:,} papers, keywords or institutions.")
        if self.not_predicted:
            lines.append(f"Nothing was predicted: {self.not_predicted}")
        for stage in (self.train, self.publish):
            lines += stage.lines() if stage else []
        if self.refused:
            lines.append(f"Refused: {self.refused}")
        if (before := self.latency_before) and (after := self.latency_after):
            lines.append(
                f"Query latency, p50 and p95: {before.p50:.1f} and {before.p95:.1f} ms before publishing, "
                f"{after.p50:.1f} and {after.p95:.1f} ms after"
            )
        if self.report:
            lines.append(f"Report: {self.report}")
        if self.caveat:
            lines.append(self.caveat)
        if self.next_steps:
            lines += ["Try next:", *(f"  {command}" for command in self.next_steps)]
        return lines

    def headline(self) -> str:
        """For `litkg status`."""
        problems = self.ingest.problems() if isinstance(self.ingest, InboxSummary) else []
        return ". ".join(filter(None, [self.plan, self.not_predicted, *problems]))

    def context(self) -> str:
        """context.json, from which the report tells what happened around the run."""
        parts = {"ingest", "publish", "topic_gains", "refused", "latency_before", "latency_after", "seconds"}
        return json.dumps(
            {"format": CONTEXT.version, **self.model_dump(mode="json", include=parts, exclude_none=True)}, indent=2
        )

    def markdown(self) -> str:
        lines = [super().markdown()]
        if self.figures:
            lines += ["", "| System | Case | Edges | MRR | Hits@1 | Hits@3 | Hits@10 |", "| --- " * 7 + "|"]
            for row in self.figures.quality:
                measures = " | ".join(f"{value:.3f}" for value in (row.mrr, row.hits1, row.hits3, row.hits10))
                lines.append(f"| {row.system} | {row.case} | {row.edges} | {measures} |")
        return "\n".join(lines)
