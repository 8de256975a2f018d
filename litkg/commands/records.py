"""Gives the enriched library back to other tools, as records or as networks."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from litkg.commands.outputs import check_output, output
from litkg.errors import InputError
from litkg.export.records.reading import paper_records
from litkg.export.records.table import COLUMNS
from litkg.export.records.writers import FORMATS
from litkg.export.selection import only_papers, select
from litkg.export.subset import Subset
from litkg.export.vosviewer import institution_network, keyword_network
from litkg.ingest.summaries import counted
from litkg.store.facts import read_facts
from litkg.store.graph import Consecutive
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.library import Library

SEARCH_HITS = 200


class RecordsSummary(Summary):
    format: str
    papers: int
    files: list[Path]

    def lines(self) -> list[str]:
        return [f"Wrote {counted(self.papers, 'paper')} as {self.format}: {', '.join(map(str, self.files))}"]


def export_records(
    library: "Library",
    format: str,
    out: Path | str | None = None,
    *,
    subset: Subset | None = None,
    search: str | None = None,
    limit: int | None = None,
    predicted: bool = False,
) -> RecordsSummary:
    """Write papers as "ris", "refworks", "wos", "bibtex", "csv" or "xlsx", or their networks as "vosviewer".

    They are all papers, those of a `subset`, or the best `limit` hits of a `search` within it. `predicted` adds each
    paper's predicted keywords, in a field of their own.
    """
    if format not in (*FORMATS, "vosviewer"):
        raise InputError(f"there is no format {format!r}; there are {', '.join(FORMATS)} and vosviewer")
    papers = _chosen_papers(library, subset, search, limit)
    if format == "vosviewer":
        return _export_networks(library, Path(out or "map.txt"), papers)
    write, suffix = FORMATS[format]
    path = Path(out or f"litkg-records{suffix}")
    if format in ("csv", "xlsx") and path.suffix.lower() != suffix:
        raise InputError(f"cannot write {path}: the name must end in {suffix}")
    with output(library, path, COLUMNS), library.store() as store:
        write(paper_records(store, papers, predicted), path)
    return RecordsSummary(store=store.name, format=format, papers=len(papers), files=[path])


def _chosen_papers(library: "Library", subset: Subset | None, search: str | None, limit: int | None) -> list[str]:
    with library.store() as store:
        table = select(read_facts(store), subset).papers if subset else store.tables({"Paper": ["title"]}, {})["Paper"]
    papers = sorted(table["id"][table["title"].notna()].tolist())  # a bare node is what is left of a removed paper
    if search is not None:
        within, hits = set(papers), library.search(search, limit=2**31 - 1 if subset else limit or SEARCH_HITS).rows
        papers = [hit["paper_id"] for hit in hits if hit["paper_id"] in within][: limit or SEARCH_HITS]
    if not papers:
        raise InputError("there is no paper to write" + f": the search for {search!r} finds none" * bool(search))
    return papers[:limit] if subset or search else Consecutive(papers[:limit])


def _export_networks(library: "Library", path: Path, papers: list[str]) -> RecordsSummary:
    files = [path.with_stem(path.stem + part) for part in ("", "-network", "-institutions", "-institutions-network")]
    for file in files:
        check_output(library, file)
    with library.store() as store:
        facts = only_papers(read_facts(store), pd.Series(papers, dtype="str"))
    for network, (items, links) in ((keyword_network(facts), files[:2]), (institution_network(facts), files[2:])):
        with output(library, items), output(library, links):
            network.write(items, links)
    return RecordsSummary(store=store.name, format="vosviewer", papers=len(papers), files=files)
