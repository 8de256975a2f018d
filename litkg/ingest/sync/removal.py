"""Finding the stored files and papers that a user names."""

from collections.abc import Sequence
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.reading import file_digest
from litkg.ingest.staging import printable
from litkg.ingest.sync.entries import text_key
from litkg.ingest.sync.sources import Source, list_sources
from litkg.store.graph import Reader
from litkg.store.records import current_ids, nodes_with
from litkg.text.spelling import make_id

LISTED = 5


def find_sources(reader: Reader, names: Sequence[Path | str]) -> list[tuple[Source, list[str]]]:
    """Each named file, with those of its paths that were not named. Only a file with none of them left is to go.

    A name is a stored file's path, name or id, a copy of it, or a folder that files were ingested from.
    """
    sources = [source for source in list_sources(reader) if source.state != "removed"]
    found: dict[str, tuple[Source, list[str]]] = {}
    for name in names:
        path = Path(printable(Path(name).expanduser().resolve()))
        for source in _named_sources(sources, str(name)):
            others = [other for other in source.paths if not Path(other).is_relative_to(path)]
            left = found[source.id][1] if source.id in found else source.paths
            found[source.id] = source, [other for other in left if other in others and others != source.paths]
    return list(found.values())


def _named_sources(sources: list[Source], name: str) -> list[Source]:
    if not name.strip():
        raise InputError("the name of a file to remove is empty")
    path = Path(name).expanduser().resolve()
    digest = file_digest(path) if path.is_file() else None
    name, path = printable(name), Path(printable(path))
    if within := [source for source in sources if any(path in Path(own).parents for own in source.paths)]:
        return within
    for found in (
        [s for s in sources if s.digest == digest and s.name == path.name],
        [s for s in sources if name == s.id or str(path) in s.paths],
        [s for s in sources if s.digest == digest],
        [s for s in sources if s.name == name],
    ):
        if len(found) == 1:
            return found
        if found:
            choices = _some(list(map(str, found)))
            raise InputError(f"{name} names {len(found)} stored files; give the id of each to remove: {choices}")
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
