"""What a home knows of its graph: which one it is, and how many changes the embedded one should have."""

import json
from contextlib import suppress
from pathlib import Path

from litkg.errors import InputError, StoreError
from litkg.files import replacing
from litkg.settings import Settings

_CHANGES = "graph.changes"


class NoGraph(StoreError):
    """The store answers, but nothing was ever ingested into it."""


def embedded_path(settings: Settings) -> Path:
    return settings.home.resolve() / "graph.lbug"


def store_name(settings: Settings) -> str:
    if not settings.neo4j_uri:
        return f"embedded, {embedded_path(settings)}"
    database = f", database {settings.neo4j_database}" if settings.neo4j_database else ""
    return f"Neo4j at {settings.neo4j_uri}{database}"


def _memory(settings: Settings) -> Path:
    return settings.home / "graph.json"


def check_home(settings: Settings, graph_id: str | None) -> None:
    """Refuse a graph, or the making of a new one, if the home belongs to another."""
    path = _memory(settings)
    try:
        known = json.loads(path.read_text(encoding="utf-8"))
        known_id, known_store = known["id"], known["store"]
    except (FileNotFoundError, NotADirectoryError):
        return
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(f"cannot read {path}, which names this home's graph: {error}") from error
    if graph_id is None and not settings.neo4j_uri and known_store.startswith("embedded"):
        raise StoreError(
            f"{embedded_path(settings)} is missing or empty, and it held this home's graph: put the file back, "
            f"or run `litkg restore` on a backup. To start a new graph here instead, delete {path}"
        )
    if known_id != graph_id:
        raise StoreError(
            f"the home {settings.home} belongs to a graph ({known_store}) that is not in this store "
            f"({store_name(settings)}): check NEO4J_URI, or set LITKG_HOME to another folder"
        )


def note_changes(home: Path, changes: int) -> None:
    """Keep outside the embedded store how many changes it has taken. The newest lie only in its log for a while."""
    with suppress(InputError), replacing(home / _CHANGES) as draft:
        draft.write_text(str(changes))


def noted_changes(home: Path) -> int:
    with suppress(OSError, ValueError):
        return int((home / _CHANGES).read_text())
    return 0


def activity(settings: Settings) -> tuple[int, int] | None:
    """A mark that changes when the embedded store is written to, and is read without opening it. None on Neo4j."""
    writers = settings.home / "writers"
    if settings.neo4j_uri or not writers.is_dir():
        return None
    return noted_changes(settings.home), writers.stat().st_mtime_ns


def lost_changes(settings: Settings, count: int) -> StoreError:
    graph = embedded_path(settings)
    return StoreError(
        f"{graph} lacks its last changes ({count:,}), so {graph.name}.wal was lost or the file is an older copy: "
        f"put the missing file back. To go on without them, delete {settings.home / _CHANGES}, "
        "and ingest the last files again"
    )


def remember(settings: Settings, graph_id: str, anew: bool = False) -> None:
    if anew or not _memory(settings).exists():
        with replacing(_memory(settings)) as draft:
            draft.write_text(json.dumps({"id": graph_id, "store": store_name(settings)}), encoding="utf-8")


def forget(settings: Settings) -> None:
    """Free the home for another graph."""
    _memory(settings).unlink(missing_ok=True)
