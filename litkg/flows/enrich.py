"""The main job."""

from pathlib import Path

from litkg.flows.enrichment import Enrichment
from litkg.flows.outcome import EnrichSummary
from litkg.flows.tasks import flow_of_files
from litkg.library import Library
from litkg.runs.history import published_run
from litkg.runs.quiet import note_settled
from litkg.settings import Settings


@flow_of_files("litkg-enrich")
def enrich(
    paths: list[Path] | None = None,
    columns: dict[str, str] | None = None,
    force: bool = False,
    settings: Settings | None = None,
) -> EnrichSummary:
    """Ingest the files, if any, train a model on the graph, and publish its predictions. `force` skips the gate."""
    files = paths or []
    with Library(settings) as library, Enrichment("enrich", library) as job:
        # Before the lease, which needs a graph: files that cannot be read must not start one.
        job.summary.ingest = job.stages.run(
            "ingest", lambda: library.ingest(files, columns=columns, create=bool(files))
        )
        store = job.take_over()
        if not force:
            published_run(store, library.settings)  # the gate will need its folder: fail now, not after training
        store.note_seen()
        if run := job.train():
            job.deliver(store, run, force)
            note_settled(store, library.settings)
    return job.summary
