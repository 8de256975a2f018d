"""The steps that the flows `enrich` and `nightly` share."""

from contextlib import ExitStack
from types import TracebackType

from prefect.artifacts import create_markdown_artifact
from prefect.logging import get_run_logger
from prefect.runtime import flow_run

from litkg.commands.latency import LatencySummary
from litkg.errors import GateError, TooLittleData, one_line
from litkg.flows.outcome import EnrichSummary
from litkg.flows.runtime.crashes import crash_last_run
from litkg.flows.tasks import Stages
from litkg.library import Library
from litkg.runs import gate
from litkg.runs.attempts import Attempt, Journal
from litkg.runs.deciding import apply_pending
from litkg.runs.folder import Run, open_run
from litkg.runs.history import prune, published_run
from litkg.runs.publishing import restore_published
from litkg.search.gains import topic_gains
from litkg.search.index import SearchIndex, open_index
from litkg.store import Store, store_name


class Enrichment:
    """One run of a flow. As a context it records how the run ended, and leaves an artifact with its figures."""

    def __init__(self, flow: str, library: Library, left_over: str | None = None) -> None:
        self.library = library
        self.settings = settings = library.settings
        self.stages = Stages(settings)
        self.summary = EnrichSummary(store=store_name(settings))
        self.summary.seconds = self.stages.seconds
        self.journal = Journal(settings, Attempt(flow=flow, run=left_over))
        self._lease = ExitStack()

    def __enter__(self) -> "Enrichment":
        crash_last_run(self.settings)
        self.journal.note(flow_run=flow_run.id)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        summary = self.summary
        with self._lease:
            if error:
                self.journal.note(outcome="failed", detail=one_line(error))
            else:
                self.journal.note(outcome="succeeded", detail=summary.headline())
        if summary.ingest:
            get_run_logger().info(summary.text())
            create_markdown_artifact(summary.markdown(), key=f"litkg-{self.journal.attempt.flow}")

    def take_over(self) -> Store:
        """Keep other writers out until the end, finish a publish that the last one left, and apply new decisions."""
        store = self.stages.run("lease", lambda: self._lease.enter_context(self.library.store(write=True)))
        self.journal.store = store
        self.journal.note()
        self.stages.run("finish publishing", lambda: apply_pending(store, self.settings))
        return store

    def restore_published(self, store: Store) -> None:
        self.summary.restored = self.stages.run("restore", lambda: restore_published(store, self.settings))

    def index_for_search(self, store: Store) -> SearchIndex:
        """Bring the search index up to date, so that no search has to. Others may have changed a graph on a server."""
        refresh = store.kind == "neo4j" and not self.settings.existing  # there, their changes raise the revision
        return self.stages.run("search index", lambda: open_index(store, refresh=refresh))

    def train(self) -> Run | None:
        """A run with a new model, or None if the graph is too small for one."""
        try:
            snapshot = self.stages.run("export", lambda: self.library.export()).path
            trained = self.stages.run("train and predict", lambda: self.library.train(snapshot))
        except TooLittleData as error:
            self.summary.not_predicted = str(error)
            return None
        self.summary.train = trained
        return open_run(self.settings, trained.run)

    def rescore(self, run_id: str | None) -> Run:
        self.summary.train = scored = self.stages.run("predict", lambda: self.library.rescore(run_id))
        return open_run(self.settings, scored.run)

    def deliver(self, store: Store, run: Run, force: bool = False) -> None:
        """Publish a run if it passes the gate. It gets a report either way."""
        settings, summary, stages = self.settings, self.summary, self.stages
        self.journal.note(run=run.id)
        summary.run, summary.figures = run.id, run.figures()
        try:
            if not force:
                stages.run("gate", lambda: gate.check(run, published_run(store, settings)))
        except GateError as error:
            summary.refused = str(error)
            self._report(run)
            stages.run("prune", lambda: prune(store, settings))
            raise
        store.look_again()
        summary.latency_before = self._latency("latency before")
        summary.publish = stages.run("publish", lambda: self.library.publish(run.id, force=True))
        summary.latency_after = self._latency("latency after")
        summary.topic_gains = topic_gains(self.index_for_search(store).links)
        self._report(run)

    def _latency(self, stage: str) -> LatencySummary | None:
        """On an attached graph it would time litkg's own index, and have to build that first."""
        return None if self.settings.existing else self.stages.run(stage, lambda: self.library.latency(quick=True))

    def _report(self, run: Run) -> None:
        run.add_file("context.json", self.summary.context())
        self.summary.report = self.stages.run("report", lambda: self.library.report(run.id)).path
