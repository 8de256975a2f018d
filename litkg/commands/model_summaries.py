"""What export, train, evaluate, predict and suggest return."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from litkg.export.subset import Subset
from litkg.model.metrics.figures import Figures
from litkg.summary import Summary
from litkg.text.table import text_table

_CASES = {"warm": "one keyword hidden", "new": "all keywords hidden"}


def _of(subset: Subset | None) -> str:
    return f" of the subset {subset}" if subset else ""


class ExportSummary(Summary):
    path: Path
    subset: Subset | None
    papers: int
    keywords: int
    institutions: int
    keyword_edges: int
    terms: int

    def lines(self) -> list[str]:
        return [
            f"Exported {self.papers:,} papers{_of(self.subset)}, {self.keywords:,} keywords, {self.institutions:,} "
            f"institutions and {self.keyword_edges:,} keyword edges to {self.path}"
        ]


class TrainSummary(Summary):
    run: str
    model_run: str
    subset: Subset | None
    papers: int
    scored: int  # the others keep the predictions of an earlier run
    figures: Figures

    def lines(self) -> list[str]:
        if self.model_run != self.run:
            return [f"Run {self.run}: scored {self.scored:,} new or changed papers with the model of {self.model_run}"]
        lines = [f"Run {self.run}: learnt from {self.papers:,} papers{_of(self.subset)}. On held-out keywords:"]
        for case, meaning in _CASES.items():
            rows = {row.system: row for row in self.figures.quality if row.case == case}
            if (ours := rows["litkg"]).edges:
                lines.append(
                    f"  {meaning} ({ours.edges:,} edges): MRR {ours.mrr:.2f}, Hits@1/3/10 {ours.hits1:.2f}/"
                    f"{ours.hits3:.2f}/{ours.hits10:.2f} (MRR of string matching {rows['string matching'].mrr:.2f}, "
                    f"of popularity {rows['popularity'].mrr:.2f})"
                )
        classes = ", ".join(f"{row.system} {row.hits1:.2f}" for row in self.figures.classes)
        return [
            *lines,
            f"  classes, Hits@1: {classes}" if classes else f"JMOI was skipped: {self.figures.classes_skipped}",
        ]


class EvaluateSummary(Summary):
    subset: Subset | None
    papers: int
    figures: Figures

    def lines(self) -> list[str]:
        lines = [
            f"Evaluated on {self.papers:,} papers{_of(self.subset)}. Ranks are filtered; a tie gets its mean rank."
        ]
        for case, meaning in _CASES.items():
            lines += ["", f"{case.capitalize()} papers ({meaning})", *self._quality(case), "", *self._thresholds(case)]
        for title, own in (("Papers' institutions", self.figures.affiliations), ("Partners", self.figures.partners)):
            cells = [[row.system, row.nodes, row.hits1, row.ndcg10, row.claimed, row.observed] for row in own]
            header = ["system", "tested", "Hits@1", "nDCG@10", "claimed", "right"]
            lines += ["", title, *text_table(header, _short(cells))] if own else []
        rows = [[row.system, row.papers, row.hits1, row.mrr, row.calibration_error] for row in self.figures.classes]
        if not rows:
            return [*lines, "", f"JMOI was skipped: {self.figures.classes_skipped}"]
        return [
            *lines,
            "",
            "Classes",
            *text_table(["system", "papers", "Hits@1", "MRR", "calibration error"], _short(rows)),
            "",
        ]

    def _quality(self, case: str) -> list[str]:
        rows = [
            [
                r.system,
                r.edges,
                r.mrr,
                f"{r.mrr_low:.3f} to {r.mrr_high:.3f}",
                "" if r.lead is None else f"{r.lead:+.3f} ± {r.lead_margin:.3f}",
                r.hits1,
                r.hits3,
                r.hits10,
                r.open_hits10,
            ]
            for r in self.figures.quality
            if r.case == case
        ]
        return text_table(
            ["system", "edges", "MRR", "95% interval", "litkg's lead", "Hits@1", "Hits@3", "Hits@10", "open Hits@10"],
            _short(rows),
        )

    def _thresholds(self, case: str) -> list[str]:
        rows = [
            [row.probability, row.written, row.right, f"{row.right / row.written:.0%}" if row.written else ""]
            for row in self.figures.thresholds
            if row.case == case
        ]
        return text_table(["threshold", "written", "right", "share"], rows)


def _short(rows: Sequence[Sequence[object]]) -> list[list[object]]:
    return [[f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows]


class PredictSummary(Summary):
    run: str
    path: Path
    rows: int
    kind: str
    classes: bool  # whether `kind` is "classes"

    def lines(self) -> list[str]:
        return [
            f"Wrote {self.rows:,} predicted links ({self.kind}) of run {self.run} to {self.path}",
            "Put accept or reject under `decision`, then run `litkg review` on it.",
        ]


class Suggestion(BaseModel):
    keyword_id: str
    keyword: str
    probability: float
    why: str
    known: bool  # False for a phrase that no paper had as a keyword


class SuggestSummary(Summary):
    run: str
    suggestions: list[Suggestion]

    def lines(self) -> list[str]:
        rows = [[found.keyword, f"{found.probability:.2f}", found.why] for found in self.suggestions]
        return text_table(["keyword", "probability", "why"], rows) if rows else ["No keyword is likely enough."]


class PaperSuggestions(BaseModel):
    title: str
    suggestions: list[Suggestion]


class FileSuggestSummary(Summary):
    COLUMNS: ClassVar = ["title", "keyword", "probability", "why"]

    run: str
    papers: list[PaperSuggestions]
    rejected: list[str]  # the rows that could not be read, with the reason
    path: Path | None

    def rows(self) -> list[list[object]]:
        return [[p.title, s.keyword, s.probability, s.why] for p in self.papers for s in p.suggestions]

    def lines(self) -> list[str]:
        left_out = [f"Left out {reason}" for reason in self.rejected]
        if self.path:
            return [f"Wrote the keywords of {len(self.papers):,} papers to {self.path}", *left_out]
        return [*text_table(self.COLUMNS, self.rows(), decimals=2), *left_out]
