"""How long the named queries take, and how that changes with the number of predicted edges."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from litkg.errors import InputError
from litkg.model.options import BUILT_IN_DECODERS, ModelOptions
from litkg.queries.catalogue import NAMES, named_query
from litkg.queries.rehearsal import rehearse
from litkg.queries.timing import Ask, Subjects, percentile, sample_subjects, time_calls, time_query
from litkg.store import Store
from litkg.store.backend import Row
from litkg.summary import Summary
from litkg.text.table import text_table

if TYPE_CHECKING:
    from litkg.library import Library

log = logging.getLogger(__name__)

SWEEP_SIZES = (0, 50, 100, 200, 1_000, 10_000, 100_000)
# Neo4j's full-text search slows with the size of the open transaction, which would pass for an effect of the edges.
_SWEPT_NAMES = [name for name in NAMES if name != "search"]
_QUICK_NAMES, _QUICK_SAMPLES = ("keyword-papers", "paper-keywords", "keyword-trend", "topic-authors"), 10


class Times(BaseModel):
    """Milliseconds from sending a query to holding its rows."""

    samples: int
    mean: float
    p50: float
    p95: float
    p99: float
    slowest: float

    @classmethod
    def of(cls, times: Sequence[float]) -> "Times":
        p50, p95, p99, slowest = (percentile(times, percent) for percent in (50, 95, 99, 100))
        mean = round(sum(times) / len(times), 2)
        return Times(samples=len(times), mean=mean, p50=p50, p95=p95, p99=p99, slowest=slowest)

    def cells(self) -> list[float]:
        return [self.p50, self.p95, self.p99, self.slowest]


class LatencySummary(Summary, Times):
    """The times are over all queries together."""

    predicted_edges: int
    empty_query: Times
    queries: dict[str, Times]

    def lines(self) -> list[str]:
        rows = {**self.queries, "all of these": self, "an empty query": self.empty_query}
        table = [[name, times.samples, *times.cells()] for name, times in rows.items()]
        header = ["query", "samples", "p50 ms", "p95 ms", "p99 ms", "slowest"]
        return [*text_table(header, table, decimals=2), f"Predicted keyword edges: {self.predicted_edges:,}"]


class SweepRow(Times):
    decoder: str
    predicted_edges: int


class SweepSummary(Summary):
    rows: list[SweepRow]

    def lines(self) -> list[str]:
        table = [[row.decoder, row.predicted_edges, row.mean, *row.cells()] for row in self.rows]
        header = ["decoder", "predicted edges", "mean ms", "p50 ms", "p95 ms", "p99 ms", "slowest"]
        return [*text_table(header, table, decimals=2), "Over all named queries but search. The graph was not changed."]


def latency(library: "Library", *, quick: bool = False, samples: int = 100) -> LatencySummary:
    """Time each named query, warm, on `samples` subjects. `quick` times four on ten subjects that are no hubs."""
    names, samples = (_QUICK_NAMES, _QUICK_SAMPLES) if quick else (NAMES, samples)
    with library.store() as graph:
        store = graph.for_named_queries()
        subjects = _subjects(store, names, samples, with_hubs=not quick)
        times = _time_all(store, store.fetch, names, subjects, warm_up=2 if quick else _warm_up(store, samples))
        return LatencySummary(
            store=store.name,
            predicted_edges=store.read("MATCH ()-[e:PREDICTED_KEYWORD]->() RETURN count(e) AS n")[0]["n"],
            empty_query=Times.of(time_calls(store.fetch, "RETURN 1", [{}] * samples, samples)),
            queries={name: Times.of(each) for name, each in times.items()},
            **_overall(times).model_dump(),
        )


def latency_sweep(library: "Library", *, sizes: Sequence[int] = SWEEP_SIZES, samples: int = 30) -> SweepSummary:
    """Train the graph model with each decoder, and time the queries with more and more of its surest edges.

    The models are thrown away, and no user of the graph sees the edges.
    """
    settings = library.settings
    if settings.existing:
        raise InputError("the sweep needs a graph that litkg made from files")
    summary_rows: list[SweepRow] = []
    # On Neo4j the trial locks the nodes that it links, so no other run should be writing.
    with library.store(write=bool(settings.neo4j_uri)) as store:
        subjects = _subjects(store, _SWEPT_NAMES, samples)
        for decoder in BUILT_IN_DECODERS:
            options = settings.model.model_copy(update={"decoder": decoder, "ranker": False})
            summary_rows += _sweep(store, decoder, surest_edges(store, options, max(sizes)), sizes, subjects)
    return SweepSummary(store=store.name, rows=summary_rows)


def _sweep(store: Store, decoder: str, edges: list[Row], sizes: Sequence[int], subjects: Subjects) -> list[SweepRow]:
    rows: list[SweepRow] = []

    def measure(size: int, ask: Ask) -> None:
        log.info("Timing %s with %s predicted edges", decoder, f"{size:,}")
        # The first size gets ten rounds, or a Neo4j that is still warming up would flatter the later ones.
        warm_up = _warm_up(store, len(subjects["paper"]) * (1 if rows else 10))
        times = _time_all(store, ask, _SWEPT_NAMES, subjects, warm_up)
        rows.append(SweepRow(decoder=decoder, predicted_edges=size, **_overall(times).model_dump()))

    rehearse(store, edges, sorted({min(size, len(edges)) for size in sizes}), measure)
    return rows


def surest_edges(store: Store, options: ModelOptions, count: int) -> list[Row]:
    """The most probable edges to stored keywords by a new model, of which nothing is kept."""

    from litkg.export.corpus import corpus_of
    from litkg.model.keywords.train import train_keyword_model
    from litkg.store.facts import read_facts

    corpus = corpus_of(read_facts(store, options.learn_index_terms))
    model = train_keyword_model(corpus, options).model
    assert model
    top = 10 + 2 * count // len(corpus)
    rows = model.predict(corpus, top, 0, "en").query("known")
    best = rows.nlargest(count, "probability")[["paper_id", "keyword_id", "probability", "why"]].to_numpy().tolist()
    return [{"start": a, "end": b, "probability": p, "run": "trial", "why": why} for a, b, p, why in best]


def _subjects(store: Store, names: Sequence[str], samples: int, with_hubs: bool = True) -> Subjects:
    if samples < 1:
        raise InputError("the number of samples must be at least 1")
    subjects = sample_subjects(store, samples, {named_query(name, store.kind).subject for name in names}, with_hubs)
    if not subjects["paper"]:
        raise InputError("the graph has no papers to ask about")
    return subjects


def _warm_up(store: Store, calls: int) -> int:
    """Neo4j's code gets faster as Java compiles it. Ladybug only has to plan the query and read its pages."""
    return calls if store.kind == "neo4j" else 2


def _time_all(store: Store, ask: Ask, names: Sequence[str], subjects: Subjects, warm_up: int) -> dict[str, list[float]]:
    times = {name: time_query(ask, named_query(name, store.kind), subjects, warm_up) for name in names}
    return {name: each for name, each in times.items() if each}


def _overall(times: dict[str, list[float]]) -> Times:
    return Times.of([time for each in times.values() for time in each])
