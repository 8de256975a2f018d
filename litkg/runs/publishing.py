"""Making the graph's predicted edges those of a run."""

import logging
from dataclasses import dataclass
from functools import partial

import pandas as pd

from litkg.errors import RunError
from litkg.facts import among
from litkg.ingest.sync.batching import growth
from litkg.runs.folder import open_run
from litkg.runs.history import History, Publication, read_history, write_history
from litkg.runs.selection import Settled
from litkg.settings import Settings
from litkg.store import Store, Transaction
from litkg.store.backend import Row
from litkg.store.schema import EDGES

log = logging.getLogger(__name__)

BATCH = 5_000  # papers, or keywords, to a transaction
_TARGETS = {"PREDICTED_KEYWORD": "keyword_id", "PREDICTED_CLASS": "concept_id"}


@dataclass(frozen=True)
class Predictions:
    """What some layers show. The tables are a run's, and each prediction has its paper's `run`."""

    papers: pd.DataFrame
    keywords: pd.DataFrame
    classes: pd.DataFrame

    def edges(self, kind: str) -> pd.DataFrame:
        rows = self.keywords if kind == "PREDICTED_KEYWORD" else self.classes
        edges = rows.rename(columns={"paper_id": "start", _TARGETS[kind]: "end"})
        types = {name: float if name == "probability" else str for name in ["start", "end", *EDGES[kind].properties]}
        return edges[list(types)].astype(types)


@dataclass(frozen=True)
class Outcome:
    shown: Predictions
    papers_rewritten: int
    new_keywords: int  # nodes that only predictions need


def apply(store: Store, settings: Settings, history: History) -> Outcome:
    """Record `history`, and make the edges those of its unfinished layers. After a crash, the same call goes on."""
    # The runs are read first, so that a missing or damaged one changes nothing.
    proposed = _overlay([read_layer(settings, layer) for layer in history.unfinished if layer.run])
    settled = Settled(store)
    shown = Predictions(
        proposed.papers, settled.open_keywords(proposed.keywords), settled.open_classes(proposed.classes)
    )
    stored = store.tables({"Keyword": ["name", "tally"]}, {kind: list(EDGES[kind].properties) for kind in _TARGETS})
    if all(layer.subset for layer in history.unfinished):
        stored |= {kind: stored[kind][among(stored[kind]["start"], shown.papers["paper_id"])] for kind in _TARGETS}
    nodes = stored["Keyword"]
    made_here = nodes[nodes["tally"].isna() & ~among(nodes["id"], settled.keyword_links["end"])]

    write_history(store, history)
    new_keywords = _provide_keywords(store, shown.keywords, nodes, made_here)
    rewritten = _rewrite_papers(store, {kind: shown.edges(kind) for kind in _TARGETS}, stored)
    spare = made_here["id"][~among(made_here["id"], shown.keywords["keyword_id"])].tolist()
    for start in range(0, len(spare), BATCH):
        store.write(partial(_drop_keywords, ids=spare[start : start + BATCH]))
    write_history(store, history.finished())
    return Outcome(shown, rewritten, new_keywords)


def finish_publishing(store: Store, settings: Settings) -> bool:
    """Finish a publish or rollback that died, if there is one and this machine has its runs."""
    history = read_history(store)
    if not history.unfinished:
        return False
    log.info("Finishing a publish that was cut short")
    try:
        apply(store, settings, history)
    except RunError as error:  # no reason to hold up an ingest, and the next full publish replaces it
        log.warning("It stays unfinished: %s", error)
        return False
    return True


def read_layer(settings: Settings, layer: Publication) -> Predictions:
    run = open_run(settings, str(layer.run))
    papers = run.papers()

    def best(rows: pd.DataFrame) -> pd.DataFrame:
        # Capped before decided rows are taken out, so that rejecting one does not let in another.
        ordered = rows.sort_values("probability", ascending=False, kind="stable")
        return ordered.groupby("paper_id").head(layer.max_per_paper).merge(papers[["paper_id", "run"]], on="paper_id")

    return Predictions(papers, best(run.predictions(layer.min_probability)), best(run.classes(layer.min_probability)))


def _overlay(layers: list[Predictions]) -> Predictions:
    """Each paper shows the last layer that covers it."""
    if not layers:
        text = {name: pd.Series(dtype=str) for name in ("paper_id", "keyword_id", "keyword", "concept_id", "title")}
        empty = pd.DataFrame(text).assign(probability=0.0, why="", run="", known=False, keywords=0)
        return Predictions(empty, empty, empty)
    shown, *later = layers
    for layer in later:
        pairs = (shown.papers, layer.papers), (shown.keywords, layer.keywords), (shown.classes, layer.classes)
        covered = layer.papers["paper_id"]
        shown = Predictions(
            *(pd.concat([old[~among(old["paper_id"], covered)], new], ignore_index=True) for old, new in pairs)
        )
    return shown


def _provide_keywords(store: Store, rows: pd.DataFrame, nodes: pd.DataFrame, made_here: pd.DataFrame) -> int:
    """Make the Keyword nodes that only predictions need, spelt as the run spells them. Return how many there are."""
    needed = rows[["keyword_id", "keyword"]].set_axis(["id", "name"], axis=1).sort_values("name").drop_duplicates("id")
    missing = needed[~among(needed["id"], nodes["id"])]
    present = needed.merge(made_here, on="id", suffixes=("", "_stored"))
    respelt = present.loc[present["name"] != present["name_stored"], ["id", "name"]]
    for change, changed in ((Transaction.create_nodes, missing), (Transaction.update_nodes, respelt)):
        for start in range(0, len(changed), BATCH):
            store.write(partial(change, label="Keyword", rows=_records(changed[start : start + BATCH])))
    return len(missing) + len(present)


def _drop_keywords(tx: Transaction, ids: list[str]) -> None:
    tx.delete_unused("Keyword", sorted(set(ids) - tx.annotated("Keyword", ids)))


def _rewrite_papers(store: Store, wanted: dict[str, pd.DataFrame], stored: dict[str, pd.DataFrame]) -> int:
    """Rewrite the papers whose edges differ, each in one transaction. Return how many there are."""
    changed = sorted({paper for kind in wanted for paper in _differing(wanted[kind], stored[kind])})
    places = {kind: pd.Index(changed, dtype=str).get_indexer(pd.Index(wanted[kind]["start"])) for kind in wanted}

    def rewrite(tx: Transaction, papers: list[str], edges: dict[str, list[Row]]) -> None:
        for kind in wanted:
            if len(stored[kind]):
                tx.delete_edges_at(kind, "start", papers)
        tx.create_graph({}, edges)

    size = round(BATCH * growth(store))
    for start in range(0, len(changed), size):
        edges = {kind: _records(wanted[kind][place // size == start // size]) for kind, place in places.items()}
        store.write(partial(rewrite, papers=changed[start : start + size], edges=edges))
        log.info("Rewrote the predictions of %d of %d papers", min(start + size, len(changed)), len(changed))
    return len(changed)


def _differing(wanted: pd.DataFrame, stored: pd.DataFrame) -> list[str]:
    both = wanted.merge(stored, how="outer", indicator=True)
    return [*both.loc[both["_merge"] != "both", "start"], *stored.loc[stored.duplicated(["start", "end"]), "start"]]


def _records(frame: pd.DataFrame) -> list[Row]:
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*(frame[name].tolist() for name in names), strict=True)]
