"""The commands enrich, nightly, schedule and status."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, library_with, settings_with, show
from litkg.cli.ingest import Columns, parse_columns
from litkg.errors import InputError

app = typer.Typer()

Inbox = Annotated[Path | None, typer.Option(help="The folder that new exports are put in.")]


@app.command()
def enrich(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders. Without any: what is stored.")] = None,
    column: Columns = None,
    thesaurus: Annotated[Path | None, typer.Option(help="Keywords to merge or drop, in two columns.")] = None,
    institutions: Annotated[Path | None, typer.Option(help="Aliases and parents of institutions.")] = None,
    authors: Annotated[Path | None, typer.Option(help="Authors to merge or keep apart.")] = None,
    taxonomy: Annotated[Path | None, typer.Option(help="Names and parents of classes.")] = None,
    decoder: Annotated[str | None, typer.Option(help="cos-distmult (the default) or distmult.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed and facts give the same model.")] = None,
    language: Annotated[str | None, typer.Option(help="Of reasons and the report: zh, en or auto.")] = None,
    example: Annotated[bool, typer.Option("--example", help="Use the table of invented papers instead.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Publish even if the quality gate would refuse.")] = False,
    min_probability: Annotated[float | None, typer.Option(help="The lowest probability to write.")] = None,
    max_per_paper: Annotated[int | None, typer.Option(help="The most keywords to write for a paper.")] = None,
    as_json: AsJson = False,
) -> None:
    """The main job: ingest, learn, and write the missing keywords into the graph."""
    from litkg.example import PAPERS
    from litkg.flows import foreground

    if example and paths:
        raise InputError("give files or --example, not both")
    settings = settings_with(
        thesaurus=thesaurus,
        institutions=institutions,
        authors=authors,
        taxonomy=taxonomy,
        language=language,
        min_probability=min_probability,
        max_per_paper=max_per_paper,
        model__decoder=decoder,
        model__seed=seed,
    )
    chosen = foreground.example_settings(settings) if example else settings
    summary = foreground.enrich([PAPERS] if example else paths or [], parse_columns(column), force, chosen)
    if example:
        summary.caveat = "The example's papers are invented, so its figures say nothing about real ones."
    if summary.publish:
        summary.next_steps = [
            *([f"export LITKG_HOME={foreground.EXAMPLE_HOME}"] if chosen.home != settings.home else []),
            *(f"litkg search {shlex.quote(gain.keyword)}" for gain in summary.topic_gains[:1]),
            "litkg predict --out predictions.xlsx",
            "litkg query --list",
        ]
    show(summary, as_json)


@app.command()
def nightly(inbox: Inbox = None, as_json: AsJson = False) -> None:
    """Run one night now: ingest what is new in the inbox, then score or train if the facts have changed."""
    from litkg.flows import foreground

    show(foreground.nightly(lambda: settings_with(inbox=inbox)), as_json)


@app.command()
def schedule(
    inbox: Inbox = None,
    cron: Annotated[str | None, typer.Option(help="When to run. By default '0 2 * * *'.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Asia/Shanghai. By default this machine's.")] = None,
    port: Annotated[int | None, typer.Option(help="Of Prefect's server, on loopback. By default 4200.")] = None,
    with_pages: Annotated[bool, typer.Option("--serve", help="Run `litkg serve` too.")] = False,
) -> None:
    """Run the nightly deployment on this machine, until a signal stops it."""
    from litkg.flows.runtime.scheduling import serve

    serve(settings_with(inbox=inbox, nightly__cron=cron, nightly__timezone=timezone, nightly__port=port), with_pages)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show what the store holds and how the last run ended. Exits with 1, and says why, if anything is wrong."""
    with library_with() as library:
        summary = library.status()
        show(summary, as_json)
        if not summary.healthy:
            raise typer.Exit(1)
