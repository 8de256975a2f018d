"""Enriching other people's graphs on a real Neo4j, and leaving them as they were."""

import multiprocessing
import shutil
import signal
import tomllib

import pandas as pd
import pytest
import rispy
from typer.testing import CliRunner

from litkg import Library, api
from litkg.cli.app import app
from litkg.errors import InputError, StoreError
from litkg.existing import path_cypher
from litkg.flows import foreground
from litkg.flows.enrich import enrich
from litkg.flows.nightly import nightly
from litkg.settings import Settings
from tests.attached.graphs import AUTHORSHIPS, CHINESE, COUNT, PROPERTIES, build, dump, paper_rows
from tests.flows.helpers import quick, write_papers
from tests.flows.victim import killed_night
from tests.web.serving import eventually, served

SHAPES = {
    "chinese": (CHINESE, {"keyword", "institution", "class"}, "关键 字"),
    "authorships": (AUTHORSHIPS, {"keyword", "author", "citation"}, "Keyword"),
    "properties": (PROPERTIES, {"keyword", "author"}, "LitkgKeyword"),
}


@pytest.fixture
def server(neo4j_settings, neo4j_server):
    yield neo4j_server
    neo4j_server.clear(schema=True)


def attached(settings, **changes):
    """With the section that `litkg attach` prints."""
    existing = tomllib.loads(api.attach(settings=settings).text())["existing"] | changes
    return Settings(**dict(quick(settings)) | {"existing": existing})


def count(server, pattern):
    return server.cypher(f"MATCH {pattern} RETURN count(*) AS n")[0]["n"]


def predicted(server):
    rows = server.cypher("MATCH (a)-[e]->(b) WHERE e.litkg RETURN properties(a), type(e), e.why, properties(b)")
    return sorted(repr([sorted(v.items()) if isinstance(v, dict) else v for v in row.values()]) for row in rows)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_graph_is_enriched_queried_reviewed_and_left_as_it_was(shape, server, neo4j_settings, prefect, tmp_path):
    statements, parts, keyword_label = SHAPES[shape]
    build(server, statements)
    before, settings = dump(server), attached(neo4j_settings)
    assert set(settings.existing.model_dump(by_alias=True, exclude_defaults=True)) == {"paper", *parts}
    assert dump(server) == before

    summary = foreground.enrich([], {}, True, settings)  # as the command does
    papers = f"(:`{settings.existing.paper.label}`)"
    assert count(server, papers) == COUNT and all(
        set(old) <= set(new) for old, new in zip(before, dump(server), strict=True)
    )
    assert count(server, f"{papers}-[:PREDICTED_KEYWORD {{litkg: true}}]->()") == summary.publish.keyword_edges > 100
    assert count(server, f"{papers}-[:PREDICTED_TOPIC]->(:`{keyword_label}`)") > 100
    added = server.cypher(
        "MATCH (n) WHERE none(label IN labels(n) WHERE label STARTS WITH 'Litkg') RETURN count(n) AS n"
    )
    assert added == [{"n": len(before[0])}] and summary.report.is_file()
    reasons = count(server, "()-[e:PREDICTED_KEYWORD WHERE e.why CONTAINS '引用']->()")
    assert bool(reasons) == (shape == "authorships")

    with Library(settings) as library:
        assert library.ingest().notes == [f"The graph has {COUNT} papers, and no change."]
        own = {row["title"] for row in paper_rows() if "故障定位" in row["keywords"]}
        rows = library.query("keyword-papers", {"keyword": "故障定位"}, all_rows=True).rows
        assert {row["title"] for row in rows if row["found_by"] == "authors"} == own and len(rows) > len(own) > 3
        assert own <= {row["title"] for row in library.search("故障定位", limit=COUNT).rows}
        assert library.query(f"MATCH {papers} RETURN count(*) AS n").rows == [{"n": COUNT}]
        assert library.latency(samples=2).predicted_edges == summary.publish.keyword_edges
        records = rispy.load(library.export_records("ris", tmp_path / "all.ris").files[0], encoding="utf-8")
        assert {r["title"] for r in records if "故障定位" in r.get("keywords", ())} == own
        assert library.export_graphml(tmp_path / "all.graphml").nodes > COUNT

        sheet = pd.read_csv(library.predict(tmp_path / "sheet.csv").path, dtype=str)[:2]
        sheet.assign(decision=["accept", "reject"]).to_csv(tmp_path / "decided.csv", index=False)
        assert library.review(tmp_path / "decided.csv").unmatched == []
        library.unpublish()
        assert count(server, "()-[:PREDICTED_KEYWORD {litkg: true}]->()") == 0
        library.rollback()
        assert count(server, "()-[:PREDICTED_KEYWORD {litkg: true}]->()") == summary.publish.keyword_edges - 2
        assert count(server, "()-[:ACCEPTED_KEYWORD]->()") == count(server, "()-[:REJECTED_KEYWORD]->()") == 1
        assert library.status().healthy

        [saved] = library.detach().decisions
        assert dump(server) == before
        library.ingest()
        assert (library.review(saved).accepted, library.status().rejected) == (1, 1)


def test_nights_follow_the_owner_and_finish_a_killed_publish(
    server, neo4j_settings, prefect, prefect_server, monkeypatch
):
    build(server, CHINESE)
    settings, train = attached(neo4j_settings), Library.train.body()

    def train_while_a_paper_goes(library, *arguments):
        server.cypher("MATCH (p:论文 {编号: 7}) DETACH DELETE p")
        return train(library, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Library, "train", train_while_a_paper_goes)
        enrich(force=True, settings=settings)
    assert count(server, "(:论文)") == COUNT - 1
    assert "lkp_7" not in {hit["paper_id"] for hit in api.search("的", limit=COUNT, settings=settings).rows}
    nightly(settings)
    assert nightly(settings).plan.startswith("Nothing to do")

    server.cypher("MATCH (p:论文) WHERE p.编号 < 30 SET p.标题 = '含储能的配电网故障定位 ' + p.编号")
    server.cypher("CREATE (:论文 {编号: 9000, 标题: '配电网故障定位的新方法'})")
    access = prefect_server.url(), prefect_server.password
    night = multiprocessing.get_context("spawn").Process(target=killed_night, args=(settings, *access, "publish", 4))
    night.start()
    night.join()
    assert night.exitcode == -signal.SIGKILL and api.status(settings=settings).publish_unfinished
    nightly(settings)
    finished = predicted(server)
    api.unpublish(settings=settings)
    api.rollback(settings=settings)
    assert finished == predicted(server) and api.status(settings=settings).healthy
    keywords = api.query("paper-keywords", {"paper": "9000"}, settings=settings).rows
    assert "故障定位" in [row["keyword"] for row in keywords]
    assert count(server, "(:论文 {编号: 9000})-[:PREDICTED_KEYWORD]->(:`关键 字` {名称: '故障定位'})") == 1


def test_the_server_shows_an_attached_graph_and_stores_decisions_on_institutions(server, neo4j_settings):
    build(server, CHINESE)
    server.cypher("MATCH (:机构)-[e:发表]->(:论文 {编号: 1}) DELETE e")
    before = dump(server)
    with Library(settings := attached(neo4j_settings)) as library:
        library.ingest()
        with library.store(write=True) as store:
            places = sorted(store.view.nodes["Institution"].keys() & store.view.handles.keys())[:2]
            edges = [{"start": place, "end": "lkp_1", "probability": 0.5} for place in places]
            store.write(lambda tx: tx.create_edges("PREDICTED_PUBLISHED", edges))
        with served(settings) as site:
            assert paper_rows()[1]["title"] in site.get("/review?kind=affiliations").text
            assert "/papers/lkp_" in site.get("/?q=故障定位").text and "add papers there" in site.get("/add").text
            for place, decision in zip(places, ("accept", "reject"), strict=True):
                assert site.decide("Ann", "affiliations", "lkp_1", place, decision).is_success
            eventually(lambda: count(server, "()-[:PREDICTED_PUBLISHED]->()") == 0)
        assert count(server, "(:机构)-[:ACCEPTED_PUBLISHED|REJECTED_PUBLISHED]->(:论文 {编号: 1})") == 2
        assert [path.name for path in library.detach().decisions] == ["affiliations.csv"]
    assert dump(server) == before


def test_links_follow_the_owners_nodes(server, neo4j_settings, tmp_path):
    build(server, CHINESE)
    with Library(attached(neo4j_settings, new_keywords=True)) as library:

        def decide(text):
            (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
            assert library.review(tmp_path / "sheet.csv").unmatched == []

        library.ingest()
        decide("paper_id,keyword,decision\nlkp_1,全新的词,accept\nlkp_2,另一个词,accept")
        assert count(server, "(:论文 {编号: 1})-[:ACCEPTED_KEYWORD]->(:`关键 字`:LitkgKeyword {名称: '全新的词'})") == 1
        server.cypher("MATCH (p:论文 {编号: 3}) MERGE (k:`关键 字` {名称: '全新的词'}) CREATE (p)-[:`有 关键字`]->(k)")

        decide("keyword,synonym,decision\n另一个词,故障定位,accept")
        assert count(server, "(:论文 {编号: 2})-[:ACCEPTED_KEYWORD]->({名称: '故障定位'})") == 1
        assert count(server, "({名称: '另一个词'})") == 0

        # Neo4j may give a new node the element id of a deleted one.
        with library.store(write=True) as store:
            edge = {"start": "lkp_5", "end": next(iter(store.view.nodes["Keyword"])), "score": 1.0}
            server.cypher("MATCH (p:论文 {编号: 5}) SET p.编号 = 5555")
            store.write(lambda tx: tx.create_edges("PREDICTED_TOPIC", [edge, edge | {"start": "lkp_6"}]))
        assert server.cypher("MATCH (p)-[:PREDICTED_TOPIC]->() RETURN p.编号 AS key") == [{"key": 6}]

        assert library.detach().kept_nodes == 1
        assert server.cypher("MATCH (k {名称: '全新的词'}) RETURN labels(k) AS labels") == [{"labels": ["关键 字"]}]


@pytest.mark.parametrize(
    ("change", "edit", "message"),
    [
        (('"论文"', '"文章"'), "", "line 2: existing.paper: no node has the label '文章'. The labels are: .*论文"),
        (('"标题"', '"题目"'), "", "line 2: .*no 论文 has the property '题目'. One has: .*标题"),
        (("]->", "]-(:X)-[:Y]-"), "", r"line 3: existing.keyword: .*Papers have: .*-\[:有 关键字\]->"),
        (('"名称"', '"name"'), "", "line 3: .*the property 'name'. One has: 名称"),
        (("", ""), "SET p.编号 = 2", "line 2: .*'编号' is repeated: 2 papers have '2'"),
        (("", ""), "SET p.标题 = '无号' REMOVE p.编号", "line 2: .*has no '编号', such as '无号'"),
        (("]->", "]->(x) DETACH DELETE x //"), "", "existing.keyword.path: a path has"),
        (('"论文"', '"论文`) DETACH DELETE p //"'), "", "no node has the label"),
    ],
)
def test_a_wrong_mapping_names_its_line_and_changes_nothing(change, edit, message, server, neo4j_settings, tmp_path):
    server.cypher("UNWIND [1, 2] AS n CREATE (:论文 {编号: n, 标题: '题'})-[:`有 关键字`]->(:关键字 {名称: '词'})")
    server.cypher(f"MATCH (p:论文 {{编号: 1}}) {edit} RETURN 1")
    text = """[existing]
paper = { label = "论文", key = "编号", title = "标题" }
keyword = { label = "关键字", name = "名称", path = "-[:有 关键字]->" }"""
    (tmp_path / "litkg.toml").write_text(text.replace(*change), encoding="utf-8")
    before = dump(server)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match=message):
        patch.chdir(tmp_path)
        api.ingest(settings=Settings(neo4j_uri=server.uri, neo4j_password=server.password))
    assert dump(server) == before


def test_paths_are_put_together_from_quoted_names():
    assert path_cypher("<-[: SIGNED | `a``|b` ]- (:My Label) -[:X]-()-[:Y]->") == (
        "<-[:`SIGNED`|`a``|b`]-(:`My Label`)-[:`X`]-()-[:`Y`]->"
    )
    for path in ("-[:A*]->", "-[:A {x: 1}]->", "-[:A]->(n)", r"-[:`A\u0060]-(b) DELETE b //`]->", ""):
        with pytest.raises(ValueError):
            path_cypher(path)


def test_cypher_runs_on_a_database_that_litkg_has_never_seen(server, neo4j_settings, tmp_path):
    environment = {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password, "LITKG_HOME": str(tmp_path / "home")}
    assert CliRunner().invoke(app, ["query", "CREATE (:A {n: 1})"], env=environment).exit_code == 1
    assert CliRunner().invoke(app, ["query", "CREATE (:A {n: 2})", "--write"], env=environment).exit_code == 0
    api.query("MATCH (a) RETURN a.n AS n", settings=neo4j_settings).save(tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_text(encoding="utf-8-sig").split() == ['"n"', "2"]


@pytest.mark.parametrize(
    "theirs", ["CREATE CONSTRAINT theirs FOR (a:Author) REQUIRE a.name IS UNIQUE", "CREATE (:Author {name: '张三'})"]
)
def test_a_new_graph_keeps_clear_of_labels_that_others_use(theirs, server, neo4j_settings, tmp_path):
    server.clear(schema=True)
    server.cypher(theirs)
    before, papers = dump(server), write_papers(tmp_path / "papers.csv", 0, 60)
    with pytest.raises(StoreError, match=r"already use :Author.*litkg attach.*label_prefix"):
        api.ingest([papers], settings=neo4j_settings)
    assert dump(server) == before

    alone = Settings(home=tmp_path / "alone")
    for settings in (alone, neo4j_settings.model_copy(update={"label_prefix": "Lit"})):
        api.ingest([papers], settings=settings)
    shutil.rmtree(neo4j_settings.home)
    assert count(server, "(:Author)") == len(before[0]) and count(server, "(:Paper|Keyword|Institution|Concept)") == 0
    assert api.query("MATCH (p:LitPaper) RETURN count(p) AS n", settings=neo4j_settings).rows == [{"n": 60}]
    assert api.query("MATCH (p:Paper) RETURN count(p) AS n", settings=neo4j_settings).rows == [{"n": 0}]
    for name, given in (("topic-authors", {"keyword": "配电网"}), ("search", {"text": "配电网", "limit": 99})):
        assert api.query(name, given, settings=neo4j_settings).rows == api.query(name, given, settings=alone).rows != []
    assert ":LitKeyword" in api.query_text("keyword-papers", {"keyword": "配电网"}, settings=neo4j_settings)
    assert api.status(settings=neo4j_settings).counts == api.status(settings=alone).counts
