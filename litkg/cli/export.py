"""The command export."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from litkg.cli.common import AsJson, library_with, show

app = typer.Typer()


@app.command()
def export(
    classes: Annotated[
        list[str] | None, typer.Option("--class", help="A class's code or name, with all under it. May be repeated.")
    ] = None,
    institution: Annotated[
        list[str] | None, typer.Option(help="An institution's name, with its parts. May be repeated.")
    ] = None,
    years: Annotated[str | None, typer.Option(help="2020, 2018-2022, 2018- or -2022.")] = None,
    kind: Annotated[Literal["dgl", "graphml"], typer.Option("--format", help="GraphML is for Gephi.")] = "dgl",
    out: Annotated[
        Path | None, typer.Option(help="A folder for DGL, by default the home's; a file for GraphML.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the graph, or a subset, for DGL or Gephi."""
    from litkg.export.subset import Subset

    subset = Subset(classes=tuple(classes or ()), institutions=tuple(institution or ()), years=years)
    with library_with() as library:
        if kind == "dgl":
            show(library.export(subset, out), as_json)
        else:
            show(library.export_graphml(out or Path("graph.graphml"), subset=subset), as_json)
