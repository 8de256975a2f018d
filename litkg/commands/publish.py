"""Publishing a run, going back, and listing runs."""

from typing import TYPE_CHECKING

from litkg.errors import GateError, RunError
from litkg.runs.folder import latest_run, open_run, run_ids
from litkg.runs.history import History, Publication, layers, prune, published_run, read_history
from litkg.runs.summaries import Example, PublishSummary, RunRow, RunsSummary
from litkg.settings import Settings
from litkg.store import Store

if TYPE_CHECKING:
    import pandas as pd

    from litkg.library import Library
    from litkg.runs.folder import Run


def publish(library: "Library", run: str | None = None, *, force: bool = False) -> PublishSummary:
    """Make the graph's predicted edges those of a run, by default the newest. `force` skips the quality gate."""
    settings = library.settings
    with library.store(write=True) as store:
        candidate = open_run(settings, run) if run else latest_run(settings)
        if not force:
            _pass_gate(store, settings, candidate)
        publication = Publication(
            run=candidate.id,
            model_run=candidate.manifest.model_run,
            fingerprint=candidate.manifest.fingerprint,
            subset=candidate.manifest.subset is not None,
            min_probability=settings.min_probability,
            max_per_paper=settings.max_per_paper,
        )
        return _change(store, settings, read_history(store).after_publishing(publication))


def unpublish(library: "Library") -> PublishSummary:
    """Take all predicted edges out. `rollback` brings them back."""
    settings = library.settings
    with library.store(write=True) as store:
        return _change(store, settings, read_history(store).after_publishing(Publication(run=None)))


def rollback(library: "Library") -> PublishSummary:
    """Go back to the predictions before the last publish, less those decided since."""
    settings = library.settings
    with library.store(write=True) as store:
        return _change(store, settings, read_history(store).after_rollback())


def runs(library: "Library") -> RunsSummary:
    """The runs in this home, and which one is published."""
    settings = library.settings
    with library.store() as store:
        history = read_history(store)
    return RunsSummary(
        store=store.name,
        runs=[_describe(settings, history, run_id) for run_id in reversed(run_ids(settings))],
        published=history.current.run if history.current else None,
        unfinished=bool(history.unfinished),
    )


def _pass_gate(store: Store, settings: Settings, candidate: "Run") -> None:
    from litkg.runs import gate
    from litkg.runs.publishing import finish_publishing

    try:
        published = published_run(store, settings)
    except RunError as error:
        raise RunError(f"{error}; or publish with --force, which compares nothing") from error
    try:
        gate.check(candidate, published)
    except GateError:
        finish_publishing(store, settings)
        raise


def _change(store: Store, settings: Settings, history: History) -> PublishSummary:
    from litkg.facts import among
    from litkg.model.kinds import CLASSES, KEYWORDS
    from litkg.runs.publishing import apply

    outcome = apply(store, settings, history)
    top, shown = history.publications[-1], outcome.shown
    keywords = shown.links[KEYWORDS]
    complete = shown.papers[shown.papers["keywords"] > 0]
    return PublishSummary(
        store=store.name,
        run=top.run,
        rolled_back=history.rolling_back,
        min_probability=top.min_probability,
        max_per_paper=top.max_per_paper,
        keyword_edges=len(keywords),
        class_edges=len(shown.links[CLASSES]),
        edges={kind.edge: len(rows) for kind, rows in shown.links.items()},
        papers=keywords["paper_id"].nunique(),
        new_keywords=outcome.new_keywords,
        papers_rewritten=outcome.rewritten["Paper"],
        complete_papers=len(complete),
        complete_papers_gained=int(among(complete["paper_id"], keywords["paper_id"]).sum()),
        examples=_examples(keywords, shown.papers),
        pruned=prune(store, settings),
    )


def _examples(keywords: "pd.DataFrame", papers: "pd.DataFrame") -> list[Example]:
    from litkg.runs.predictions import evenly_spread

    best = keywords.sort_values("probability", ascending=False, kind="stable").drop_duplicates("paper_id")
    rows = evenly_spread(best, 4)[["paper_id", "keyword", "probability", "why"]].merge(papers[["paper_id", "title"]])
    return [Example.model_validate(row) for row in rows.to_dict("records")]


def _describe(settings: Settings, history: History, run_id: str) -> RunRow:
    try:
        run = open_run(settings, run_id)
        mrr = {quality.case: quality.mrr for quality in run.figures().quality if quality.system == "litkg"}
    except RunError:
        return RunRow(id=run_id, state="unreadable")
    row = RunRow(
        id=run_id,
        state="not published",
        created=run.manifest.created,
        model_run=run.manifest.model_run,
        subset=run.manifest.subset is not None,
        mrr_warm=mrr.get("warm"),
        mrr_new=mrr.get("new"),
    )
    if any(layer.run == run_id for layer in layers(history.publications)):
        row.state = "published"
    elif any(taken.run == run_id for taken in history.withdrawn):
        row.state = "withdrawn"
    elif any(earlier.run == run_id for earlier in history.publications):
        row.state = "published before"
    return row
