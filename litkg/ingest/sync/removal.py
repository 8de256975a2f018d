"""Finding the stored files and papers that a user names."""

from collections.abc import Sequence
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.reading import file_digest
from litkg.ingest.staging import printable
from litkg.ingest.sync.entries import text_key
from litkg.ingest.sync.sources import list_sources
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.store.records import current_ids, nodes_with
from litkg.text.spelling import make_id

LISTED = 5


def find_sources(reader: Reader, names: Sequence[Path | str]) -> list[Row]:
    """Each name is a stored file's path, name or id, a copy of it, or a folder that files were ingested from."""
    sources = [source for source in list_sources(reader) if source["state"] != "removed"]
    return list({source["id"]: source for name in names for source in _named_sources(sources, str(name))}.values())


def _named_sources(sources: list[Row], name: str) -> list[Row]:
    if not name.strip():
        raise InputError("the name of a file to remove is empty")
    path = Path(name).expanduser().resolve()
    digest = file_digest(path) if path.is_file() else None
    name, path = printable(name), Path(printable(path))
    if within := [source for source in sources if path in Path(source["path"]).parents]:
        return within
    for found in (
        [s for s in sources if s["digest"] == digest and s["name"] == path.name],
        [s for s in sources if name == s["id"] or str(path) == s["path"]],
        [s for s in sources if s["digest"] == digest],
        [s for s in sources if s["name"] == name],
    ):
        if len(found) == 1:
            return found
        if found:
            choices = [f"{s['id']} ({s['path']}, ingested {s['ingested_at']}, {s['count']} records)" for s in found]
            raise InputError(f"{name} names {len(found)} stored files; give the id of each to remove: {_some(choices)}")
    raise InputError(f"{name} is not a file that the graph holds; `litkg remove --list` shows those")


def find_papers(reader: Reader, names: Sequence[str]) -> list[str]:
    """The ids of papers that are named by id, DOI or title."""
    by_id = current_ids(reader, "Paper", names)
    return list(dict.fromkeys(by_id.get(name) or _named_paper(reader, name) for name in names))


def _named_paper(reader: Reader, name: str) -> str:
    doi = name.strip().lower().rpartition("doi.org/")[2].removeprefix("doi:")
    records = nodes_with(reader, "LitkgRecord", "doi", [doi], ["paper"])
    records += nodes_with(reader, "LitkgRecord", "title_key", [make_id("", text_key(name))], ["paper"])
    papers = reader.nodes("Paper", sorted(record["paper"] for record in records), ["year"])
    if len(papers) > 1:
        choices = _some([f"{paper['id']} ({paper['year'] or 'no year'})" for paper in papers])
        raise InputError(f"{len(papers)} papers have the title {name!r}; give the id of each to remove: {choices}")
    if not papers:
        raise InputError(f"no paper has the id, DOI or title {name!r}")
    return str(papers[0]["id"])


def _some(choices: list[str]) -> str:
    return "; ".join(choices[:LISTED]) + ("; ..." if len(choices) > LISTED else "")
