import json
import os
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from litkg import api
from litkg.errors import InputError
from litkg.export.corpus import corpus_of
from litkg.export.snapshot import Origin, read_snapshot, write_snapshot
from litkg.export.subset import Subset
from litkg.store import open_store
from litkg.store.facts import read_facts
from tests.model.papers import corpus_from, example_rows, facts_of

TABLE = """标题,作者,分类号,机构,摘要,关键词,发表时间
配电网故障定位,作者一,TM732,甲大学电气工程学院,配电网故障很多,配电网;故障定位,2019
配电网规划,作者二,TM715,甲大学,,配电网,2021
锅炉燃烧优化,作者三,TK227,乙研究院,锅炉故障,锅炉,
"""


@pytest.fixture
def stored(embedded_settings, tmp_path):
    (tmp_path / "papers.csv").write_text(TABLE, encoding="utf-8")
    api.ingest([tmp_path / "papers.csv"], settings=embedded_settings)
    return embedded_settings


def test_plain_dgl_opens_the_graph_and_the_tables_name_its_nodes(stored):
    folder = api.export(settings=stored).path
    script = (
        "import dgl, sys; g = dgl.load_graphs(sys.argv[1])[0][0]\n"
        "print([[n.tolist() for n in g.edges(etype='has_keyword')], g.num_edges('published')])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script, folder / "graph.dgl"], env=os.environ | {"DGLBACKEND": "pytorch"}
    )
    (papers, keywords), published = json.loads(printed)
    titles, names = (
        pd.read_parquet(folder / "papers.parquet")["title"],
        pd.read_parquet(folder / "keywords.parquet")["name"],
    )
    assert set(zip(titles[papers], names[keywords], strict=True)) == {
        ("配电网故障定位", "配电网"),
        ("配电网故障定位", "故障定位"),
        ("配电网规划", "配电网"),
        ("锅炉燃烧优化", "锅炉"),
    }
    assert published == 3


def test_a_snapshot_reads_back_as_written(stored):
    with open_store(stored) as store:
        written = corpus_of(read_facts(store))
    read, _ = read_snapshot(api.export(settings=stored).path)
    assert written.term_counts.nnz
    for name in ("term_counts", "has_keyword", "accepted", "by_author", "at_institution", "in_class", "vectors"):
        assert getattr(read, name).toarray().tolist() == getattr(written, name).toarray().tolist()
    assert read.text.spelled() == written.text.spelled()


def test_index_terms_stay_apart_from_keywords(tmp_path):
    rows = [
        {"title": "one", "keywords": ["fatigue"], "index_terms": ["Humans"]},
        {"title": "two", "accepted": ["sleep"], "index_terms": ["fatigue", "Humans"]},
    ]
    write_snapshot(corpus_from(rows), Origin(graph_id="g", fingerprint="f", subset=None, thesaurus={}), tmp_path)
    corpus, _ = read_snapshot(tmp_path)

    def names(nodes, links):
        return [set(nodes["name"][row > 0]) for row in links.toarray()]

    assert names(corpus.keywords, corpus.has_keyword) == [{"fatigue"}, {"sleep"}]
    assert names(corpus.index_terms, corpus.has_index_term) == [{"Humans"}, {"fatigue", "Humans"}]
    assert set(corpus.keywords["name"]) == {"fatigue", "sleep"}
    first = corpus.part(0, 1)
    assert (names(first.index_terms, first.has_index_term), len(first.index_terms)) == ([{"Humans"}], 1)


@pytest.mark.parametrize(
    ("subset", "titles"),
    [
        (Subset(classes=("tm7",)), {"配电网故障定位", "配电网规划"}),
        (Subset(classes=("TM73", "TK")), {"配电网故障定位", "锅炉燃烧优化"}),
        (Subset(institutions=("甲大学",)), {"配电网故障定位", "配电网规划"}),
        (Subset(institutions=("甲大学",), years="2020-"), {"配电网规划"}),
        (Subset(years="-2020"), {"配电网故障定位"}),
        (Subset(years="2021"), {"配电网规划"}),
    ],
)
def test_subsets(stored, subset, titles):
    corpus, origin = read_snapshot(api.export(subset, settings=stored).path)
    assert (set(corpus.papers["title"]), origin.subset) == (titles, subset)


@pytest.mark.parametrize(
    ("subset", "message"),
    [
        (Subset(classes=("TM9",)), "no class is called 'TM9'"),
        (Subset(years="last"), "years are written as"),
        (Subset(years="2022-2020"), "backwards"),
        (Subset(years="1990"), "no paper is in the subset"),
    ],
)
def test_bad_subsets(stored, subset, message):
    with pytest.raises(InputError, match=message):
        api.export(subset, settings=stored)


def test_another_folder_is_not_overwritten_and_a_damaged_snapshot_is_named(stored, tmp_path):
    with pytest.raises(InputError, match="is not a snapshot"):
        api.export(out=tmp_path, settings=stored)
    folder = api.export(out=tmp_path / "out", settings=stored).path
    (folder / "papers.parquet").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        read_snapshot(folder)


def test_the_ids_of_authors_do_not_decide_their_numbers():
    facts = facts_of(example_rows()[:4])
    papers = facts.papers["id"].iloc[[0, 1, 1, 2, 3]].tolist()

    def by_author(authors):
        wrote = pd.DataFrame({"author": list(authors), "paper": papers}).sort_values("author")
        return corpus_of(replace(facts, wrote=wrote)).by_author.toarray().tolist()

    assert by_author("aabcc") == by_author("ccabb") == by_author("bbcaa")
