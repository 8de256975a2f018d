"""Each database's export is recognised by its content and gives the right fields."""

import pytest

from litkg.ingest.cleaning.affiliations import parse_affiliation
from tests.ingest.export_samples import TABLES, TAGGED
from tests.ingest.reading_helpers import as_csv, as_xlsx, read


def fields(record, expected):
    return {name: getattr(record, name) for name in expected}


@pytest.mark.parametrize("name", TAGGED)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_tagged_exports(tmp_path, name, encoding, line_end):
    format_name, preamble, entry, expected = TAGGED[name]
    reading = read(tmp_path, (preamble + entry * 3).replace("\n", line_end).encode(encoding), "misnamed.csv")
    assert reading.format == format_name
    assert [fields(record, expected) for record in reading.records] == [expected] * 3
    assert reading.rejects == []


@pytest.mark.parametrize("name", TAGGED)
def test_exports_joined_into_one_file(tmp_path, name):
    _, preamble, entry, expected = TAGGED[name]
    reading = read(tmp_path, (preamble + entry).encode("utf-8-sig") * 2)
    assert [fields(record, expected) for record in reading.records] == [expected] * 2


@pytest.mark.parametrize("name", TABLES)
def test_table_exports(tmp_path, name):
    row, expected = TABLES[name]
    [record] = read(tmp_path, as_csv([row, row.values()])).records
    assert fields(record, expected) == expected
    assert record.raw == row


def test_web_of_science_bibtex_has_authors_before_each_address(tmp_path):
    [record] = read(tmp_path, TAGGED["web of science bibtex"][2]).records
    assert {parse_affiliation(text).chain for text in record.affiliations} == {("Example Univ",)}


def test_html_named_xls_changes_its_header_in_mid_file(tmp_path):
    rows = [
        ["Title-题名", "Author-作者", "Keyword-关键词"],
        ["甲 &amp; 乙", "作者甲", "电网<br>储能"],
        ["Author-作者", "Title-书名", "Year-年", "Keyword-关键词"],
        ["作者乙", "丙", "2020", "风电;;光伏"],
    ]
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    page = f"<html><head><meta charset=gb2312></head><body><table>{body}</table></body></html>"
    reading = read(tmp_path, page.encode("gb18030"), "CNKI.xls")
    assert [(r.row, r.title, r.authors, r.keywords, r.year) for r in reading.records] == [
        (2, "甲 & 乙", ("作者甲",), ("电网", "储能"), None),
        (4, "丙", ("作者乙",), ("风电", "光伏"), 2020),
    ]


def test_web_of_science_tabs_are_not_quoted(tmp_path):
    text = 'PT\tTI\tPY\nJ\t"Smart" grids\t2020\t\nJ\t"Open quote\t2021\t\nJ\tPlain\t2022\t\n'
    assert [(r.title, r.year) for r in read(tmp_path, text).records] == [
        ('"Smart" grids', 2020),
        ('"Open quote', 2021),
        ("Plain", 2022),
    ]


def test_quotes_that_are_not_doubled(tmp_path):
    text = 'Title,Abstract,Year\n"One","The "smart" grid, at last",2020\n'
    assert [(r.abstract, r.year) for r in read(tmp_path, text).records] == [('The "smart" grid, at last', 2020)]


def test_scopus_rows_with_more_or_fewer_funding_texts_than_the_header(tmp_path):
    rows = [["Title", "Funding Text 1", "Funding Text 2", "Document Type", "EID"]]
    rows += [["A", *["funds"] * count, "Review", "2-s2.0-1"] for count in (1, 2, 4)]
    assert [record.type for record in read(tmp_path, as_csv(rows)).records] == ["review"] * 3


def test_every_sheet_with_titles_is_read(tmp_path):
    data = as_xlsx(
        notes=[["read me"]], first=[["标题"], ["甲"]], second=[[], ["题名", "年"], ["乙", 2020], [None, 2021]]
    )
    reading = read(tmp_path, data, "book.csv")
    assert [(record.title, record.row) for record in reading.records] == [("甲", 2), ("乙", 3)]
    assert [(reject.source, reject.row) for reject in reading.rejects] == [(f"{reading.path} [second]", 4)]
    assert reading.notes == ["sheet notes has no title column and was not read"]


def test_a_cell_that_quotes_a_citation_does_not_change_the_format(tmp_path):
    reading = read(tmp_path, as_csv([["title", "cite"], ["One", "\nTY  - JOUR\n@article{a,\ntitle={B}}"]]))
    assert [record.title for record in reading.records] == ["One"]
    assert reading.unused == ["cite"]


def test_a_row_whose_values_are_also_headers_stays_a_paper(tmp_path):
    reading = read(tmp_path, "题名,来源库,作者\nTI公司,期刊,作者甲\n标题,期刊,作者乙\n")
    assert [record.title for record in reading.records] == ["TI公司", "标题"]


def test_a_list_of_titles_keeps_its_commas(tmp_path):
    assert [r.title for r in read(tmp_path, "title\nGrids, old and new\nWind\n").records] == [
        "Grids, old and new",
        "Wind",
    ]


@pytest.mark.parametrize("title", ["∑∫≈≠ ★☆ ①②", "Café Müller", "鑫淼燚垚 x²≤μ", "R&notes; a<b and c>d"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unusual_text_is_not_taken_for_another_encoding_or_markup(tmp_path, title, encoding):
    assert read(tmp_path, as_csv([["title"], [title]]).encode(encoding)).records[0].title == title
