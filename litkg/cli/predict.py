"""The commands predict and suggest."""

from pathlib import Path
from typing import Annotated

import typer

from litkg.cli.common import AsJson, Language, library_with, show
from litkg.errors import InputError

app = typer.Typer()

Run = Annotated[
    str | None, typer.Option(help="Use this run's model. By default the published one, or else the newest.")
]


@app.command()
def predict(
    out: Annotated[Path, typer.Option(help="A .csv or .xlsx file.")] = Path("predictions.csv"),
    top: Annotated[
        int | None, typer.Option(min=1, help="The most for one paper. By default what is published.")
    ] = None,
    min_probability: Annotated[float | None, typer.Option(min=0, max=1, help="By default what is published.")] = None,
    kind: Annotated[
        str, typer.Option(help="keywords, classes, topics, synonyms, broader, aliases, affiliations or partners.")
    ] = "keywords",
    classes: Annotated[bool, typer.Option("--classes", help="Short for --kind classes.")] = False,
    run: Run = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Write predictions to a sheet for review. The graph is not changed."""
    with library_with(language=language) as library:
        show(
            library.predict(out, kind=kind, run=run, top=top, min_probability=min_probability, classes=classes), as_json
        )


@app.command()
def suggest(
    file: Annotated[Path | None, typer.Argument(help="Manuscripts, in any format that ingest reads.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the file's keywords to this .csv or .xlsx file.")] = None,
    title: Annotated[str | None, typer.Option(help="The title of one paper.")] = None,
    abstract: Annotated[str, typer.Option(help="Its abstract.")] = "",
    keyword: Annotated[list[str] | None, typer.Option(help="A keyword that it has already. May be repeated.")] = None,
    top: Annotated[int, typer.Option(min=1, help="The most keywords to show.")] = 10,
    min_probability: Annotated[float, typer.Option(min=0, max=1, help="The least probability to show.")] = 0.01,
    run: Run = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Suggest keywords for a paper that is not in the graph, or for a file of them."""
    if (title is None) == (file is None) or (file and (abstract or keyword)) or (out and not file):
        raise InputError("give either a file of manuscripts, with --out if you like, or one paper's --title")
    with library_with(language=language) as library:
        if file:
            show(library.suggest_file(file, out, top=top, min_probability=min_probability, run=run), as_json)
        else:
            found = library.suggest(
                title or "", abstract, keyword or [], top=top, min_probability=min_probability, run=run
            )
            show(found, as_json)
