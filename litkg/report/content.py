"""What a report tells, gathered from the run, the run before it and the graph."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from litkg.errors import RunError
from litkg.facts import among
from litkg.model.kinds import KEYWORDS
from litkg.model.links import LinkKind
from litkg.model.metrics.figures import Figures
from litkg.report.context import Context, read_context
from litkg.runs.decided import DecidedLinks
from litkg.runs.folder import Run, open_run
from litkg.runs.history import History, Publication, layers, read_history
from litkg.runs.predictions import published_links
from litkg.settings import Settings
from litkg.store import Store

State = Literal["published", "replaced", "withdrawn", "refused", "unpublished"]


@dataclass(frozen=True)
class Change:
    """How the run differs from the one published before it, on the papers that it covers."""

    run: str
    papers: int  # that the earlier run covered
    figures: Figures
    added: int
    kept: int
    dropped: int


@dataclass(frozen=True)
class Content:
    run: Run
    store: str
    state: State
    publication: Publication  # the cut with which the run was published, or would be
    context: Context
    figures: Figures
    papers: pd.DataFrame
    predictions: pd.DataFrame  # those still open, most probable first; `new` if the run before did not have one
    links: dict[LinkKind, pd.DataFrame]  # of every kind, those still open, strongest first
    graph: dict[str, pd.DataFrame]  # facts, as `Store.tables` gives them
    previous: str | None
    change: Change | None  # None if there was no run before, or its folder is gone
    reject_reasons: list[tuple[str, int]]


def gather(store: Store, settings: Settings, run: Run) -> Content:
    context, history = read_context(run), read_history(store)
    own, before = _place_in(history, run.id)
    cut = own or Publication(run=run.id, min_probability=settings.min_probability, max_per_paper=settings.max_per_paper)
    proposed, decided = published_links(settings, [cut]), DecidedLinks.read(store)
    links = {kind: decided.still_open(kind, rows) for kind, rows in proposed.links.items()}
    predictions = links[KEYWORDS].assign(new=False)
    change = None
    with suppress(RunError):
        if before:
            change, predictions["new"] = _compare(settings, before, proposed.papers, predictions)
    return Content(
        run=run,
        store=store.name,
        state=_state(history, run.id, context),
        publication=cut,
        context=context,
        figures=run.figures(),
        papers=proposed.papers,
        predictions=predictions,
        links=links,
        graph=store.tables(
            {"Keyword": ["name"], "Institution": ["name"]}, {"HAS_KEYWORD": [], "PUBLISHED": [], "PART_OF": []}
        ),
        previous=before.run if before else None,
        change=change,
        reject_reasons=_reject_reasons(context),
    )


def _place_in(history: History, run_id: str) -> tuple[Publication | None, Publication | None]:
    """The run's last publication, and that of the run which it replaced, or would have."""
    own = [each for each in history.withdrawn + history.publications if each.run == run_id]
    # Ids sort by time.
    earlier = [each for each in history.publications if each.run and each.run < run_id and not each.subset]
    return own[-1] if own else None, earlier[-1] if earlier else None


def _state(history: History, run_id: str, context: Context) -> State:
    lists: dict[State, list[Publication]] = {
        "published": layers(history.publications),
        "withdrawn": history.withdrawn,
        "replaced": history.publications,
    }
    for state, publications in lists.items():
        if any(each.run == run_id for each in publications):
            return state
    return "refused" if context.refused else "unpublished"


def _compare(
    settings: Settings, before: Publication, papers: pd.DataFrame, predictions: pd.DataFrame
) -> tuple[Change, "pd.Series[bool]"]:
    run, earlier = open_run(settings, str(before.run)), published_links(settings, [before])
    old = earlier.links[KEYWORDS][among(earlier.links[KEYWORDS]["paper_id"], papers["paper_id"])]
    kept = among(*(rows["paper_id"].astype(str) + rows["keyword_id"].astype(str) for rows in (predictions, old)))
    count = int(kept.sum())
    return Change(run.id, len(earlier.papers), run.figures(), len(kept) - count, count, len(old) - count), ~kept


def _reject_reasons(context: Context) -> list[tuple[str, int]]:
    if context.ingest and context.ingest.rejects_file:
        with suppress(OSError, ValueError):  # The file is the user's to move or edit.
            reasons = pd.read_csv(context.ingest.rejects_file, usecols=["reason"], dtype="str")["reason"].dropna()
            return Counter(reasons).most_common(5)
    return []
