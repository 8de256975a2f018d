"""Train, predict, rescore, suggest and evaluate through the API, on the example."""

import gc
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import torch

from litkg import Library, api
from litkg.example import PAPERS
from litkg.export.subset import Subset
from litkg.ingest.rules.dictionary import read_dictionary
from litkg.model.kinds import KEYWORDS
from litkg.runs.folder import open_run
from litkg.settings import Settings

LATER = "基于深度学习的配电网故障定位补充试验"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A published run, and one paper that arrived after it."""
    folder = tmp_path_factory.mktemp("learning")
    settings = Settings(home=folder / "home", neo4j_uri=None, model={"width": 16, "max_epochs": 1})
    api.ingest([PAPERS], settings=settings)
    run = api.train(settings=settings).run
    api.publish(run, settings=settings)
    (folder / "later.csv").write_text(f"标题\n{LATER}\n", encoding="utf-8")
    api.ingest([folder / "later.csv"], settings=settings)
    return settings, run


def test_the_sheet_holds_what_is_published_and_the_later_paper_too(trained, tmp_path):
    settings, _ = trained
    api.predict(tmp_path / "p.csv", settings=settings)
    sheet = pd.read_csv(tmp_path / "p.csv")
    cypher = "MATCH (p:Paper)-[e:PREDICTED_KEYWORD]->(k:Keyword) RETURN p.id AS p, k.id AS k, e.probability AS chance"
    published = {(row["p"], row["k"]): row["chance"] for row in api.query(cypher, settings=settings).rows}
    later = sheet["title"] == LATER
    assert list(sheet) == ["paper_id", "title", "keyword_id", "keyword", "probability", "why", "decision"]
    assert sheet[~later].set_index(["paper_id", "keyword_id"])["probability"].to_dict() == pytest.approx(
        published, abs=1e-4
    )
    assert "故障定位" in set(sheet["keyword"][later])


def test_a_deeper_sheet_starts_with_the_rows_that_the_run_kept(trained, tmp_path):
    settings, run = trained
    api.predict(tmp_path / "p.csv", top=30, min_probability=0, settings=settings)
    sheet = pd.read_csv(tmp_path / "p.csv")
    kept = open_run(settings, run).links(KEYWORDS).merge(sheet, on=["paper_id", "keyword_id"], how="left")
    assert sheet.groupby("paper_id").size().max() == 30
    assert kept["probability_x"].tolist() == pytest.approx(kept["probability_y"].tolist(), abs=0.01)


def test_rescoring_scores_only_the_later_paper(trained):
    settings, run = trained
    summary = api.rescore(run, settings=settings)
    papers = open_run(settings, summary.run).papers()
    assert (summary.scored, summary.papers, summary.model_run) == (1, 601, run)
    assert papers["title"][papers["run"] == summary.run].tolist() == [LATER]


def test_suggestions_leave_out_what_the_paper_has(trained):
    settings, _ = trained
    bare, having = api.Suggester(settings=settings).suggest(
        [api.Manuscript(LATER), api.Manuscript(LATER, keywords=["故障定位"])], top=5
    )
    assert "故障定位" in [found.keyword for found in bare]
    assert having and "故障定位" not in [found.keyword for found in having]


def test_threads_share_one_library_and_leave_the_process_as_it_was(trained):
    titles, before = (
        [LATER, "含储能的微电网优化调度", "短期负荷预测方法"] * 4,
        (torch.get_num_threads(), gc.isenabled()),
    )
    with Library(trained[0]) as library, ThreadPoolExecutor(4) as threads:

        def ask(title):
            papers = library.query("MATCH (p:Paper) RETURN count(p) AS papers").rows
            return papers, [found.keyword for found in library.suggest(title).suggestions]

        assert list(threads.map(ask, titles)) == list(map(ask, titles))
    assert (torch.get_num_threads(), gc.isenabled()) == before


def test_a_library_notices_a_publish_and_a_rejected_class_outlives_training_and_a_rollback(trained, tmp_path):
    settings, first = trained
    links = "MATCH (p:Paper)-[:PREDICTED_CLASS]->(c:Concept) RETURN p.id AS paper_id, c.id AS concept_id"
    with Library(settings) as library:
        assert library.suggest(LATER).run == first
        sheet = pd.read_csv(library.predict(tmp_path / "classes.csv", classes=True).path)
        sheet = sheet[sheet["title"] != LATER].nlargest(1, "probability").assign(decision="reject")
        [link] = sheet[["paper_id", "concept_id"]].to_dict("records")
        assert link in library.query(links, all_rows=True).rows and sheet["why"].str.len().all()
        sheet.to_csv(tmp_path / "classes.csv", index=False)
        assert library.review(tmp_path / "classes.csv").rejected == 1

        second = api.publish(api.train(settings=settings).run, force=True, settings=settings).run
        assert library.suggest(LATER).run == second != first
        assert link not in library.query(links, all_rows=True).rows
        assert library.rollback().class_edges and library.suggest(LATER).run == first
        assert link not in library.query(links, all_rows=True).rows


def test_evaluate_sets_every_system_on_the_same_edges(trained):
    quality = [row for row in api.evaluate(settings=trained[0]).figures.quality if row.case == "new"]
    mrr = {row.system: row.mrr for row in quality}
    assert len({row.edges for row in quality}) == 1
    assert all(row.mrr_low <= row.mrr <= row.mrr_high for row in quality)
    assert min(mrr["litkg"], mrr["graph model"], mrr["without graph model"], mrr["string matching"]) > 0.5
    assert max(mrr["popularity"], mrr["structure only"]) < 0.3


def test_train_takes_the_last_export_only_while_the_graph_is_unchanged(trained, tmp_path):
    settings, _ = trained
    exported = api.export(Subset(classes=("TM",)), settings=settings)
    assert api.train(settings=settings).papers == exported.papers < 600
    (tmp_path / "more.csv").write_text("标题\n又一篇论文\n", encoding="utf-8")
    api.ingest([tmp_path / "more.csv"], settings=settings)
    assert api.train(settings=settings).papers == 602
    api.remove([str(tmp_path / "more.csv")], settings=settings)


def test_a_dictionary_may_be_in_jiebas_format(tmp_path):
    (tmp_path / "d.txt").write_bytes(
        "虚拟电厂 10 n\r\n\r\n源网荷储 nz\r\n柔直 5\r\nsmart grid\r\nIEC 61850\r\n".encode("gbk")
    )
    assert read_dictionary(tmp_path / "d.txt") == ["虚拟电厂", "源网荷储", "柔直", "smart grid", "IEC 61850"]
