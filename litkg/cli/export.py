"""The command export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from litkg.cli.common import AsJson, library_with, show
from litkg.errors import InputError

if TYPE_CHECKING:
    from litkg.summary import Summary

app = typer.Typer()

Format = Literal["dgl", "graphml", "ris", "refworks", "wos", "bibtex", "csv", "xlsx", "vosviewer", "thesaurus"]


@app.command()
def export(
    classes: Annotated[
        list[str] | None, typer.Option("--class", help="A class's code or name, with all under it. May be repeated.")
    ] = None,
    institution: Annotated[
        list[str] | None, typer.Option(help="An institution's name, with its parts. May be repeated.")
    ] = None,
    years: Annotated[str | None, typer.Option(help="2020, 2018-2022, 2018- or -2022.")] = None,
    search: Annotated[str | None, typer.Option(help="Write the hits of this search.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many papers; 200 for a search.")] = None,
    predicted: Annotated[bool, typer.Option("--predicted", help="Add predicted keywords, set apart.")] = False,
    kind: Annotated[Format, typer.Option("--format", help="What to write; docs/export.md lists the formats.")] = "dgl",
    out: Annotated[Path | None, typer.Option(help="A file. For DGL a folder, by default the home's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write the library, a subset or a search's hits for other tools: records, networks, a thesaurus or a graph."""
    from litkg.export.subset import Subset

    subset = Subset(classes=tuple(classes or ()), institutions=tuple(institution or ()), years=years)
    if kind in ("dgl", "graphml", "thesaurus") and (search or limit or predicted or (subset and kind == "thesaurus")):
        raise InputError(f"--format {kind} takes no --search, --limit or --predicted, and a thesaurus no subset")
    with library_with() as library:
        summary: Summary
        if kind == "dgl":
            summary = library.export(subset, out)
        elif kind == "graphml":
            summary = library.export_graphml(out, subset=subset)
        elif kind == "thesaurus":
            summary = library.export_thesaurus(out or "thesaurus.txt")
        else:
            summary = library.export_records(kind, out, subset=subset, search=search, limit=limit, predicted=predicted)
        show(summary, as_json)
