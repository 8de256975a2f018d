"""What every command shares: its settings, the --json flag and how a summary is printed."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from litkg.library import Library
    from litkg.settings import Settings
    from litkg.summary import Summary

AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]
Language = Annotated[Literal["zh", "en"] | None, typer.Option(help="The language of the reasons.")]


def settings_with(**flags: Any) -> "Settings":
    """The settings, with the flags that were given on top. `model__seed` is the setting `model.seed`."""
    from litkg.settings import Settings

    given: dict[str, Any] = {}
    for name, value in flags.items():
        section, _, key = name.rpartition("__")
        if value is not None:
            (given.setdefault(section, {}) if section else given)[key] = value
    return Settings(**given)


def library_with(**flags: Any) -> "Library":
    """A library with `settings_with` these flags."""
    from litkg.library import Library

    return Library(settings_with(**flags))


def show(summary: "Summary", as_json: bool) -> None:
    typer.echo(summary.model_dump_json(indent=2) if as_json else summary.text())
