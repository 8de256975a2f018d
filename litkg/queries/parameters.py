"""From the values that a user gives a named query to the parameters of its Cypher."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from litkg.errors import InputError
from litkg.export.subset import Subset
from litkg.queries.catalogue import DEFAULTS, NamedQuery
from litkg.queries.title_search import search_parameters
from litkg.queries.topic import Topic, stored_topic
from litkg.store.backend import Execute

EVERY_ROW = 2**31 - 1
NO_YEAR = -1  # stands for a paper's missing year, which no range that a user gives includes
_NO_SCORE_IS_ENOUGH = 2.0

_COUNT = TypeAdapter(Annotated[int, Field(ge=1, le=EVERY_ROW)])
_TYPES: dict[str, TypeAdapter[Any]] = {
    "min_probability": TypeAdapter(Annotated[float, Field(ge=0, le=1)]),
    "limit": _COUNT,
    "max_papers": _COUNT,
    "exact": TypeAdapter(bool),
    "years": TypeAdapter(str | int | None),
}


def checked(name: str, value: Any) -> Any:
    """An option's value as its type, also when it was given as text."""
    try:
        return _TYPES[name].validate_python(value)
    except ValidationError as error:
        raise InputError(f"{name}={value}: {error.errors()[0]['msg']}") from None


def year_range(years: str | int | None) -> tuple[int, int]:
    """The first and the last year of a range such as "2018-2022". Without one, a range that holds every paper."""
    return Subset(years=str(years)).year_range() if years else (NO_YEAR, EVERY_ROW)


def cypher_parameters(run: Execute, query: NamedQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` holds the subject's id, or a search's text, and any checked options. A topic is looked up with `run`."""
    values = DEFAULTS | dict(given)
    if query.subject == "text":
        values |= search_parameters(values["text"])
    values["first_year"], values["last_year"] = year_range(values.get("years"))
    # A score can be 1, but a threshold of 1 asks for the facts alone.
    use_scores = not values.get("exact") and values["min_probability"] < 1
    values["min_score"] = values["min_probability"] if use_scores else _NO_SCORE_IS_ENOUGH
    if query.subject == "keyword":
        keyword = values["keyword"]
        topic = Topic({keyword}, set()) if values["exact"] else stored_topic(run, keyword, values["min_score"])
        values |= {"synonyms": sorted(topic.synonyms), "keywords": sorted(topic.synonyms | topic.narrower)}
    return {name: value for name, value in values.items() if query.takes(name)}
