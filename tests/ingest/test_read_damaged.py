"""Input that cannot be used is refused, rejected or noted, and always says where and why."""

import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litkg.errors import InputError
from litkg.ingest import limits
from litkg.ingest.cleaning.affiliations import institution_key, parse_affiliation
from litkg.ingest.cleaning.authors import author_key
from litkg.ingest.cleaning.classes import concept_chain
from litkg.ingest.reading import check_columns_found, file_digest, find_files, read_files
from litkg.ingest.tables import read_columns, read_table
from tests.ingest.export_samples import TABLES, TAGGED
from tests.ingest.reading_helpers import as_csv, as_xlsx, read

WORKBOOK = as_xlsx(papers=[["title", "year"], ["One", 2020]])
SAMPLES = [
    *((preamble + entry * 2).encode() for _, preamble, entry, _ in TAGGED.values()),
    *(as_csv([row, row.values()]).encode() for row, _ in TABLES.values()),
    b"<html><table><tr><td>title<td colspan=2>year<tr><td>One<td>2020</table>",
    gzip.compress(b"title\nOne\n", mtime=0),
    WORKBOOK,
]
SIGNS = [*"\"',;|/\\\t\n\r\0 {}[]()<>&#%@!.-+²、，：《》【】", "大学", "公司", "550025", "北京", "Univ", "TM7", "['"]
noise = st.lists(st.sampled_from(SIGNS) | st.text(max_size=3), max_size=8).map("".join)


def check_usable(record):
    """What the graph builder does with a record cannot fail."""
    assert record.title
    json.dumps([record.raw, record.keywords, record.authors], ensure_ascii=False).encode()
    for name in record.authors:
        author_key(name)
    for text in record.affiliations:
        assert all(institution_key(name) is not None and name for name in parse_affiliation(text).chain)
    assert all(concept_chain(label) for label in record.classes)


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 0, 1, 20, len(data)]))
        data = data[:start] + draw(noise.map(str.encode) | st.binary(max_size=3)) + data[end:]
    return data


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(damaged_files())
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp()
    try:
        reading = read(folder, data)
    except InputError as error:
        assert str(error).startswith(f"{folder / 'export'}: ")
        assert "\n" not in str(error)
    else:
        assert reading.records or reading.rejects
        for record in reading.records:
            check_usable(record)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(noise, min_size=7, max_size=7), min_size=1, max_size=3))
def test_any_cells_give_one_record_for_each_row(tmp_path_factory, rows):
    header = ["title", "authors", "affiliations", "keywords", "classes", "date", "year", "doi"]
    reading = read(tmp_path_factory.getbasetemp(), as_csv([header, *(["One", *row] for row in rows)]))
    assert len(reading.records) == len(rows)
    for record in reading.records:
        check_usable(record)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is empty"),
        ("title,year\n", "no records"),
        ("name,year\nOne,2020\n", r"no title column found \(row 1 has: name, year\).*--column title="),
        ('title,year\nOne,2020\n"Two,2021\nThree,2022\n', "row 3: a quote opens a cell and none closes it"),
        ('title\tyear\n"A"\t1\n"B"\t2\n"C"\t3\n' * 5 + '"D\t4\n', "row 21: a quote opens"),
        (WORKBOOK[:-40], "not an Excel workbook, or is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not an Excel workbook, or is damaged"),
        (gzip.compress(b"title\nOne\n")[:-6], "compressed file is damaged"),
        (bytes(range(256)) * 3 + b"\x81", "not text in one encoding"),
        ("<html><body>Please log in</body></html>", "holds no table"),
        ("TY  - JOUR\nAU  - Alpha, A\nER  - \n", r"no record has a title \(read as RIS\)"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_refusals_name_the_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, data)


def test_rejects_keep_their_row_reason_and_fields(tmp_path):
    reading = read(tmp_path, "title,year\nOne,2020\n\n,2021\nGrids, old,2022\nTotal,6063\n")
    assert [record.title for record in reading.records] == ["One"]
    assert [(reject.row, reject.reason) for reject in reading.rejects] == [
        (4, "it has no title"),
        (5, "it has 3 cells under 2 headers; a cell may lack its quotes"),
        (6, "it is a row of totals"),
    ]
    assert reading.rejects[0].raw == {"year": "2021"}


def test_a_broken_bibtex_entry_costs_only_itself(tmp_path):
    reading = read(tmp_path, "@article{a,\n title = {One\n\n@article{b,\n title = {Two}\n}\n")
    assert ([r.title for r in reading.records], [reject.row for reject in reading.rejects]) == (["Two"], [1])


def test_limits_on_a_record(tmp_path):
    many = [f"k{number}" for number in range(501)]
    rows = [["title", "keywords"], ["A", ";".join(many[:500])], ["B", ";".join(many)], ["C" * 2001, ""]]
    reading = read(tmp_path, as_csv([*rows, ["D", "short;" + "x" * 601]]))
    assert [(record.title, len(record.keywords)) for record in reading.records] == [("A", 500), ("D", 1)]
    assert [reject.reason for reject in reading.rejects] == [
        "it has 501 keywords; the limit is 500",
        "its title has 2,001 characters; the limit is 2,000",
    ]
    assert reading.notes[0].startswith("keywords of over 600 characters left out: 1 in all, the first in row 5")


@pytest.mark.parametrize("layout", ["title,abstract\nOne,{}\n", "TY  - JOUR\nTI  - One\nAB  - {}\n"])
def test_limit_on_a_field(tmp_path, layout):
    with pytest.raises(InputError, match="limit of 2,000,000 characters"):
        read(tmp_path, layout.format("x" * 2_000_001))


def test_limits_on_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    text = b"title\n" + b"x" * (1 << 20)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/sharedStrings.xml", text)
    for data, message in [
        (text, "1 MB;"),
        (gzip.compress(text), "when unpacked"),
        (archive.getvalue(), "when unpacked"),
    ]:
        with pytest.raises(InputError, match=message):
            read(tmp_path, data)


def test_a_far_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    with pytest.raises(InputError, match="reaches to XFD7000"):
        read(tmp_path, as_xlsx(papers=[["title"], *[[]] * 6998, {"XFD": "stray"}]))


def test_folders_give_their_exports_once(tmp_path, caplog):
    for name in ["b.csv", "2020/a.TXT", "~$open.xlsx", ".litkg/rejects.csv", "paper.pdf"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("title\nOne\n")
    assert find_files([tmp_path, tmp_path / "b.csv"]) == [tmp_path / "2020/a.TXT", tmp_path / "b.csv"]
    assert "paper.pdf" in caplog.text
    assert next(read_files([tmp_path / "paper.pdf"])).digest == file_digest(tmp_path / "b.csv")


def test_missing_files_and_empty_folders(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        list(read_files([tmp_path / "gone.csv"]))
    with pytest.raises(InputError, match="no exports"):
        list(read_files([tmp_path]))


def test_chosen_columns(tmp_path):
    columns = {"title": "Name", "keywords": "tags"}
    reading = read(tmp_path, "name,Tags,keywords,title\nOne,a;b,c,Dr\n", columns=columns)
    assert [(record.title, record.keywords) for record in reading.records] == [("One", ("a", "b"))]
    assert reading.unused == ["keywords", "title"]
    check_columns_found(columns, [reading.columns])
    with pytest.raises(InputError, match="abstract=Txet: no file"):
        check_columns_found({"abstract": "Txet"}, [reading.columns])
    with pytest.raises(InputError, match="the fields are title, authors"):
        read(tmp_path, "title\nOne\n", columns={"colour": "title"})


def test_users_own_tables(tmp_path):
    path = tmp_path / "table"
    path.write_bytes("label\treplace by\n\n风电, 陆上\t风力发电\n研究\n".encode("gb18030"))
    assert read_table(path) == [(1, ["label", "replace by"]), (3, ["风电, 陆上", "风力发电"]), (4, ["研究"])]
    path.write_bytes(as_xlsx(sheet=[["My review"], ["Decision", "Paper ID"], ["accept", 7]]))
    assert read_columns(path, ["paper_id", "decision"], ["why"]) == [
        (3, {"paper_id": "7", "decision": "accept", "why": ""})
    ]
    with pytest.raises(InputError, match="no column named keyword"):
        read_columns(path, ["paper_id", "keyword"])
    path.write_bytes(b"")
    assert read_table(path) == []


@pytest.mark.parametrize("rows", [1, 300])
def test_utf8_with_one_windows_row_is_refused_and_never_garbled(tmp_path, rows):
    text = "title,abstract\n" + f"A café study,{'Plain words about the grid. ' * 20}\n" * rows
    with pytest.raises(InputError, match="not text in one encoding out of UTF-8"):
        read(tmp_path, text.encode() + "Résumé of Müller,more\n".encode("cp1252"))


def test_big5_is_read(tmp_path):
    titles = ["配電網故障定位方法的研究", "風力發電與儲能系統的經濟分析", "高等學校圖書館的讀者服務"]
    assert [record.title for record in read(tmp_path, "\n".join(["標題", *titles]).encode("big5")).records] == titles


def test_one_stray_cell_is_named_before_the_sheet_is_unpacked(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["CQ1048576"] = "title", "A paper", "stray"
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match=r"3 filled cells reaches to CQ1048576. Delete the stray cell"):
        read(tmp_path, (tmp_path / "stray.xlsx").read_bytes())


@pytest.mark.parametrize(
    ("content", "looks_like"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"PK\x03\x04....word/document.xml", "a Word document"),
        (b"PK\x03\x04....papers.ris", "a zip archive"),
        ("<?xml version='1.0'?><modsCollection><mods/></modsCollection>", "XML with the root <modsCollection>"),
        ("<xml><records><record>", "XML, but damaged or cut short"),
        ('[{"title": "A",\n"author": ', "JSON, but damaged or cut short in line 2"),
        ("[1]张三.配电网[J].电网通讯,2019.\n[2]李四.储能[D].北岚,2020.\n", "a list of formatted references"),
    ],
)
def test_a_file_that_is_not_understood_is_called_what_it_looks_like(tmp_path, content, looks_like):
    with pytest.raises(InputError, match=looks_like):
        read(tmp_path, content)
