"""The keywords that make up a topic: one keyword, its synonyms, and the narrower keywords under them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from litkg.store.backend import Execute

K = TypeVar("K", str, int)  # a keyword's id in the graph, or its row in the search index

LEVELS = 4  # links followed downwards, those from a narrower keyword to its synonyms included
SYNONYM_EDGE = "PREDICTED_SYNONYM"
DOWNWARD_EDGES = ("PREDICTED_BROADER", "BROADER", SYNONYM_EDGE)


@dataclass(frozen=True)
class Topic(Generic[K]):
    synonyms: set[K]  # with the keywords that were asked for
    narrower: set[K]


def expand(
    keywords: set[K], beside: Callable[[set[K]], Iterable[K]], below: Callable[[set[K]], Iterable[K]]
) -> Topic[K]:
    """The topic of some keywords of one meaning.

    `beside` gives the keywords that share a synonym link with some others, in either direction. `below` gives those
    that point to them with any of `DOWNWARD_EDGES`.
    """
    synonyms = set(keywords)
    if nearest := set(beside(synonyms)) - synonyms:
        synonyms |= nearest | set(beside(nearest))  # synonyms form a star, so two steps reach them all
    found, frontier = set(synonyms), synonyms
    for _ in range(LEVELS):
        if not (frontier := set(below(frontier)) - found):
            break
        found |= frontier
    return Topic(synonyms, found - synonyms)


def stored_topic(run: Execute, keyword: str, min_score: float) -> Topic[str]:
    """The topic of a keyword, by the graph's accepted links and its predicted ones from `min_score` up."""

    def step(pattern: str, ids: set[str]) -> list[str]:
        cypher = (
            f"MATCH (k:Keyword){pattern}(other) WHERE k.id IN $ids WITH other, e.score AS score "
            "WHERE (score IS NULL OR score >= $min_score) AND other.id STARTS WITH 'lkk_' RETURN other.id"
        )
        return [row[0] for row in run(cypher, {"ids": sorted(ids), "min_score": min_score})[1]]

    beside, below = f"-[e:{SYNONYM_EDGE}]-", f"<-[e:{'|'.join(DOWNWARD_EDGES)}]-"
    return expand({keyword}, partial(step, beside), partial(step, below))
