"""What the report says, read from its HTML."""

import json
import re
import tomllib
from importlib.resources import files

import lxml.html
import pandas as pd
import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.errors import InputError, RunError
from litkg.report.topic_map import map_links
from litkg.runs.folder import delete_run, open_run
from tests.report.reported import HOSTILE_TITLE, ReportedLibrary
from tests.runs.library import PAPERS, Library


class Page:
    def __init__(self, settings, run=None):
        html = api.report(run, settings=settings).path.read_text(encoding="utf-8")
        self.tree = lxml.html.fromstring(html)

    def texts(self, xpath):
        return [" ".join(" ".join(found.itertext()).split()) for found in self.tree.xpath(xpath)]

    def verdict(self):
        return re.fullmatch(r"As of [\d :-]{16}: (.*)", self.texts("//main/p[1]")[0])[1]

    def data(self, name):
        return json.loads(self.tree.get_element_by_id(f"{name}-data").text)


def test_the_report_tells_what_came_in_what_changed_and_how_good_it_is(embedded_settings):
    library = ReportedLibrary(embedded_settings)
    page = Page(embedded_settings)
    assert page.verdict().startswith("Published. The graph got this run's predictions of probability 0.2 or more")
    assert page.texts("//div[@class='card']") == [
        "Predicted keyword links 17 on 4 of 4 papers",
        "Papers given a first keyword 1 of 1 that had none",
        # 12 links on papers with keywords at 9 of 20, and 5 on one without at 18 of 20
        "The authors' own word, in tests 58% at 0.2 or more, for this run's mix: "
        "71% of its links are on papers that have keywords",
        "Ranking quality (MRR) 0.62 best simple baseline: 0.41; one keyword hidden",
    ]
    *counts, reason = page.texts("//*[@id='read']/table//tr")
    assert counts == ["Records 2", "New papers 1", "Updated papers 0", "Duplicates 0", "Rejected 1"]
    assert re.fullmatch(".*title.* 1", reason)
    assert page.texts("//*[@id='changes']//tr")[2:4] == [
        "Predicted keyword links 2 17",
        "MRR · One keyword hidden 0.500 0.625",
    ]
    assert page.texts("//*[@id='changes']/p")[0].startswith("16 predictions are new and 1 stay. 1 are gone")
    assert "with 2 predicted links before publishing and 17 after" in page.texts("//*[@id='latency']/p")[0]
    assert page.data("charts")["precision"]["data"][0]["y"] == [0.2, 0.45]

    assert page.texts("//*[@id='links-broader']//tr[td]") == ["wind power grid 0.80 why grid"]
    assert page.texts("//*[@id='links-topics']//td[1]") == [HOSTILE_TITLE]

    table, titles = page.data("predictions"), {name: row[0] for name, row in PAPERS.items()} | {"Bare": HOSTILE_TITLE}
    shown = {(table["papers"][paper][0], table["keywords"][keyword]) for paper, keyword, *_ in table["rows"]}
    assert shown == {(titles[paper], keyword) for paper, keyword in library.edges()}


def test_the_verdict_follows_the_history(embedded_settings):
    settings, library = embedded_settings, Library(embedded_settings)
    first = library.publish(("Wind", "grid", 0.5))
    second = library.run([])
    page = Page(settings)
    assert page.verdict().startswith("Not published yet.")
    assert page.texts("//*[@id='predictions']/p") == ["No open prediction has a probability of 0.2 or more."]

    inbox = {"unreadable": {"a.xls": "a.xls is <damaged>"}, "ingest": {"records": 0}}
    open_run(settings, second).add_file("context.json", json.dumps({"refused": "MRR fell", "ingest": inbox}))
    page = Page(settings)
    assert re.fullmatch("Not published. .* MRR fell Files that could not be read: 1.", page.verdict())
    assert "Not read: a.xls is <damaged>" in page.texts("//*[@id='read']/p")

    api.publish(second, force=True, settings=settings)
    assert Page(settings, first).verdict().startswith("Replaced.")
    api.rollback(settings=settings)
    assert Page(settings, second).verdict().startswith("Withdrawn.")
    delete_run(settings, first)
    assert first in Page(settings, second).texts("//*[@id='changes']/p")[0]

    for text, cause in (("{", "damaged"), ('{"format": 2}', "upgrade")):
        open_run(settings, second).add_file("context.json", text)
        with pytest.raises(RunError, match=cause):
            api.report(settings=settings)


def test_the_command_writes_where_it_is_told(embedded_settings, tmp_path, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(embedded_settings.home))
    Library(embedded_settings).publish(("Wind", "grid", 0.5))
    out = tmp_path / "报告.html"
    result = CliRunner().invoke(app, ["report", "--out", str(out), "--language", "zh", "--json"])
    assert json.loads(result.stdout)["path"] == str(out)
    assert " 已发布。</b>" in out.read_text(encoding="utf-8")
    with pytest.raises(InputError, match=r"must end in \.html"):
        api.report(out=tmp_path / "papers.csv", settings=embedded_settings)


def test_the_map_rolls_institutions_up_and_keeps_predictions_apart():
    def edges(*pairs):
        return pd.DataFrame(map(str.split, pairs), columns=["start", "end"])

    graph = {
        "PART_OF": edges("lab school", "school univ"),
        "PUBLISHED": edges("lab p1", "univ p1", "school p2", "firm p3"),
        "HAS_KEYWORD": edges("p1 grid", "p3 wind"),
    }
    predicted = edges("p2 grid", "p1 wind", "p2 wind").set_axis(["paper_id", "keyword_id"], axis=1)
    assert sorted(map_links(graph, predicted).to_numpy().tolist()) == [
        ["firm", "wind", 1, 0],
        ["univ", "grid", 1, 1],
        ["univ", "wind", 0, 2],
    ]


def test_both_languages_fill_in_the_same_fields():
    for key, texts in tomllib.loads((files("litkg.report") / "words.toml").read_text(encoding="utf-8")).items():
        assert sorted(re.findall("{.*?}", texts["en"])) == sorted(re.findall("{.*?}", texts["zh"])), key
