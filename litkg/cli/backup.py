"""The commands backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, library_with, show

app = typer.Typer()


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")], as_json: AsJson = False) -> None:
    """Write the whole library to one file: the graph, records, rules, decisions and the published run."""
    with library_with() as library:
        show(library.backup(file), as_json)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="What `litkg backup` wrote.")], as_json: AsJson = False) -> None:
    """Put a backup into an empty store of either kind."""
    with library_with() as library:
        show(library.restore(file), as_json)
