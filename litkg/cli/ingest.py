"""The commands ingest and remove."""

from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, library_with, show
from litkg.errors import InputError

app = typer.Typer()

Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=HEADER", help="Take a field from a column that litkg does not know."),
]


def parse_columns(pairs: list[str] | None) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs or []:
        field, _, header = map(str.strip, pair.partition("="))
        if not field or not header:
            raise InputError(f"--column takes FIELD=HEADER, such as title=题目, not {pair!r}")
        if columns.setdefault(field, header) != header:
            raise InputError(f"--column gives {field} twice")
    return columns


@app.command()
def ingest(
    paths: Annotated[list[Path] | None, typer.Argument(help="Export files, or folders of them.")] = None,
    column: Columns = None,
    thesaurus: Annotated[Path | None, typer.Option(help="Keywords to merge or drop, in two columns.")] = None,
    institutions: Annotated[Path | None, typer.Option(help="Aliases and parents of institutions.")] = None,
    authors: Annotated[Path | None, typer.Option(help="Authors to merge or keep apart.")] = None,
    taxonomy: Annotated[Path | None, typer.Option(help="Names and parents of classes.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take out the stored version that each of these files corrects.")
    ] = False,
    restore: Annotated[
        bool, typer.Option("--restore", help="Bring back these files' papers that were removed.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how each file would be read.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put files into the graph. Without files, apply the rules that have changed."""
    with library_with(thesaurus=thesaurus, institutions=institutions, authors=authors, taxonomy=taxonomy) as library:
        summary = library.ingest(
            paths or [], columns=parse_columns(column), dry_run=dry_run, replace=replace, restore=restore
        )
        show(summary, as_json)


@app.command()
def remove(
    files: Annotated[list[str] | None, typer.Argument(help="Ingested files by path, name or id, or a folder.")] = None,
    paper: Annotated[list[str] | None, typer.Option(help="A paper's id, DOI or title. May be repeated.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the files that the graph holds.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would go.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take files or papers out of the graph. What other files gave too stays."""
    with library_with() as library:
        if listing:
            show(library.stored_files(), as_json)
        else:
            show(library.remove(files or [], papers=paper or [], dry_run=dry_run), as_json)
