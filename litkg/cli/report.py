"""The command report."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from litkg.cli.common import AsJson, library_with, show

app = typer.Typer()


@app.command()
def report(
    run: Annotated[str | None, typer.Argument(help="A run's id; by default the newest.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write here instead of into the run's folder.")] = None,
    language: Annotated[Literal["zh", "en"] | None, typer.Option(help="By default, that of the run.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's HTML report, which opens offline."""
    with library_with() as library:
        show(library.report(run, out=out, language=language), as_json)
