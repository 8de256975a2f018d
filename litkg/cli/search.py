"""The command search."""

import json
from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import library_with

app = typer.Typer()


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A keyword, or any words.")],
    limit: Annotated[int | None, typer.Option(min=1, help="How many papers: 20, or with --out 200.")] = None,
    years: Annotated[str | None, typer.Option(help="2020, 2018-2022, 2018- or -2022.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the hits to this .csv or .xlsx file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the hits as a JSON list of objects.")] = False,
) -> None:
    """Find the papers on a topic, best first, also those that never use its words."""
    with library_with() as library:
        result = library.search(" ".join(text), limit=limit or (200 if out else 20), years=years)
    if out:
        result.save(out)
    if as_json:
        typer.echo(json.dumps(result.rows, ensure_ascii=False))
    elif not out:
        typer.echo("\n".join(result.lines()))
    typer.echo(f"{result.headline()}{f' Written to {out}.' if out else ''} Store: {result.store}", err=True)
