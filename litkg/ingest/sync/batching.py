"""How much goes into one transaction."""

from collections.abc import Callable, Iterable, Iterator

from litkg.ingest.sync.entries import Entry
from litkg.store import Store
from litkg.store.backend import T

# Records or papers. Neo4j holds a transaction in its heap, which may be 512 MB, at about 40 kB a paper.
SIZES = {"neo4j": 2_500, "embedded": 20_000}
GROWING_FROM, _MOST_GROWTH = 80_000, 6  # papers in the graph, and a factor that bounds the memory
# A longer record, such as one with its cited references or with very many authors, counts as several.
RECORD_CHARACTERS, RECORD_NAMES, _LEDGER_CHARACTERS = 2_000, 12, 2_000


def record_weight(entry: Entry) -> float:
    names = len(entry.fields.authors) + len(entry.fields.affiliations)
    return max(1, len(entry.raw_json) / RECORD_CHARACTERS, names / RECORD_NAMES)


def paper_weights(store: Store) -> Callable[[str], float]:
    """The weight of each stored paper, by its id. Only one with very many links weighs more than 1."""
    heavy = store.read(
        "MATCH (n:LitkgLedger) WHERE size(n.links) > $usual RETURN n.id AS id, size(n.links) AS size",
        {"usual": _LEDGER_CHARACTERS},
    )
    weights = {row["id"]: row["size"] / _LEDGER_CHARACTERS for row in heavy}
    return lambda paper: float(weights.get(paper, 1))


def growth(store: Store) -> float:
    """The embedded store goes over whole tables for each transaction, so only growing ones keep a job linear."""
    if store.kind != "embedded":
        return 1
    papers: int = store.read("MATCH (p:Paper) RETURN count(*) AS papers")[0]["papers"]
    return min(max(papers / GROWING_FROM, 1), _MOST_GROWTH)


def transactions(store: Store, items: Iterable[T], weight: Callable[[T], float] = lambda _: 1) -> Iterator[list[T]]:
    """Batches that each suit the graph as the one before has left it."""
    rest = iter(items)
    while batch := next(batches(rest, SIZES[store.kind] * growth(store), weight), None):
        yield batch


def batches(items: Iterable[T], size: float, weight: Callable[[T], float] = lambda _: 1) -> Iterator[list[T]]:
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        if (total := total + weight(item)) >= size:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
