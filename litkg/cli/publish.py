"""The commands publish, runs, rollback and review."""

from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, library_with, show
from litkg.errors import InputError

app = typer.Typer()


@app.command()
def publish(
    run: Annotated[str | None, typer.Argument(help="A run's id. By default the newest.")] = None,
    none: Annotated[bool, typer.Option("--none", help="Take all predicted edges out.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Publish a run that the quality gate refuses.")] = False,
    min_probability: Annotated[float | None, typer.Option(help="The lowest probability to write.")] = None,
    max_per_paper: Annotated[int | None, typer.Option(help="The most keywords to write for a paper.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make the graph's predicted edges those of a run."""
    if none and run:
        raise InputError("give a run or --none, not both")
    with library_with(min_probability=min_probability, max_per_paper=max_per_paper) as library:
        show(library.unpublish() if none else library.publish(run, force=force), as_json)


@app.command()
def runs(as_json: AsJson = False) -> None:
    """List the runs, and say which is published."""
    with library_with() as library:
        show(library.runs(), as_json)


@app.command()
def rollback(as_json: AsJson = False) -> None:
    """Go back to the predictions before the last publish."""
    with library_with() as library:
        show(library.rollback(), as_json)


@app.command()
def review(
    file: Annotated[Path, typer.Argument(help="A sheet from `litkg predict`, as CSV or Excel.")],
    as_json: AsJson = False,
) -> None:
    """Take back a predictions sheet of any kind whose `decision` column says accept or reject."""
    with library_with() as library:
        show(library.review(file), as_json)
