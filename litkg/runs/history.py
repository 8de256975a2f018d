"""What was published, rolled back or left unfinished. It lives in the database, so every machine sees the same."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from litkg.errors import RunError
from litkg.runs.folder import Run, delete_run, latest_run, open_run, run_ids, runs_folder
from litkg.settings import Settings
from litkg.store import Store

_KEPT = 200  # publications, which is far more than there are folders to go back to


class Publication(BaseModel):
    run: str | None  # None: no predictions at all
    model_run: str | None = None
    fingerprint: str | None = None
    subset: bool = False
    min_probability: float = 0
    max_per_paper: int = 0
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    def repeats(self, other: "Publication") -> bool:
        return self.model_dump(exclude={"at"}) == other.model_dump(exclude={"at"})


class History(BaseModel):
    publications: list[Publication] = []  # oldest first; a rollback takes the last one off
    withdrawn: list[Publication] = []  # taken down by a rollback or `publish --none`, and not published since
    unfinished: list[Publication] = []  # while the edges are being rewritten: the layers that they will show
    rolling_back: bool = False

    @property
    def current(self) -> Publication | None:
        """The last publication, unless it took all predictions down."""
        return self.publications[-1] if self.publications and self.publications[-1].run else None

    @property
    def barred_models(self) -> set[str]:
        """Models that someone took down and that are not in use, which a nightly run must not bring back."""
        in_use = {layer.model_run for layer in layers(self.publications)}
        return {taken.model_run for taken in self.withdrawn if taken.model_run and taken.model_run not in in_use}

    def after_publishing(self, new: Publication) -> "History":
        again = bool(self.publications) and new.repeats(self.publications[-1])
        taken_down = [] if new.run else [layer for layer in layers(self.publications) if layer.run]
        return History(
            publications=self.publications if again else [*self.publications, new][-_KEPT:],
            withdrawn=[taken for taken in self.withdrawn + taken_down if taken.run != new.run][-_KEPT:],
            # A subset touches only its own papers, unless an earlier publish is still to be finished.
            unfinished=[*self.unfinished, new] if new.subset else [new],
        )

    def after_rollback(self) -> "History":
        if self.rolling_back:  # asking again after a crash must not go back twice
            return self
        if len(self.publications) < 2:
            raise RunError("no earlier run was published; `litkg publish --none` takes all predictions out")
        *earlier, undone = self.publications
        shown = layers(earlier)
        back = {layer.run for layer in shown}
        return History(
            publications=earlier,
            withdrawn=[taken for taken in [*self.withdrawn, undone] if taken.run and taken.run not in back],
            unfinished=shown,
            rolling_back=True,
        )

    def finished(self) -> "History":
        return History(publications=self.publications, withdrawn=self.withdrawn)


def layers(publications: list[Publication]) -> list[Publication]:
    """What the graph shows after these: the last one on the whole graph, and the subsets laid over it."""
    for start in reversed(range(len(publications))):
        if not publications[start].subset:
            return publications[start:]
    return [Publication(run=None), *publications]


def read_history(store: Store) -> History:
    return History.model_validate(store.state("history") or {})


def write_history(store: Store, history: History) -> None:
    store.write(lambda tx: tx.set_state("history", history.model_dump(mode="json")))


def published_run(store: Store, settings: Settings) -> Run | None:
    """The run that was published last, if any. It is an error if this machine lacks its folder."""
    current = read_history(store).current
    if current is None or current.run is None:
        return None
    if current.run not in run_ids(settings):
        raise RunError(
            f"this machine lacks the folder of the published run {current.run}: "
            f"copy it into {runs_folder(settings)} from the machine that made it, "
            "or train and publish anew with `litkg enrich --force`"
        )
    return open_run(settings, current.run)


def chosen_run(store: Store, settings: Settings, run_id: str | None) -> Run:
    """The named run, or the published one, or else the newest."""
    return open_run(settings, run_id) if run_id else published_run(store, settings) or latest_run(settings)


def needed_runs(history: History) -> set[str]:
    """The runs that the graph shows, and those that one rollback would show."""
    needed = {layer.run for layer in history.unfinished}
    seen: set[str] = set()
    for end in range(len(history.publications), 0, -1):
        needed |= {layer.run for layer in layers(history.publications[:end])}
        seen |= {run for run in [history.publications[end - 1].run] if run}
        if len(seen) == 2:
            break
    return {run for run in needed if run}


def prune(store: Store, settings: Settings) -> list[str]:
    """Delete all but the newest `keep_runs` runs and the needed ones. Return their ids."""
    needed = needed_runs(read_history(store))
    old = [run_id for run_id in run_ids(settings)[: -settings.keep_runs] if run_id not in needed]
    for run_id in old:
        delete_run(settings, run_id)
    return old
