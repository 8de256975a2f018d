"""The commands train and evaluate."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from litkg.cli.common import AsJson, Language, library_with, show

app = typer.Typer()

Snapshot = Annotated[
    Path | None,
    typer.Argument(help="A folder from `export`. By default the last export if it is current, else the whole graph."),
]
Decoder = Annotated[Literal["cos-distmult", "distmult"] | None, typer.Option(help="The graph model's decoder.")]
Seed = Annotated[int | None, typer.Option(help="The same seed and snapshot give the same model.")]
Ranker = Annotated[
    bool | None, typer.Option("--ranker/--no-ranker", help="Without the ranker, the graph model works alone.")
]
Dictionary = Annotated[Path | None, typer.Option(help="Your own terms, one a line, to be found whole in text.")]


@app.command()
def train(
    snapshot: Snapshot = None,
    decoder: Decoder = None,
    seed: Seed = None,
    ranker: Ranker = None,
    dictionary: Dictionary = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Fit a model and score the papers. `publish` then writes the run to the graph."""
    with library_with(
        model__decoder=decoder, model__seed=seed, model__ranker=ranker, dictionary=dictionary, language=language
    ) as library:
        show(library.train(snapshot), as_json)


@app.command()
def evaluate(
    snapshot: Snapshot = None,
    decoder: Decoder = None,
    seed: Seed = None,
    ranker: Ranker = None,
    dictionary: Dictionary = None,
    as_json: AsJson = False,
) -> None:
    """Print held-out figures beside those of simpler systems."""
    with library_with(model__decoder=decoder, model__seed=seed, model__ranker=ranker, dictionary=dictionary) as library:
        show(library.evaluate(snapshot), as_json)
