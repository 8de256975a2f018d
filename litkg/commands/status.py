"""The state of a graph and of its nightly job."""

from typing import TYPE_CHECKING

from litkg.errors import StoreError
from litkg.ingest.sync.decisions import count_decisions
from litkg.runs.attempts import Attempt, last_attempt
from litkg.runs.folder import run_ids
from litkg.runs.history import read_history
from litkg.runs.timetable import schedule_problem
from litkg.settings import Settings
from litkg.store import Store, store_name
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.library import Library


class StatusSummary(Summary):
    store_problem: str | None = None  # why the store could not be read
    counts: dict[str, int] = {}
    published_run: str | None = None
    published_run_is_here: bool = False
    publish_unfinished: bool = False
    writer: str | None = None
    accepted: int = 0
    rejected: int = 0
    accepted_share: float | None = None
    last_run: Attempt | None = None
    problems: list[str] = []  # besides the store's and the last run's
    healthy: bool

    def lines(self) -> list[str]:
        if self.store_problem:
            return [f"Problem: {self.store_problem}", self._last_run()]
        edges = {kind: count for kind, count in self.counts.items() if kind.isupper()}
        nodes = {kind: count for kind, count in self.counts.items() if kind not in edges}
        lines = [f"Nodes: {_listed(nodes)}", f"Edges: {_listed(edges)}", self._published(), self._last_run()]
        if self.writer:
            lines.append(f"Writing now: {self.writer}")
        if self.accepted_share is not None:
            lines.append(f"Reviewed: {self.accepted + self.rejected:,} predictions, {self.accepted_share:.0%} accepted")
        return lines + [f"Problem: {problem}" for problem in self.problems]

    def _published(self) -> str:
        line = f"Published: {self.published_run or 'nothing'}"
        if self.published_run and not self.published_run_is_here:
            line += " (this machine lacks its folder)"
        return line + (" (its edges are not all written yet)" if self.publish_unfinished else "")

    def _last_run(self) -> str:
        if not (last := self.last_run):
            return "Last run: none"
        line = (
            f"Last run: {last.flow}, started {last.started.astimezone():%Y-%m-%d %H:%M} on {last.host}, {last.outcome}"
        )
        return f"{line}: {last.detail}" if last.detail else line


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "none"


def status(library: "Library") -> StatusSummary:
    """What the graph holds, and whether it is `healthy`.

    It is not if the store does not answer, the last enrichment failed or died, a write was cut short, or scheduled
    nights have stopped.
    """
    settings = library.settings
    try:
        with library.store() as store:
            return _status_of(store, settings)
    except StoreError as error:
        last = last_attempt(settings, None)
        return StatusSummary(store=store_name(settings), store_problem=str(error), last_run=last, healthy=False)


def _status_of(store: Store, settings: Settings) -> StatusSummary:
    history = read_history(store)
    published = history.current.run if history.current else None
    accepted, rejected = count_decisions(store)
    last, writer = last_attempt(settings, store), store.writer()
    problems = [] if writer else _cut_short(store)
    if stopped := schedule_problem(settings.home, writer):
        problems.append(stopped)
    return StatusSummary(
        store=store.name,
        counts=store.counts(),
        published_run=published,
        published_run_is_here=published in run_ids(settings),
        publish_unfinished=bool(history.unfinished),
        writer=writer,
        accepted=accepted,
        rejected=rejected,
        accepted_share=accepted / (accepted + rejected) if accepted + rejected else None,
        last_run=last,
        problems=problems,
        healthy=not problems and not (last and last.went_wrong),
    )


def _cut_short(store: Store) -> list[str]:
    """Half-done work. It is only wrong while nobody writes."""
    sources = store.nodes("LitkgSource", properties=["name", "state"])
    problems = []
    for state, work in (("adding", "ingest"), ("removing", "removal")):
        if names := sorted(source["name"] for source in sources if source["state"] == state):
            others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
            problems.append(f"the {work} of {names[0]}{others} was cut short. `litkg ingest` or a night finishes it")
    if read_history(store).unfinished:
        problems.append("a publish was cut short. `litkg ingest` or a night finishes it")
    return [] if problems and store.writer() else problems  # one may have begun meanwhile
