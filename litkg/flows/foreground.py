"""The flows as commands run them: refusing what would fail before Prefect starts, and without its log lines."""

import logging
import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from litkg import api
from litkg.errors import InputError, StoreError, one_line
from litkg.example import PAPERS
from litkg.flows.runtime.client import may_have_server, run_flow
from litkg.ingest.reading import file_digest, find_files
from litkg.ingest.staging import printable
from litkg.library import Library
from litkg.runs.attempts import Attempt, Journal, last_attempt, note_failed_start
from litkg.runs.quiet import REASON, is_quiet
from litkg.settings import Settings, settings_file
from litkg.store import NoGraph, open_store
from litkg.store.records import known_digests

if TYPE_CHECKING:
    from litkg.flows.outcome import EnrichSummary

# Loaded while Prefect's server starts.
HEAVY_MODULES = ("litkg.commands.train", "litkg.model.keywords.train", "litkg.report.content")
EXAMPLE_HOME = Path(".litkg-example")
# Reading this much twice costs less than waiting for Prefect to say that it cannot be read.
_TRIAL_BYTES = 1_000_000


def enrich(paths: list[Path], columns: dict[str, str], force: bool, settings: Settings) -> "EnrichSummary":
    paths = [path.absolute() for path in paths]
    for path in paths:
        if printable(path) != str(path):
            raise InputError(f"{printable(path)}: Prefect takes only names in UTF-8; rename it, or give its folder")
    _try_small_files(paths, settings.model_copy(update={"columns": columns or settings.columns}))
    try:
        with open_store(settings):
            pass
    except NoGraph:
        if not paths and not settings.existing:
            raise

    def prepare() -> Callable[[], "EnrichSummary"]:
        from litkg.flows.enrich import enrich

        for module in HEAVY_MODULES:
            import_module(module)
        return partial(enrich, paths, columns, force, settings)

    return run_flow(settings.home, prepare)


def nightly(read_settings: Callable[[], Settings]) -> "EnrichSummary":
    """Run one night. Nobody may be watching, so `litkg status` also learns of a failure before the flow."""

    def prepare() -> Callable[[], "EnrichSummary"]:
        from litkg.flows.nightly import nightly

        if not may_have_server():  # then the night is known not to be quiet, and its own server is still starting
            import_module(HEAVY_MODULES[0])
        return partial(nightly, settings)

    started = datetime.now(UTC)
    try:
        settings = read_settings()
        return _quiet_night(settings) or run_flow(settings.home, prepare)
    except BaseException as error:
        note_failed_start(_home_despite_bad_settings(), started, one_line(error))
        raise


def _quiet_night(settings: Settings) -> "EnrichSummary | None":
    """Starting a Prefect server of its own would be most of a night that has nothing to do, so that is found first."""
    from litkg.commands.inbox import nothing_ingested
    from litkg.flows.outcome import EnrichSummary

    last = last_attempt(settings, None)
    if may_have_server() or not last or last.outcome != "succeeded":
        return None
    journal = Journal(settings, Attempt(flow="nightly"))
    with suppress(StoreError), Library(settings) as library, library.store(write=True) as store:
        if is_quiet(store, settings):
            journal.store = store
            journal.note(outcome="succeeded", detail=REASON)
            return EnrichSummary(store=store.name, ingest=nothing_ingested(store, settings), plan=REASON)
    return None


def _home_despite_bad_settings() -> Path:
    if named := os.environ.get("LITKG_HOME"):
        return Path(named).expanduser()
    home = Settings.model_fields["home"].default
    if not (file := settings_file()):
        return Path(home)
    with suppress(OSError):
        for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines():  # another line may be broken
            with suppress(tomllib.TOMLDecodeError):
                home = tomllib.loads(line).get("home", home)
    return file.parent / Path(str(home)).expanduser()


def example_settings(settings: Settings) -> Settings:
    """Invented papers must not mix with real ones: they get their own home, or a named one that holds no others."""
    if "home" not in settings.model_fields_set:
        return settings.model_copy(update={"home": EXAMPLE_HOME.absolute(), "neo4j_uri": None, "existing": None})
    try:
        with open_store(settings) as store:
            if known_digests(store) - {file_digest(PAPERS)}:
                raise InputError(f"the graph holds other papers: run the example with LITKG_HOME={EXAMPLE_HOME}")
    except NoGraph:
        pass
    return settings


def _try_small_files(paths: list[Path], settings: Settings) -> None:
    logging.disable(logging.WARNING)  # the real ingest says it all again
    try:
        small, budget = [], _TRIAL_BYTES
        for path in find_files(paths):
            if (size := path.stat().st_size) <= budget:
                budget -= size
                small.append(path)
        api.ingest(small, dry_run=True, settings=settings)
    finally:
        logging.disable(logging.NOTSET)
