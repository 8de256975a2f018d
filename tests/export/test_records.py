"""Written records, read again by litkg and by other people's parsers."""

import csv
import warnings

import bibtexparser
import pytest
import rispy

from litkg import Library
from litkg.errors import InputError
from litkg.export.records.writers import FORMATS
from litkg.export.subset import Subset
from litkg.text.spelling import keyword_id
from tests.identity.library import Library as Files

WOS = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Orlak, P
   Venn, T
AF Orlak, Pia
   Venn, Tomas
TI Costs of $5 & 10% in {frost}_x -- a \\ survey
SO GRID LETTERS
DE icing; Models, Thermal; PV
ID RELIABILITY
AB Ice loads lines, and "sag" follows.
C1 [Orlak, Pia] Univ Norvik, Dept Energy, Norvik, Norway.
FU Pole Fund [12]
CR Quill A, 2001, POLE NEWS, V3, P7
   Ode B, 1999, POLE NEWS, V1, P2
TC 17
PY 2019
VL 12
BP 33
EP 41
DI 10.5555/gl_1
UT WOS:000000000000001
ER
EF
"""
CHINESE = """标题,作者,机构,关键词,分类号,发表时间,基金
农网馈线覆冰荷载研究,穆远舟;欧阳岚青,北岚电力大学电气学院;北岚线缆有限公司,覆冰;光伏;icing,TM75,2021-03-05,国家自然科学基金(1)
=高温导线弧垂,Pole and Line Committee;,北岚电力大学,"1,2-二氯乙烷、衍生物;",,2018,
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    for name, text in (("wos.txt", WOS), ("cnki.csv", CHINESE), ("thesaurus.csv", "PV,光伏\n")):
        (folder / name).write_text(text, encoding="utf-8")
    with Library(home=folder / "home", thesaurus=folder / "thesaurus.csv") as library:
        library.ingest([folder / "wos.txt", folder / "cnki.csv"])
        graph = Files(library.settings, folder)
        graph.decide("农网馈线覆冰荷载研究", "荷载", True)
        guess = {
            "start": graph.id_of("=高温导线弧垂"),
            "end": keyword_id("覆冰"),
            "probability": 0.5,
            "run": "r",
            "why": "",
        }
        with library.store(write=True) as store:
            store.write(lambda tx: tx.create_edges("PREDICTED_KEYWORD", [guess]))
        yield library


def written(source, tmp_path, name, **options):
    return source.export_records(name, tmp_path / f"out{FORMATS[name].suffix}", **options).files[0]


def facts(library):
    graph = Files(library.settings, None)
    keywords = [(title, name, by == "indexer") for title, name, by in graph.edges("HAS_KEYWORD")]
    papers = sorted(
        [node[name] for name in ("title", "year", "date", "doi", "abstract", "authors")]
        for node in graph.nodes("Paper")
    )
    return papers, keywords, *map(graph.edges, ("WROTE", "PUBLISHED", "PART_OF", "INSTANCE_OF"))


@pytest.mark.parametrize("name", FORMATS)
def test_reading_a_written_file_gives_the_same_facts_and_no_prediction(source, tmp_path, name):
    with Library(home=tmp_path / "home") as again:
        assert again.ingest(written(source, tmp_path, name, predicted=True)).rejected == 0
        assert facts(again) == facts(source)
        [row] = csv.DictReader(
            again.export_records("csv", tmp_path / "again.csv", subset=Subset(years="2019"))
            .files[0]
            .open(encoding="utf-8-sig")
        )
    details = [row[column] for column in ("Volume", "First page", "Last page", "Funds", "Times cited", "References")]
    assert details == [
        "12",
        "33",
        "41",
        "Pole Fund [12]",
        "17",
        "Quill A, 2001, POLE NEWS, V3, P7; Ode B, 1999, POLE NEWS, V1, P2",
    ]


def test_rispy_reads_ris(source, tmp_path):
    records = {
        record["year"]: record
        for record in rispy.load(written(source, tmp_path, "ris", predicted=True), encoding="utf-8")
    }
    assert records["2019"]["keywords"] == ["icing", "Models, Thermal", "光伏"]
    assert (records["2019"]["authors"], records["2019"]["start_page"]) == (["Orlak, Pia", "Venn, Tomas"], "33")
    assert records["2021"]["keywords"] == ["覆冰", "光伏", "icing", "荷载"]
    assert "Predicted Keywords: 覆冰" in records["2018"]["notes"]
    assert "Predicted" not in written(source, tmp_path, "ris").read_text(encoding="utf-8")


def test_bibtexparser_reads_bibtex(source, tmp_path):
    library = bibtexparser.parse_file(str(written(source, tmp_path, "bibtex")))
    entries = {entry["year"]: entry for entry in library.entries}
    assert not library.failed_blocks and entries["2018"]["author"] == "{Pole and Line Committee}"
    assert (entries["2019"]["pages"], entries["2019"]["doi"]) == ("33--41", "10.5555/gl_1")


def test_metaknowledge_reads_wos(source, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        import metaknowledge
    records = {record["PY"]: record for record in metaknowledge.RecordCollection(str(written(source, tmp_path, "wos")))}
    assert len(records) == 3 and not any(record.bad for record in records.values())
    assert (records[2019]["AU"], records[2019]["TC"]) == (["Orlak, P", "Venn, T"], 17)
    assert sorted(citation.year for citation in records[2019]["CR"]) == [1999, 2001]


def test_a_search_writes_its_hits(source, tmp_path):
    [record] = rispy.load(written(source, tmp_path, "ris", search="弧垂"), encoding="utf-8")
    assert record["title"] == "=高温导线弧垂"


def test_vosviewer_networks_count_shared_papers(source, tmp_path):
    files = source.export_records("vosviewer", tmp_path / "map.txt").files
    keywords, links, institutions, together = (
        [line.split("\t") for line in f.read_text("utf-8").splitlines()] for f in files
    )
    assert keywords[0] == ["id", "label", "weight<Documents>", "score<Avg. pub. year>"]
    names = {row[0]: row[1] for row in keywords[1:]}
    assert [row[2:] for row in keywords if row[1] == "icing"] == [["2", "2020.00"]]
    assert [{names[a], names[b]} for a, b, papers in links if papers == "2"] == [{"icing", "光伏"}] and len(links) == 8
    names = {row[0]: row[1] for row in institutions[1:]}
    assert [(names[a], names[b], papers) for a, b, papers in together] == [("北岚电力大学", "北岚线缆有限公司", "1")]


def test_an_ingested_file_is_never_overwritten(source):
    with pytest.raises(InputError, match="was ingested"):
        source.export_records("wos", source.settings.home.parent / "wos.txt")
