"""Tells in a second or two that a night has nothing to do, because nothing has changed since the last run ended."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import orjson

from litkg.errors import InputError
from litkg.files import replacing
from litkg.ingest.reading import file_digest, find_files
from litkg.runs.attempts import LAST_ATTEMPT
from litkg.runs.folder import run_ids
from litkg.runs.journal import pending
from litkg.settings import Settings
from litkg.store import Store

REASON = "Nothing to do: nothing has changed since the last run"


def note_settled(store: Store, settings: Settings) -> None:
    """After a run that left nothing to do, with `store.note_seen()` called before it read the facts."""
    with suppress(InputError), replacing(_path(settings)) as draft:
        draft.write_text(_mark(store, settings))


def is_quiet(store: Store, settings: Settings) -> bool:
    """When in doubt it says no, and the night then looks for itself. The cheap tests come first."""
    with suppress(InputError, OSError):
        return (
            not _has_new_files(store, settings)
            and not pending(store)
            and _path(settings).read_text() == _mark(store, settings)
            and not store.changed_by_others()
        )
    return False


def _path(settings: Settings) -> Path:
    return settings.home / "settled"


def _has_new_files(store: Store, settings: Settings) -> bool:
    if settings.existing:
        return False
    sources = store.nodes("LitkgSource", properties=["digest", "state"])
    done = {source["digest"] for source in sources if source["state"] in ("stored", "removed")}
    return not settings.inbox.is_dir() or not done.issuperset(map(file_digest, find_files([settings.inbox])))


def _mark(store: Store, settings: Settings) -> str:
    """The graph's states include its revision, rules and history."""
    rule_files = (settings.thesaurus, settings.institutions, settings.authors, settings.taxonomy)
    parts = [
        version("litkg"),
        settings.model_dump(mode="json", exclude={"nightly", "serve"}),
        [file_digest(path) for path in rule_files if path],
        run_ids(settings),
        (settings.home / "search" / "current.json").is_file(),
        {row["id"]: row["json"] for row in store.nodes("LitkgState") if row["id"] != store.state_id(LAST_ATTEMPT)},
        store.prediction_totals(),
    ]
    return hashlib.blake2b(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS), digest_size=16).hexdigest()
