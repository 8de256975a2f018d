"""Each stage as a flow of its own, to run by hand or from other flows."""

from collections.abc import Callable
from pathlib import Path

from prefect import flow
from prefect.artifacts import create_markdown_artifact

from litkg.export.subset import Subset
from litkg.flows.tasks import Stages, flow_of_files
from litkg.library import Library
from litkg.settings import Settings
from litkg.summary import Summary


def _alone(name: str, settings: Settings | None, work: Callable[[Library], Summary]) -> Summary:
    with Library(settings) as library:
        summary = Stages(library.settings).run(name, lambda: work(library))
    create_markdown_artifact(summary.markdown(), key=f"litkg-{name}")
    return summary


@flow_of_files("litkg-ingest")
def ingest(paths: list[Path], create: bool = False, settings: Settings | None = None) -> Summary:
    """Files or folders into the graph. `create` starts a graph if there is none."""
    return _alone("ingest", settings, lambda library: library.ingest(paths, create=create))


@flow(name="litkg-export", persist_result=False)
def export(subset: Subset | None = None, out: Path | None = None, settings: Settings | None = None) -> Summary:
    """The graph, or a subset, as a DGL snapshot."""
    return _alone("export", settings, lambda library: library.export(subset, out))


@flow(name="litkg-train", persist_result=False)
def train(snapshot: Path | None = None, settings: Settings | None = None) -> Summary:
    """Fit a model on a snapshot and score its papers. The result is a run, not yet published."""
    return _alone("train", settings, lambda library: library.train(snapshot))


@flow(name="litkg-predict", persist_result=False)
def predict(
    out: Path,
    run: str | None = None,
    top: int | None = None,
    min_probability: float | None = None,
    settings: Settings | None = None,
) -> Summary:
    """The predictions of the published run, or of another, as a sheet."""
    return _alone(
        "predict",
        settings,
        lambda library: library.predict(run=run, top=top, min_probability=min_probability, out=out),
    )


@flow(name="litkg-publish", persist_result=False)
def publish(run: str | None = None, force: bool = False, settings: Settings | None = None) -> Summary:
    """Make the graph's predicted edges those of a run, by default the newest. `force` skips the gate."""
    return _alone("publish", settings, lambda library: library.publish(run, force=force))


@flow(name="litkg-latency", persist_result=False)
def latency(quick: bool = False, settings: Settings | None = None) -> Summary:
    """Time the named queries, or with `quick` a few of them."""
    return _alone("latency", settings, lambda library: library.latency(quick=quick))


@flow(name="litkg-report", persist_result=False)
def report(run: str | None = None, settings: Settings | None = None) -> Summary:
    """Write a run's HTML report."""
    return _alone("report", settings, lambda library: library.report(run))
