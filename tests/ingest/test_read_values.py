"""Keywords, authors and dates, as their whole file shows them to be meant."""

import pytest

from litkg.ingest.cleaning.authors import author_key, author_short_key
from litkg.ingest.cleaning.dates import parse_date
from tests.ingest.reading_helpers import as_csv, read, read_column


@pytest.mark.parametrize(
    ("others", "value", "expected"),
    [
        ([], "TCP/IP", ["TCP/IP"]),
        ([], "1,2-二氯乙烷", ["1,2-二氯乙烷"]),
        ([], "deep learning", ["deep learning"]),
        (["甲;乙"], "输入/输出", ["输入/输出"]),
        (["甲;乙"], "脊柱炎,强直性", ["脊柱炎,强直性"]),
        (["甲;乙"], "教育,护理;思政", ["教育,护理", "思政"]),
        (["电网;储能"], "电网，储能", ["电网", "储能"]),
        (["甲;乙"], "矩阵、解、秩", ["矩阵", "解", "秩"]),
        (["甲,乙"], "N,N-二甲基甲酰胺,K(m,n)方程,超重/肥胖", ["N,N-二甲基甲酰胺", "K(m,n)方程", "超重/肥胖"]),
        (["甲/乙"], "B/S架构/TCP/IP/GIS/Python", ["B/S架构", "TCP/IP", "GIS", "Python"]),
        (
            ["甲 乙 Ucinet"],
            "计量 Web of Science Ucinet CNKI SATI",
            ["计量", "Web of Science", "Ucinet", "CNKI", "SATI"],
        ),
        (["甲 乙"], "图书馆 Living Library 服务", ["图书馆", "Living Library", "服务"]),
        ([], "Keywords: “a b”; R&amp;D; f(a|b); ...; U.S.; last.", ["a b", "R&D", "f(a|b)", "U.S.", "last"]),
        ([], "['a, b', \"c's\"]", ["a, b", "c's"]),
    ],
)
def test_keywords(tmp_path, others, value, expected):
    assert list(read_column(tmp_path, "keywords", [value, *others], "keywords")[0]) == expected


def test_the_records_own_text_keeps_a_spaced_keyword_whole(tmp_path):
    rows = [
        ["标题", "关键词"],
        ["基于Apache SPARK的分析", "大数据 Apache SPARK 分析"],
        ["另一篇", "大数据 Apache FLINK 分析"],
    ]
    assert [record.keywords[1:-1] for record in read(tmp_path, as_csv(rows)).records] == [
        ("Apache SPARK",),
        ("Apache", "FLINK"),
    ]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Ghane, P.", ["Ghane, P."]),
        ("de Alpha, Ann Marie", ["de Alpha, Ann Marie"]),
        ("Alpha A., Beta B.C.", ["Alpha A.", "Beta B.C."]),
        ("Alpha, A., Beta, B.", ["Alpha, A.", "Beta, B."]),
        ("Alpha, Ann, Beta, Bo", ["Alpha, Ann", "Beta, Bo"]),
        ("Ann Alpha, Bo Beta, and Cy Gamma", ["Ann Alpha", "Bo Beta", "Cy Gamma"]),
        ("Alpha, Ann, Jr.", ["Alpha, Ann, Jr."]),
        ("Alpha, A; Food and Drug Group; et al.", ["Alpha, A", "Food and Drug Group"]),
        ("张三[1,2] 李四[1]", ["张三", "李四"]),
        ("张 三;李, 四;王五(指导)", ["张三", "李四", "王五"]),
        ("本报记者 张三 整理", ["张三"]),
        ("江玉杰; 吕连; JIANG Yujie; Lian Lü", ["江玉杰", "吕连"]),
        ("张三; 李四; ZHANG San; IL Si", ["张三", "李四"]),
        ("张三; Ann Alpha", ["张三", "Ann Alpha"]),
        ("张三; Ann Alpha; ZHANG San; Ann Alpha", ["张三", "Ann Alpha"]),
        ("张三/阿尔法,安/Beta,Bo A.", ["张三", "阿尔法,安", "Beta,Bo A."]),
        ("[Anonymous]", []),
    ],
)
def test_authors(tmp_path, value, expected):
    assert list(read_column(tmp_path, "authors", [value], "authors")[0]) == expected


def test_placeholders_are_no_abstract(tmp_path):
    assert read_column(tmp_path, "摘要", ["~~", "NA", "无", "<正>正文"], "abstract") == ["", "", "", "正文"]


def test_spellings_of_one_author_share_a_key_and_others_do_not():
    people = [
        ["Ghane, P.", "P. Ghane", "Ghane P", "GHANE, P", "P.Ghane"],
        ["Ghane, Parisa", "Parisa Ghane"],
        ["Nominé, J.-P.", "J. -P. Nomine", "Nomine JP"],
        ["JIANG Yujie", "Jiang, Yu-Jie", "Yujie JIANG"],
        ["van der Alpha, Jan", "Jan van der Alpha"],
        ["張三", "张三"],
        ["张三丰"],
    ]
    keys = [{author_key(name) for name in names} for names in people]
    assert [len(found) for found in keys] == [1] * len(people)
    assert len(set.union(*keys)) == len(people)
    assert author_short_key("Ghane, Parisa") == author_short_key("P. Ghane") != author_short_key("Ghane, Q.")


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("2019-04-19", ["2019/4/19 10:00", "2019年4月19日", "20190419", "43574", "19 Apr 2019", "2019 Apr 19"]),
        ("2019-04-19", ["19-Apr-19", "4/19/19", "19.04.2019", "April 19th, 2019", "２０１９－０４－１９"]),
        ("2019-04", ["2019-04", "201904", "2019年4月", "04/2019", "2019 Apr-May", "2019/04//"]),
        ("2019", ["2019", "2019.0", "2.019E+03", "2,019", "2019年第4期", "2019年04期", "2019,38(020):30-40"]),
        ("2019", ["2019-2020", "Spring 2019", "2019-02-30", "01/02/2019"]),
        ("", ["soon", "0", "Apr-19", "99999999"]),
    ],
)
def test_dates(expected, spellings):
    assert {text: parse_date(text).iso() for text in spellings} == dict.fromkeys(spellings, expected)


def test_day_and_month_follow_the_file_or_are_not_guessed(tmp_path):
    assert read_column(tmp_path, "date", ["01/02/2024", "25/02/2024"], "date")[0] == "2024-02-01"
    assert read_column(tmp_path, "date", ["01/02/2024", "02/25/2024"], "date")[0] == "2024-01-02"
    reading = read(tmp_path, "title,date\nOne,01/02/2024\n")
    assert reading.records[0].date == "2024"
    assert "either way round" in reading.notes[0] and "row 2 (01/02/2024)" in reading.notes[0]


def test_a_year_that_excel_added_to_a_date_is_not_kept(tmp_path):
    reading = read(tmp_path, "TI,PD,PY\nOne,2026-06-15,2007\n")
    assert (reading.records[0].year, reading.records[0].date, len(reading.notes)) == (2007, "2007", 1)


def test_fillers_in_a_list_are_nobody_and_nowhere(tmp_path):
    [record] = read(tmp_path, 'Title,Authors,Affiliations\nIce,"Orlak, P; et al.",NA; Norvik University; NA\n').records
    assert (record.authors, record.affiliations) == (("Orlak, P",), ("Norvik University",))


def test_names_in_litkgs_own_export_are_not_split_again(tmp_path):
    [record] = read(tmp_path, 'Title,Authors,Name of database\nIce,"霍尔,加利; 史国强",litkg\n').records
    assert record.authors == ("霍尔,加利", "史国强")
