"""`litkg search` on a small graph with every kind of link, on both stores."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from litkg import Library
from litkg.cli.app import app
from litkg.errors import InputError
from litkg.search.gains import topic_gains
from litkg.search.index import open_index
from litkg.text.spelling import keyword_id, keyword_key
from tests.identity.library import Library as Files
from tests.identity.library import paper

PAPERS = [
    paper("Own", keywords="链路预测;图", date="2018"),
    paper("Twin", keywords="链路预测", date="2018"),
    paper("Synonym", keywords="链接预测", date="2019"),
    paper("Narrower", keywords="知识图谱补全", date="2020"),
    paper("Predicted", date="2021"),
    paper("Mention", abstract="本文讨论了链路预测的应用。", date="2022"),
    paper("Rejected", abstract="链路预测不是本文的主题。"),
    paper("Networks of neurons (a survey)", abstract="Hospitalized patients"),
]


@pytest.fixture
def library(settings, tmp_path):
    files = Files(settings, tmp_path)
    files.ingest("papers.csv", *PAPERS)
    files.decide("Rejected", "链路预测", False)

    def link(start, why):
        return [{"start": start, "end": keyword_id("链路预测"), "score": 0.8, "run": "r", "why": why}]

    edges = {
        "PREDICTED_SYNONYM": link(keyword_id(keyword_key("链接预测")), ""),
        "PREDICTED_BROADER": link(keyword_id(keyword_key("知识图谱补全")), ""),
        "PREDICTED_TOPIC": link(files.id_of("Predicted"), "相似论文有此主题"),
    }
    with Library(settings) as opened:
        with opened.store(write=True) as store:
            store.write(lambda tx: tx.create_graph({}, edges))
        yield opened


def titles(library, text, **options):
    return [row["title"] for row in library.search(text, **options).rows]


def test_a_topic_finds_what_its_words_miss_and_says_how(library):
    rows = library.search("链路預測").rows
    assert {row["title"]: (row["found_by"], row["missed_by_text_search"]) for row in rows} == {
        "Own": ("authors", False),
        "Twin": ("authors", False),
        "Synonym": ("synonym", True),
        "Narrower": ("narrower", True),
        "Predicted": ("predicted", True),
        "Mention": ("text", False),
    }
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert {row["title"] for row in rows[:2]} == {"Own", "Twin"}
    assert [row["why"] for row in rows if row["title"] == "Narrower"] == ["有下位关键词“知识图谱补全”"]
    assert set(titles(library, "链路预测", years="2020-2021")) == {"Narrower", "Predicted"}
    assert titles(library, "链路预测", limit=2) == [row["title"] for row in rows[:2]]
    with library.store() as store:
        assert [tuple(dict(gain).values()) for gain in topic_gains(open_index(store).links)] == [("链路预测", 2, 5)]


def test_any_text_is_words_and_never_syntax(library):
    for text in ("neuron network", 'title:"survey" AND (', "hospitalization", "SURVEY~ *"):
        assert titles(library, text) == [PAPERS[-1]["title"]]
    assert titles(library, "谱") == ["Narrower"] and titles(library, "zebra") == []
    with pytest.raises(InputError, match="no letter or digit"):
        library.search("* ?")


def test_the_index_follows_the_graph_and_may_be_deleted(library, tmp_path):
    assert titles(library, "zebra") == []
    Files(library.settings, tmp_path).ingest("more.csv", paper("Zebra crossings"))
    assert titles(library, "zebra") == ["Zebra crossings"]
    shutil.rmtree(library.settings.home / "search")
    assert titles(library, "zebra") == ["Zebra crossings"]


def test_the_command(library, cli_env, tmp_path):
    done = CliRunner().invoke(app, ["search", "neurons", "survey", "--json", "--out", str(tmp_path / "hits.csv")])
    [row] = json.loads(done.stdout)
    assert row.keys() >= {"paper_id", "title", "year", "score", "why"} and row["why"] == "has all the words"
    assert row["paper_id"] in (tmp_path / "hits.csv").read_text(encoding="utf-8")
