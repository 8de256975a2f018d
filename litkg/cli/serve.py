"""The command serve."""

from typing import Annotated

import typer

from litkg.cli.common import library_with

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(help="By default 8740. 0 takes a free one.")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. By default 127.0.0.1.")] = None,
    link: Annotated[bool, typer.Option(help="Print a link with the token in it, which signs a browser in.")] = True,
) -> None:
    """Search, explore and review in a browser, and answer other programs over HTTP, until a signal stops it."""
    from litkg.web.app import serve

    with library_with(serve__port=port, serve__host=host) as library:
        serve(library, lambda address, signing_in: typer.echo(f"Serving at {signing_in if link else address}"))
