"""Keeps the search index in the home up to date with the graph. It can be deleted at any time."""

import logging
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
from filelock import FileLock

from litkg.files import replacing
from litkg.search.link_index import LinkIndex
from litkg.search.text_index import TextIndex, write_text_index
from litkg.store import Store
from litkg.versions import SEARCH

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SearchIndex:
    text: TextIndex
    links: LinkIndex


def _folder(store: Store) -> Path:
    return store.home / "search"


def _current(store: Store) -> dict[str, str]:
    """Which graph the index was built from, and the folders of its two parts."""
    with suppress(OSError, ValueError):
        current: dict[str, str] = orjson.loads((_folder(store) / "current.json").read_bytes())
        return current if current.get("of") == f"{SEARCH.version} {store.graph_id}" else {}
    return {}


def index_version(store: Store) -> tuple[object, ...]:
    """It changes whenever an open index should be opened again."""
    return store.revision(), _current(store).get("links")


def open_index(store: Store, refresh: bool = False) -> SearchIndex:
    """The index, which is first built if litkg has changed the graph since. `refresh` also finds others' changes."""
    folder, revision = _folder(store), str(store.revision())
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        current = _current(store)
        # While a writer is at work the graph changes with every batch, and the old index serves better than a new one.
        if current and not refresh and (current["revision"] == revision or (not store.lease and store.writer())):
            try:
                return _opened(folder, current)
            except (OSError, ValueError, EOFError):
                log.info("The search index is damaged")
                current = {}
        return _opened(folder, _build(store, revision, current))


def _opened(folder: Path, current: dict[str, str]) -> SearchIndex:
    return SearchIndex(TextIndex(folder / current["text"]), LinkIndex.load(folder / current["links"]))


def _build(store: Store, revision: str, old: dict[str, str]) -> dict[str, str]:
    from litkg.search.building import Searchable

    log.info("Updating the search index")
    folder, graph, mark = _folder(store), Searchable.read(store), secrets.token_hex(4)
    new = {"of": f"{SEARCH.version} {store.graph_id}", "revision": revision, "digest": graph.text_digest()}
    unchanged = old.get("digest") == new["digest"] and (folder / old["text"] / "meta.json").is_file()
    new |= {"text": old["text"] if unchanged else f"text-{mark}", "links": f"links-{mark}"}
    if not unchanged:
        (folder / new["text"]).mkdir()
        write_text_index(folder / new["text"], graph.texts())
    (folder / new["links"]).mkdir()
    graph.links().save(folder / new["links"])
    with replacing(folder / "current.json") as draft:
        draft.write_bytes(orjson.dumps(new))
    for part in filter(Path.is_dir, folder.iterdir()):
        if part.name not in new.values():
            shutil.rmtree(part, ignore_errors=True)
    return new
