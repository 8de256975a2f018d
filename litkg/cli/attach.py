"""The commands attach and detach."""

from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, library_with, show

app = typer.Typer()


@app.command()
def attach(as_json: AsJson = False) -> None:
    """Propose the settings for a Neo4j graph that you already have, or check those that you wrote. Changes nothing."""
    with library_with() as library:
        show(library.attach(), as_json)


@app.command()
def detach(
    save: Annotated[Path | None, typer.Option(help="The folder for the decisions; by default one in the home.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take all that litkg added out of your own Neo4j graph, after saving the decisions of reviews."""
    with library_with() as library:
        show(library.detach(save), as_json)
