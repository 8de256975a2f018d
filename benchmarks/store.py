"""Writing a corpus to Neo4j and reading it back: litkg's store against the plain way of doing each.

    python -m benchmarks.store DATA_FOLDER [--corpus en_social] [--rounds 1]

Both writers get the same nodes and edges, bookkeeping included, and a new server with the same indexes. Each way
then empties its server and does both again, now that Java has compiled the server's code.
"""

import argparse
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from benchmarks.process import seconds
from litkg import api
from litkg.facts import COLUMNS
from litkg.ingest.sync.batching import SIZES
from litkg.ingest.sync.changes import Changes
from litkg.settings import Settings
from litkg.store import open_store
from litkg.store.facts import read_facts
from litkg.store.schema import STANDARD
from tests.neo4j_server import Neo4jServer

BATCH = 5_000
STEPS = ["write, new server", "read, new server", "write, warm server", "read, warm server"]
FACT_NODES = {
    "Paper": "n.title, n.abstract, n.year, n.venue",
    "Keyword": "n.name",
    "Institution": "n.name, n.region, n.kind",
    "Concept": "n.code, n.name",
}
FACT_EDGES = [kind for kind in STANDARD.edges if kind.lower() in COLUMNS]


def record_ingest(corpus, home):
    """The transactions that ingest writes, so that reading the file and matching its records are not timed."""
    with (
        patch.dict(SIZES, embedded=SIZES["neo4j"]),
        patch.object(Changes, "write", autospec=True, side_effect=Changes.write) as write,
    ):
        api.ingest(corpus, settings=Settings(home=home, neo4j_uri=None))
    return [call.args[0] for call in write.call_args_list]


def final_graph(transactions):
    nodes, edges = defaultdict(dict), defaultdict(dict)
    for changes in transactions:
        for label, rows in (*changes.new_nodes.items(), *changes.updates.items()):
            for row in rows:
                nodes[label].setdefault(row["id"], {}).update(row)
        for kind, rows in changes.old_edges.items():
            for row in rows:
                edges[kind].pop((row["start"], row["end"]), None)
        for kind, rows in changes.new_edges.items():
            edges[kind] |= {(row["start"], row["end"]): row for row in rows}
        for label, ids in changes.unclaimed.items():  # authors who were merged into others
            for node in ids:
                nodes[label].pop(node, None)
    return [{kind: list(rows.values()) for kind, rows in tables.items()} for tables in (nodes, edges)]


def write_plainly(session, nodes, edges):
    jobs = [(f"MERGE (n:{label} {{id: row.id}}) SET n += row", rows) for label, rows in nodes.items()]
    for kind, rows in edges.items():
        edge = STANDARD.edges[kind]
        match = f"MATCH (a:{edge.start} {{id: row.start}}) MATCH (b:{edge.end} {{id: row.end}})"
        values = "".join(f" SET e.{name} = row.{name}" for name in edge.properties)
        jobs.append((f"{match} MERGE (a)-[e:{kind}]->(b){values}", rows))
    for cypher, rows in jobs:
        for start in range(0, len(rows), BATCH):
            session.execute_write(run_batch, f"UNWIND $rows AS row {cypher}", rows[start : start + BATCH])


def run_batch(tx, cypher, rows):
    tx.run(cypher, rows=rows).consume()


def read_plainly(session):
    for label, values in FACT_NODES.items():
        session.run(f"MATCH (n:{label}) RETURN n.id, {values}").to_df()
    for kind in FACT_EDGES:
        values = "".join(f", e.{name}" for name in STANDARD.edges[kind].properties)
        session.run(f"MATCH (a)-[e:{kind}]->(b) RETURN a.id, b.id{values}").to_df()


def empty(session):
    """Of all but litkg's state and its lease."""
    session.run("MATCH ()-[e]->() CALL (e) { DELETE e } IN TRANSACTIONS OF 10000 ROWS").consume()
    session.run("MATCH (n:!LitkgState&!LitkgLease) CALL (n) { DELETE n } IN TRANSACTIONS OF 10000 ROWS").consume()


def settings_for(server, home):
    login = {"neo4j_username": "neo4j", "neo4j_password": server.password}
    return Settings(home=home, neo4j_uri=server.uri, neo4j_database=None, **login)


def measure(way, transactions, graph):
    """The seconds of each of STEPS, and the counts that resulted."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Neo4jServer(Path(folder, "neo4j"), small=False) as server,
        open_store(settings_for(server, Path(folder, "home")), write=True, create=True) as store,
        server.driver() as driver,
        driver.session() as session,
    ):
        if way == "litkg":
            works = [lambda: [store.write(changes.write) for changes in transactions], lambda: read_facts(store)]
        else:
            works = [lambda: write_plainly(session, *graph), lambda: read_plainly(session)]
        new = list(map(seconds, works))
        empty(session)
        return *new, *map(seconds, works), store.counts()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        transactions = record_ingest(arguments.data / "corpora" / f"{arguments.corpus}.csv.xz", Path(home))
    graph = final_graph(transactions)
    nodes, edges = (sum(map(len, tables.values())) for tables in graph)
    print(f"{arguments.corpus}: {nodes:,} nodes and {edges:,} edges; median of {arguments.rounds}")
    rounds = [[measure(way, transactions, graph) for way in ("plain", "litkg")] for _ in range(arguments.rounds)]
    if any(plain[-1] != ours[-1] for plain, ours in rounds):
        raise SystemExit(f"the two ways wrote different graphs: {rounds}")
    for place, name in enumerate(STEPS):
        plain, ours = (statistics.median(pair[way][place] for pair in rounds) for way in (0, 1))
        print(f"{name:<19} plain {plain:6.1f} s   litkg {ours:6.1f} s   {plain / ours:.1f}x")


if __name__ == "__main__":
    main()
