"""What a release stored still opens, whole. `format-1.tar.xz` was made by `record.py` with litkg 0.1.0."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from litkg import api
from tests.stored.record import public_graph, suggestions


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


def load_into(server, dump):
    server.clear(schema=True)
    for statement in dump["schema"]:
        server.cypher(statement)
    for nodes in dump["nodes"]:
        server.cypher(f"UNWIND $rows AS row CREATE (n:{nodes['label']}) SET n = row", rows=nodes["rows"])
    for edges in dump["edges"]:
        ends = f"MATCH (a:{edges['start']} {{id: row[0]}}) MATCH (b:{edges['end']} {{id: row[1]}})"
        server.cypher(f"UNWIND $rows AS row {ends} CREATE (a)-[e:{edges['type']}]->(b) SET e = row[2]", **edges)


@pytest.fixture
def expected(recorded, settings, request):
    """Puts the recorded graph and home where `settings` point, and gives what the release found in them."""
    store = "neo4j" if settings.neo4j_uri else "embedded"
    shutil.copytree(recorded / store, settings.home)
    if settings.neo4j_uri:
        load_into(request.getfixturevalue("neo4j_server"), json.loads((recorded / "neo4j.json").read_text()))
    return json.loads((recorded / "expected.json").read_text())[store]


def test_all_of_it_opens_suggests_the_same_and_rolls_back(expected, recorded, settings, tmp_path):
    graph = expected["graph"]
    assert all(graph.values())
    assert public_graph(settings) == graph
    status = api.status(settings=settings)
    assert (status.healthy, status.accepted, status.rejected) == (True, 1, 2)
    assert [(run.id, run.state) for run in api.runs(settings=settings).runs] == [
        (expected["runs"][1], "published"),
        (expected["runs"][0], "published before"),
    ]
    assert [Path(file.path).name for file in api.stored_files(settings=settings).files] == ["first.csv", "second.csv"]

    for run, wanted in zip(expected["runs"], expected["suggestions"], strict=True):
        found = suggestions(settings, run)
        assert [(name, why) for name, _, why in found] == [(name, why) for name, _, why in wanted]
        assert [chance for _, chance, _ in found] == pytest.approx([chance for _, chance, _ in wanted], abs=1e-3)
    assert api.report(settings=settings).path.stat().st_size
    assert api.predict(tmp_path / "sheet.csv", settings=settings).rows == len(graph["PREDICTED_KEYWORD"])

    api.rollback(settings=settings)
    assert public_graph(settings) == expected["rolled_back"]

    # The stored records, the removal, the decisions and the thesaurus all count in a later ingest.
    again = api.ingest([recorded / "first.csv", recorded / "second.csv"], settings=settings)
    assert (again.new_papers, again.removed_papers) == (0, 0)
    assert public_graph(settings) == expected["rolled_back"]
    assert api.ingest([recorded / "first.csv"], restore=True, settings=settings).new_papers == 1
    assert expected["removed"] in [row[1] for row in public_graph(settings)["Paper"]]


@pytest.mark.parametrize("settings", ["embedded"], indirect=True)
def test_its_model_scores_new_papers_and_its_snapshot_trains(expected, settings, tmp_path):
    small = settings.model_copy(update={"model": settings.model.model_copy(update={"width": 8, "max_epochs": 1})})
    assert api.train(settings.home / "snapshot", settings=small).papers == len(expected["graph"]["Paper"])
    (tmp_path / "new.csv").write_text("标题,摘要\n含储能的配电网故障定位方法,研究故障定位。\n", encoding="utf-8")
    api.ingest([tmp_path / "new.csv"], settings=settings)
    rescored = api.rescore(expected["runs"][1], settings=settings)
    assert (rescored.scored, rescored.model_run) == (1, expected["runs"][1])
    api.publish(rescored.run, settings=settings)
    predicted = "MATCH (p:Paper {title: '含储能的配电网故障定位方法'})-[:PREDICTED_KEYWORD]->(k) RETURN k.name AS name"
    assert {"name": "故障定位"} in api.query(predicted, settings=settings).rows
