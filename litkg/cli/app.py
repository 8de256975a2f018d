"""The `litkg` command."""

import gc
import logging
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from litkg.cli import attach, backup, enrich, export, ingest, predict, publish, query, report, search, serve, train
from litkg.errors import LitkgError, one_line


class _OneLineErrors(TyperGroup):
    """Typer itself ends quietly on Ctrl-C (status 130) and on a closed pipe."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (LitkgError, OSError, MemoryError) as error:
            typer.echo(f"error: {one_line(error)}", err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_OneLineErrors,
    help="Load paper exports into a graph, learn the links that are missing, and find the papers on a topic.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (enrich, search, serve, ingest, export, train, predict, publish, query, report, backup, attach):
    app.add_typer(group.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"litkg {version('litkg')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    # Ingest makes millions of small objects and no cycles. By default a third of its time goes to seeking them.
    gc.set_threshold(1_000_000)
    progress = logging.getLogger("litkg")
    progress.addHandler(logging.StreamHandler(sys.stderr))
    progress.setLevel(logging.INFO)
    progress.propagate = False  # Prefect puts a handler of its own on the root logger
    app(prog_name="litkg")
