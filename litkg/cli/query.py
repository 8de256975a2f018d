"""The commands query and latency."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from litkg.cli.common import AsJson, library_with, show
from litkg.errors import InputError

app = typer.Typer()


@app.command()
def query(
    text: Annotated[str | None, typer.Argument(metavar="NAME|CYPHER", help="A named query, or one statement.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A parameter; may be repeated.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    cypher: Annotated[bool, typer.Option("--cypher", help="Print a named query for Neo4j Browser instead.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Allow a statement that changes something.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write every row to this .csv or .xlsx file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rows as a JSON list of objects.")] = False,
) -> None:
    """Ask the graph, by the name of a query or in Cypher."""
    if listing:
        return _list_queries(as_json)
    if text is None:
        raise InputError("give Cypher or the name of a query; `litkg query --list` names them")
    from litkg.commands.query import is_name

    params = _parameters(param or [], typed=not is_name(text))
    if cypher:
        with library_with() as library:
            return typer.echo(library.query_text(text, params))
    if out:
        from litkg.sheets import check_sheet_path

        check_sheet_path(out)
    with library_with() as library:
        result = library.query(text, params, write=write, all_rows=out is not None)
    if out:
        result.save(out)
    if as_json:
        typer.echo(json.dumps(result.rows, ensure_ascii=False))
    elif not out:
        typer.echo("\n".join(result.lines()))
    count = f"{len(result.rows):,} row{'s' * (len(result.rows) != 1)}"
    typer.echo(f"{count}{f' written to {out}' if out else ''}. Store: {result.store}", err=True)
    return None


def _parameters(pairs: list[str], typed: bool) -> dict[str, Any]:
    """With `typed`, a value that is JSON is read as JSON, so that year=2020 is a number."""
    params: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--param takes NAME=VALUE, not {pair!r}")
        if name.strip() in params:
            raise InputError(f"--param {name.strip()} is given twice")
        try:
            params[name.strip()] = json.loads(value, parse_constant=str) if typed else value
        except (ValueError, RecursionError):
            params[name.strip()] = value
    return params


def _list_queries(as_json: bool) -> None:
    from litkg.queries.catalogue import NAMES, named_query
    from litkg.text.table import text_table

    queries = [named_query(name, "neo4j") for name in NAMES]
    if as_json:
        typer.echo(json.dumps([query.listing() for query in queries], indent=2))
    else:
        lines = text_table(["name", "needs", "gives"], [[q.name, q.subject, q.description] for q in queries])
        typer.echo(
            "\n".join([*lines, "", "Example: litkg query keyword-papers --param keyword=配电网 --param limit=50"])
        )


@app.command()
def latency(
    sweep: Annotated[bool, typer.Option("--sweep", help="Try 0 to 100,000 edges of each decoder, unseen.")] = False,
    samples: Annotated[int | None, typer.Option(min=1, max=100_000, help="Subjects for each query.")] = None,
    as_json: AsJson = False,
) -> None:
    """Time the named queries, with varied parameters."""
    options: dict[str, Any] = {"samples": samples} if samples else {}
    with library_with() as library:
        measure = library.latency_sweep if sweep else library.latency
        show(measure(**options), as_json)
