"""Record what a release stores, for `test_formats.py`: `python tests/stored/record.py FOLDER ARCHIVE`.

Run it with that release's checkout on PYTHONPATH. FOLDER is a new folder, whose path the stored data will name.
"""

import json
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

from litkg import api
from litkg.example import PAPERS
from litkg.settings import Settings
from tests.neo4j_server import Neo4jServer

THESAURUS = "label,replace by\n光伏,光伏发电\n在线监测,状态监测\n"
MANUSCRIPT = ("含储能的配电网故障定位方法", "本文采用随机森林研究配电网的故障定位。")
NODES = {
    "Paper": "title abstract year date doi venue type",
    "Keyword": "name aliases",
    "Author": "name",
    "Institution": "name region kind",
    "Concept": "code",
}
EDGES = {
    "PUBLISHED": "",
    "PART_OF": "",
    "WROTE": "",
    "HAS_KEYWORD": "source",
    "INSTANCE_OF": "",
    "SUBCLASS_OF": "",
    "PREDICTED_KEYWORD": "probability run why",
    "PREDICTED_CLASS": "probability run",
    "REJECTED_KEYWORD": "",
}


def public_graph(settings):
    """The documented nodes and edges of format 1, as sorted rows by label and type."""

    def rows(match, ids, names):
        values = ", ".join([ids, *(f"x.{name} AS v_{name}" for name in names.split())])
        found = api.query(f"MATCH {match} RETURN {values}", settings=settings).rows
        return sorted((list(row.values()) for row in found), key=lambda row: row[:2] if "b.id" in ids else row[:1])

    nodes = {label: rows(f"(x:{label})", "x.id", names) for label, names in NODES.items()}
    return nodes | {kind: rows(f"(a)-[x:{kind}]->(b)", "a.id, b.id", names) for kind, names in EDGES.items()}


def suggestions(settings, run):
    found = api.suggest(*MANUSCRIPT, run=run, settings=settings).suggestions
    return [[each.keyword, each.probability, each.why] for each in found]


def fill(folder, settings, trained):
    """Two files, two published runs, three decisions and a removed paper. `trained` gives the runs of another home."""
    runs = []

    def publish():
        if trained:
            run = trained["runs"][len(runs)]
            shutil.copytree(folder / "embedded" / "runs" / run, settings.home / "runs" / run)
        else:
            run = api.train(settings=settings).run
        runs.append(api.publish(run, force=True, settings=settings).run)

    api.ingest([folder / "first.csv"], settings=settings)
    publish()
    api.predict(folder / "sheet.csv", settings=settings)
    sheet = pd.read_csv(folder / "sheet.csv", dtype=str).drop_duplicates("paper_id")[:3]
    sheet.assign(decision=["accept", "reject", "reject"]).to_csv(folder / "decided.csv", index=False)
    api.review(folder / "decided.csv", settings=settings)
    removed = pd.read_csv(folder / "first.csv")["标题"][0]
    api.remove(papers=[removed], settings=settings)
    api.ingest([folder / "second.csv"], settings=settings)
    publish()
    return {"runs": runs, "removed": removed, "graph": public_graph(settings)}


def neo4j_dump(server):
    kinds = ("CONSTRAINTS YIELD", "INDEXES YIELD type, owningConstraint, ")
    wanted = ("", "WHERE type <> 'LOOKUP' AND owningConstraint IS NULL")
    schema = [
        row["createStatement"]
        for kind, where in zip(kinds, wanted, strict=True)
        for row in server.cypher(f"SHOW {kind} createStatement {where} RETURN createStatement")
    ]
    nodes = server.cypher("MATCH (n) RETURN labels(n)[0] AS label, collect(properties(n)) AS rows")
    edges = server.cypher(
        "MATCH (a)-[e]->(b) RETURN type(e) AS type, labels(a)[0] AS start, labels(b)[0] AS end, "
        "collect([a.id, b.id, properties(e)]) AS rows"
    )
    return {"schema": schema, "nodes": nodes, "edges": edges}


def main(folder, archive):
    platform.node = lambda: "server"  # the lease names the machine
    folder.mkdir(parents=True)
    papers = pd.read_csv(PAPERS, dtype=str)
    papers[:360].to_csv(folder / "first.csv", index=False)
    papers[360:400].to_csv(folder / "second.csv", index=False)
    (folder / "thesaurus.csv").write_text(THESAURUS, encoding="utf-8")
    common = {"thesaurus": folder / "thesaurus.csv", "inbox": folder / "inbox", "model": {"width": 8, "max_epochs": 1}}
    expected = {}
    with tempfile.TemporaryDirectory() as scratch, Neo4jServer(scratch) as server:
        access = {"embedded": {}, "neo4j": {"neo4j_uri": server.uri, "neo4j_password": server.password}}
        for store in access:
            settings = Settings(home=folder / store, **common, **access[store])
            expected[store] = found = fill(folder, settings, expected.get("embedded"))
            found["suggestions"] = [suggestions(settings, run) for run in found["runs"]]
            if settings.neo4j_uri:
                (folder / "neo4j.json").write_text(json.dumps(neo4j_dump(server)))
            shutil.copytree(settings.home, Path(scratch, store))
            api.rollback(settings=settings)
            found["rolled_back"] = public_graph(settings)
            shutil.rmtree(settings.home)
            shutil.move(Path(scratch, store), settings.home)
    (folder / "expected.json").write_text(json.dumps(expected))
    with tarfile.open(archive, "w:xz", preset=9) as packed:
        packed.add(folder, ".")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
