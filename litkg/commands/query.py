"""Asking the graph: a user's own Cypher, or a named query."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from pydantic import PrivateAttr

from litkg.commands.outputs import output
from litkg.errors import InputError, StoreError
from litkg.queries import lookup
from litkg.queries.catalogue import NAMES, NamedQuery, named_query
from litkg.queries.guard import WRITE_HINT, check_read_only
from litkg.queries.parameters import EVERY_ROW, checked, cypher_parameters
from litkg.queries.values import cypher_literal, plain
from litkg.settings import Settings
from litkg.store import NoGraph, Store
from litkg.store.backend import Result, Verbatim
from litkg.summary import Summary
from litkg.text.table import cell_text, text_table

if TYPE_CHECKING:
    from litkg.library import Library

log = logging.getLogger(__name__)


class QueryResult(Summary):
    """The rows of a query, each a dict by column name."""

    columns: list[str]
    rows: list[dict[str, Any]]
    # Not the library itself: a result outlives it, and may be pickled.
    _origin: "tuple[type[Library], Settings]" = PrivateAttr()

    @classmethod
    def of(cls, library: "Library", store: Store, columns: list[str], rows: list[dict[str, Any]]) -> Self:
        result = cls.model_construct(store=store.name, columns=columns, rows=rows)
        result._origin = type(library), library.settings
        return cast(Self, result)

    def lines(self) -> list[str]:
        return text_table(self.columns, [list(row.values()) for row in self.rows])

    def save(self, path: Path | str) -> None:
        """Write the rows as CSV or xlsx. A file that was ingested, or that holds someone's work, is not replaced."""
        import pandas as pd

        from litkg.sheets import write_sheet

        cells = [[cell_text(v) if isinstance(v, list | dict) else v for v in row.values()] for row in self.rows]
        library_type, settings = self._origin
        with library_type(settings) as library, output(library, Path(path), self.columns):
            write_sheet(pd.DataFrame(cells, columns=self.columns, dtype=object).convert_dtypes(), Path(path))


def is_name(text: str) -> bool:
    """Whether this is meant as the name of a query, rather than as Cypher."""
    return bool(re.fullmatch(r"[a-z_-]+", text))


def query(
    library: "Library",
    text: str,
    params: Mapping[str, Any] | None = None,
    *,
    write: bool = False,
    all_rows: bool = False,
) -> QueryResult:
    """Run one Cypher statement or a named query. `all_rows` lifts a named query's default limit."""
    given = dict(params or {})
    if is_name(text):
        return _run_named(library, text, given, all_rows)
    if not text.strip():
        raise InputError("the query is empty")
    if not write:
        check_read_only(text)
    try:
        try:
            with library.store(write=write) as store:
                return _result(library, store, store.query(text, given, write=write))
        except NoGraph:
            if not library.settings.neo4j_uri:
                raise
        # Someone else's database, in which there is no lease to take.
        store = library.database()
        answer = (
            store.backend.write(lambda tx: tx.run(Verbatim(text), given), "") if write else store.query(text, given)
        )
        return _result(library, store, answer)
    except StoreError as error:
        if not write and re.search("read access mode|read-only transaction", str(error)):
            raise InputError(f"litkg query is read-only: {WRITE_HINT}") from error
        raise


def query_text(library: "Library", name: str, params: Mapping[str, Any] | None = None) -> str:
    """A named query's Cypher, after the `:param` line that sets its parameters in Neo4j Browser or cypher-shell."""
    _check_name(name)
    if library.settings.existing:
        raise InputError("the named queries are written for litkg's own labels: docs/existing.md has Cypher for yours")
    with library.store() as store:
        named = named_query(name, store.kind)
        values = _bind(store, named, dict(params or {}))
    return f":param {cypher_literal(values)};\n{store.backend.spelt(named.cypher).rstrip()};"


def _run_named(library: "Library", name: str, given: dict[str, Any], all_rows: bool) -> QueryResult:
    _check_name(name)
    with library.store() as graph:
        store = graph.for_named_queries()
        named = named_query(name, store.kind)
        if all_rows and "limit" in named.defaults:
            given.setdefault("limit", EVERY_ROW)
        parameters = _bind(store, named, given)
        result = _result(library, store, store.fetch(named.cypher, parameters))
    if "limit" not in given and len(result.rows) == parameters.get("limit"):
        log.info("These are the first %d rows: --param limit=N gives more, and --out all", len(result.rows))
    return result


def _result(library: "Library", store: Store, answer: Result) -> QueryResult:
    columns, rows = answer
    if len(set(columns)) < len(columns):
        raise InputError("two columns of the result have one name: give one another with AS")
    return QueryResult.of(library, store, columns, [dict(zip(columns, map(plain, row), strict=True)) for row in rows])


def _check_name(name: str) -> None:
    if name not in NAMES:
        nearest = lookup.nearest_names(name, NAMES)
        guess = f"did you mean {nearest[0]}? " if nearest else ""
        raise InputError(f"no query is called {name!r}: {guess}`litkg query --list` names them all")


def _bind(store: Store, named: NamedQuery, given: dict[str, Any]) -> dict[str, Any]:
    """The parameters of the Cypher: checked options, and the id of the node that the user named."""
    accepted = [named.subject, *named.defaults]
    if unknown := [name for name in given if name not in accepted]:
        raise InputError(f"{named.name} has no parameter {unknown[0]!r}; it takes {', '.join(accepted)}")
    text = str(given.get(named.subject) or "").strip()
    if not text:
        raise InputError(f"{named.name} needs --param {named.subject}=...")
    options = {name: checked(name, given[name]) for name in named.defaults if name in given}
    if "min_probability" in options:
        _note_threshold(store, options["min_probability"])
    subject = text if named.subject == "text" else _find(store, named.subject, text)
    return cypher_parameters(store.fetch, named, {named.subject: subject, **options})


def _note_threshold(store: Store, wanted: float) -> None:
    from litkg.runs.history import read_history

    published = read_history(store).current
    if published and wanted < published.min_probability:
        log.warning(
            "No keyword or class with a probability under %g is stored, since the run was published with that "
            "threshold. `litkg publish --min-probability %g` stores them",
            published.min_probability,
            wanted,
        )


def _find(store: Store, subject: str, text: str) -> str:
    if subject == "institution":
        from litkg.ingest.cleaning.affiliations import institution_key

        aliases = (store.state("rules") or {}).get("aliases", {})
        return lookup.find_institution(store, aliases.get(institution_key(text), text), institution_key)
    return {"keyword": lookup.find_keyword, "paper": lookup.find_paper, "class": lookup.find_class}[subject](
        store, text
    )
