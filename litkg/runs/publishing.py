"""Makes the graph's predicted edges those of a run."""

import logging
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import pandas as pd

from litkg.errors import RunError
from litkg.facts import among
from litkg.ingest.sync.batching import growth
from litkg.model.kinds import KEYWORDS, KINDS
from litkg.model.links import PAPER
from litkg.runs.decided import DecidedLinks
from litkg.runs.history import History, layers, read_history, write_history
from litkg.runs.predictions import Predictions, published_links
from litkg.settings import Settings
from litkg.store import Store, Transaction
from litkg.store.backend import Row

log = logging.getLogger(__name__)

BATCH = 5_000  # nodes whose edges go into one transaction
Edges = dict[str, pd.DataFrame]  # by edge type: start, end and the edge's properties


@dataclass(frozen=True)
class Published:
    shown: Predictions
    rewritten: dict[str, int]  # by label: the nodes whose outgoing links had to change
    new_keywords: int  # nodes that only predictions need


def apply(store: Store, settings: Settings, history: History) -> Published:
    """Record `history`, and make the edges those of its unfinished layers. After a crash, the same call goes on."""
    # The runs are read first, so that a missing or damaged one changes nothing.
    proposed, decided = published_links(settings, history.unfinished), DecidedLinks.read(store)
    shown = Predictions(
        proposed.papers, {kind: decided.still_open(kind, rows) for kind, rows in proposed.links.items()}
    )
    only_subsets = all(layer.subset for layer in history.unfinished)
    wanted = _accepted_edges(decided)
    for kind in KINDS:
        if kind.start is PAPER or not only_subsets:
            names = dict(zip((kind.start.id, kind.end.id), kind.sides, strict=True)) | {
                n: n for n in (kind.strength, "run", "why")
            }
            wanted[kind.edge] = shown.links[kind][list(names)].rename(columns=names)
    stored = store.tables(
        {"Keyword": ["name", "tally"]}, {edge: list(rows.columns[2:]) for edge, rows in wanted.items()}
    )
    if only_subsets:
        for edge, side in ((kind.edge, kind.sides[0]) for kind in KINDS if kind.start is PAPER):
            stored[edge] = stored[edge][among(stored[edge][side], shown.papers["paper_id"])]
    nodes = stored["Keyword"]
    made_here = nodes[nodes["tally"].isna() & ~among(nodes["id"], decided.decided_keywords())]

    write_history(store, history)
    new_keywords = _provide_keywords(store, shown.links[KEYWORDS], nodes, made_here)
    rewritten = _rewrite_edges(store, wanted, stored)
    spare = made_here["id"][~among(made_here["id"], shown.links[KEYWORDS]["keyword_id"])].tolist()
    for start in range(0, len(spare), BATCH):
        store.write(partial(_drop_keywords, ids=spare[start : start + BATCH]))
    write_history(store, history.finished())
    return Published(shown, rewritten, new_keywords)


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


def restore_published(store: Store, settings: Settings) -> int:
    """Bring back the published links that removals, rules or edits took out. Return how many nodes' links changed."""
    history = read_history(store)
    if not history.publications:
        return 0
    again = history.model_copy(update={"unfinished": layers(history.publications)})
    return sum(apply(store, settings, again).rewritten.values())


def settle_pairs(store: Store) -> None:
    """Make the links between keywords, and between institutions, follow the decisions on them."""
    decided, kinds = DecidedLinks.read(store), [kind for kind in KINDS if kind.start is not PAPER]
    accepted = _accepted_edges(decided)
    stored = store.tables({}, dict.fromkeys([*accepted, *(kind.edge for kind in kinds)], ()))
    _rewrite_edges(store, accepted, stored)
    for kind in kinds:
        rows = stored[kind.edge]
        still_open = decided.still_open(kind, rows.set_axis([kind.start.id, kind.end.id], axis=1))
        store.write(methodcaller("delete_edges", kind.edge, _records(rows.drop(still_open.index))))


def _accepted_edges(decided: DecidedLinks) -> Edges:
    """The edges that accepted links between keywords or institutions become, where both nodes are in the graph."""
    edges = {}
    for kind in KINDS:
        if kind.accepted_edge:
            pairs = [pair for pair, accepted in decided.verdicts.get(kind.edge, {}).items() if accepted]
            pairs = sorted({*pairs, *(pair[::-1] for pair in pairs if kind.symmetric)})
            rows, nodes = pd.DataFrame(pairs, columns=["start", "end"], dtype=str), decided.nodes(kind.start.label)
            edges[kind.accepted_edge] = rows[among(rows["start"], nodes) & among(rows["end"], nodes)]
    return edges


def _rewrite_edges(store: Store, wanted: Edges, stored: Edges) -> dict[str, int]:
    """Rewrite the edges that differ, those of one paper or start node in one transaction. Count such nodes by label."""
    by_label: dict[str, dict[str, pd.Series[str]]] = {}
    for edge, rows in wanted.items():
        side = store.schema.edges[edge].narrow_side
        by_label.setdefault(getattr(store.schema.edges[edge], side), {})[edge] = _differing(rows, stored[edge], side)
    return {label: _rewrite_nodes(store, label, changed, wanted, stored) for label, changed in by_label.items()}


def _rewrite_nodes(store: Store, label: str, changed: dict[str, "pd.Series[str]"], wanted: Edges, stored: Edges) -> int:
    nodes = pd.Index(pd.concat(changed.values())).unique().sort_values()
    size = round(BATCH * growth(store))
    sides = {edge: store.schema.edges[edge].narrow_side for edge in changed}
    new = {edge: wanted[edge][among(wanted[edge][sides[edge]], starts)] for edge, starts in changed.items()}
    old = {edge: starts[among(starts, stored[edge][sides[edge]])] for edge, starts in changed.items()}
    new_batch = {edge: nodes.get_indexer(pd.Index(rows[sides[edge]])) // size for edge, rows in new.items()}
    old_batch = {edge: nodes.get_indexer(pd.Index(starts)) // size for edge, starts in old.items()}
    for batch, first in enumerate(range(0, len(nodes), size)):
        cleared = {edge: starts[old_batch[edge] == batch].tolist() for edge, starts in old.items()}
        edges = {edge: _records(rows[new_batch[edge] == batch]) for edge, rows in new.items()}
        store.write(partial(_replace_edges, cleared=cleared, edges=edges))
        done = min(first + size, len(nodes))
        log.info("Rewrote the predictions of %s of %s %ss", f"{done:,}", f"{len(nodes):,}", label.lower())
    return len(nodes)


def _replace_edges(tx: Transaction, cleared: dict[str, list[str]], edges: dict[str, list[Row]]) -> None:
    for edge, starts in cleared.items():
        tx.delete_edges_at(edge, tx.schema.edges[edge].narrow_side, starts)
    tx.create_graph({}, edges)


def _differing(wanted: pd.DataFrame, stored: pd.DataFrame, side: str) -> "pd.Series[str]":
    """The nodes at this side whose stored edges are not exactly the wanted ones."""
    if wanted.empty or stored.empty:
        return pd.concat([wanted[[side]], stored[[side]]])[side].astype(str).drop_duplicates()
    texts = dict.fromkeys(stored.select_dtypes(exclude="number"), "")  # a missing reason is an empty one
    both = wanted.merge(stored.fillna(texts), how="outer", indicator=True)
    twice = stored[stored.duplicated(["start", "end"])]
    return pd.concat([both[both["_merge"] != "both"], twice])[side].drop_duplicates()


def _provide_keywords(store: Store, rows: pd.DataFrame, nodes: pd.DataFrame, made_here: pd.DataFrame) -> int:
    """Make the Keyword nodes that only predictions need, spelt as the run spells them. Return how many there are."""
    needed = rows[["keyword_id", "keyword"]].set_axis(["id", "name"], axis=1).sort_values("name").drop_duplicates("id")
    missing = needed[~among(needed["id"], nodes["id"])]
    present = needed.merge(made_here, on="id", suffixes=("", "_stored"))
    respelt = present.loc[present["name"] != present["name_stored"], ["id", "name"]]
    for change, changed in (("create_nodes", missing), ("update_nodes", respelt)):
        for start in range(0, len(changed), BATCH):
            store.write(methodcaller(change, "Keyword", _records(changed[start : start + BATCH])))
    return len(missing) + len(present)


def _drop_keywords(tx: Transaction, ids: list[str]) -> None:
    tx.delete_unused("Keyword", sorted(set(ids) - tx.annotated("Keyword", ids)))


def _records(frame: pd.DataFrame) -> list[Row]:
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*(frame[name].tolist() for name in names), strict=True)]
