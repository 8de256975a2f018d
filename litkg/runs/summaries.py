"""What publish, runs and review tell their user."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from litkg.summary import Summary

_ROWS_SHOWN = 20


class Example(BaseModel):
    title: str
    keyword: str
    probability: float
    why: str


class PublishSummary(Summary):
    """For a run on a subset, the counts are those of its own papers."""

    run: str | None
    rolled_back: bool
    min_probability: float
    max_per_paper: int
    keyword_edges: int
    class_edges: int
    edges: dict[str, int] = {}  # of every kind of link, by edge type
    papers: int  # with a predicted keyword
    new_keywords: int  # that no paper has yet
    papers_rewritten: int
    complete_papers: int  # that already had keywords
    complete_papers_gained: int
    examples: list[Example]
    pruned: list[str]

    def lines(self) -> list[str]:
        if self.run is None:
            return [f"No run is published now. Papers whose predictions were taken out: {self.papers_rewritten:,}."]
        lines = [
            f"{'Rolled back to' if self.rolled_back else 'Published'} run {self.run} "
            f"(probability at least {self.min_probability:g}, at most {self.max_per_paper} a paper).",
            f"Predicted keyword edges: {self.keyword_edges:,}, on {self.papers:,} papers. "
            f"Keywords new to the graph: {self.new_keywords:,}. Papers rewritten: {self.papers_rewritten:,}.",
        ]
        if others := [f"{n:,} {edge}" for edge, n in self.edges.items() if n and edge != "PREDICTED_KEYWORD"]:
            lines.append(f"Other edges: {', '.join(others)}.")
        if self.complete_papers:
            lines.append(
                f"Of {self.complete_papers:,} papers that already had keywords, {self.complete_papers_gained:,} "
                f"({self.complete_papers_gained / self.complete_papers:.0%}) gained at least one."
            )
        for example in self.examples:
            lines += [f"  {example.title}", f"    + {example.keyword}  {example.probability:.2f}  {example.why}"]
        if self.pruned:
            lines.append(f"Old runs deleted: {len(self.pruned)}.")
        return lines


class RunRow(BaseModel):
    id: str
    state: Literal["published", "published before", "withdrawn", "not published", "unreadable"]
    created: datetime | None = None
    model_run: str | None = None
    subset: bool = False
    mrr_warm: float | None = None
    mrr_new: float | None = None

    def line(self) -> str:
        figures = (f"{mrr:<9.3f}" if mrr is not None else f"{'-':<9}" for mrr in (self.mrr_warm, self.mrr_new))
        made = f"{self.created.astimezone():%Y-%m-%d %H:%M}" if self.created else "-"
        notes = [self.state, *["subset"] * self.subset]
        if self.model_run not in (None, self.id):
            notes.append(f"model of {self.model_run}")
        return f"{self.id:<24}{made:<18}{' '.join(figures)} {', '.join(notes)}"


class RunsSummary(Summary):
    runs: list[RunRow]  # newest first
    published: str | None
    unfinished: bool

    def lines(self) -> list[str]:
        header = f"{'run':<24}{'made':<18}MRR warm  MRR new   state"
        lines = [header, *(run.line() for run in self.runs)] if self.runs else ["There is no run in this home."]
        if self.published and self.published not in {run.id for run in self.runs}:
            lines.append(f"This machine lacks the folder of the published run {self.published}.")
        if self.unfinished:
            lines.append("A publish is under way or was cut short. The next command that writes finishes it.")
        return lines


class Unmatched(BaseModel):
    row: int
    reason: str


class Reversal(BaseModel):
    """An earlier decision that a row of the sheet has changed or undone."""

    row: int
    link: str  # the names of its two ends
    was: Literal["accepted", "rejected"]
    now: Literal["accepted", "rejected", "undecided"]

    @classmethod
    def of(cls, row: int, link: str, was: bool, now: bool | None) -> "Reversal":
        words = {True: "accepted", False: "rejected", None: "undecided"}
        return cls.model_validate({"row": row, "link": link, "was": words[was], "now": words[now]})


class ReviewSummary(Summary):
    accepted: int
    rejected: int
    undone: int
    undecided: int
    authors_own: list[int]  # rows that reject a keyword which the paper's authors gave, and which therefore stays
    unmatched: list[Unmatched]
    reversed: list[Reversal] = []
    share_accepted: float | None  # of all decisions in the graph

    def lines(self) -> list[str]:
        counts = f"Accepted {self.accepted:,}, rejected {self.rejected:,}, undone {self.undone:,}."
        lines = [f"{counts} Rows with no decision: {self.undecided:,}."]
        if self.reversed:
            lines.append(f"Earlier decisions that this sheet reversed: {len(self.reversed):,}")
            lines += [f"  row {each.row}: {each.link} was {each.was}, and is now {each.now}" for each in self.reversed]
        if self.authors_own:
            rows = ", ".join(map(str, self.authors_own[:_ROWS_SHOWN])) + " …" * (len(self.authors_own) > _ROWS_SHOWN)
            lines.append(f"Rejected, but kept because the paper's own record gives that link: row {rows}")
        if self.unmatched:
            lines.append(f"Rows that could not be matched, and changed nothing: {len(self.unmatched):,}")
            lines += [f"  row {miss.row}: {miss.reason}" for miss in self.unmatched[:_ROWS_SHOWN]]
            lines += ["  … --json lists them all"] * (len(self.unmatched) > _ROWS_SHOWN)
        if self.share_accepted is not None:
            lines.append(f"Of all reviewed predictions, {self.share_accepted:.0%} were accepted.")
        return lines


class ThesaurusSummary(Summary):
    path: Path
    accepted: int  # lines
    proposed: int

    def lines(self) -> list[str]:
        return [f"Wrote {self.path}: {self.accepted:,} lines from reviews, and {self.proposed:,} proposed ones."]
