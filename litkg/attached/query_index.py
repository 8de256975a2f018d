"""The index in the home from which the named queries on an attached graph are answered.

They join papers by ids that the owner's nodes do not have, so they run on an embedded database of titles and links.
Like the search index, it follows litkg's last look at the graph, and can be deleted at any time.
"""

import logging
import shutil
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from litkg.store.embedded import EmbeddedBackend, embedded_backend
from litkg.store.graph import Store, Transaction

log = logging.getLogger(__name__)

_STATES = ("thesaurus", "rules", "history")  # by which names and the published threshold are looked up
_LEFT_OUT = ("abstract", "tally")


def open_query_index(store: Store) -> Store:
    folder = store.home / "queries"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        current, built = folder / f"at-{store.revision()[1]}", sorted(folder.glob("at-*"))
        if built and current not in built and store.writer():  # the graph changes with every batch of a writer
            current = built[0]
        elif current not in built:
            log.info("Updating the index of the named queries")
            shutil.rmtree(folder / "draft", ignore_errors=True)
            _build(store, folder / "draft")
            (folder / "draft").rename(current)
            for old in built:
                shutil.rmtree(old, ignore_errors=True)
    return store.with_backend(embedded_backend(current / "index.lbug"))


def _build(store: Store, folder: Path) -> None:
    folder.mkdir()
    nodes = {
        label: store.nodes(label, None, [name for name in store.schema.properties(label) if name not in _LEFT_OUT])
        for label in store.schema.public_labels
    }
    edges, states = {kind: store.edges(kind) for kind in store.schema.edges}, {n: store.state(n) for n in _STATES}

    def fill(tx: Transaction) -> None:
        tx.create_graph(nodes, edges)
        for name, value in states.items():
            tx.set_state(name, value)

    with closing(EmbeddedBackend(folder / "index.lbug")) as index:
        index.set_up()
        index.write(lambda cursor: fill(Transaction(cursor)), "")
