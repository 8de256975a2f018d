"""One node for one keyword, institution, author or class, and the user's rules for them."""

import pytest

from litkg.errors import InputError
from litkg.ingest.rules.files import read_institutions, read_thesaurus
from litkg.text.spelling import keyword_id, keyword_key
from tests.identity.library import paper

UNIVERSITY, SCHOOL = "华北电力大学", "华北电力大学经济与管理学院"


def test_the_commonest_spelling_is_the_name(embedded):
    embedded.ingest("a.csv", paper("A", keywords="Smart Grids;smart grids"))
    embedded.ingest("b.csv", paper("B", keywords="smart-grid"), paper("C", keywords="smart-grid"))
    assert embedded.names("Keyword") == ["smart-grid"]
    assert len(embedded.edges("HAS_KEYWORD")) == 3
    embedded.remove("b.csv")
    assert embedded.names("Keyword") == ["Smart Grids"]


def test_a_thesaurus_applies_to_what_is_stored_and_can_be_undone(library):
    library.ingest(
        "a.csv", paper("A", keywords="PV;photovoltaics;研究"), paper("B", keywords="PV"), paper("C"), paper("D")
    )
    library.decide("C", "PV", True)
    library.decide("C", "研究", True)
    library.decide("D", "PV", False)
    before = library.everything()

    summary = library.set_rules("thesaurus", "label\treplace by\npv\tPhotovoltaics\n研究\t\n")
    assert summary.updated_papers == 4
    [keyword] = library.nodes("Keyword")
    assert (keyword["name"], keyword["aliases"]) == ("Photovoltaics", [keyword_id(keyword_key("PV"))])
    assert [(title, source) for title, _, source in library.edges("HAS_KEYWORD")] == [
        ("A", "author"),
        ("B", "author"),
        ("C", "accepted"),
    ]
    assert library.edges("REJECTED_KEYWORD") == [("D", "Photovoltaics")]

    library.set_rules("thesaurus", "")
    assert library.everything() == before


def test_the_graph_keeps_its_thesaurus_where_the_setting_is_missing(embedded):
    plain = embedded.settings
    embedded.ingest("a.csv", paper("A", keywords="PV"))
    embedded.set_rules("thesaurus", "PV,solar power")
    embedded.settings = plain
    assert "`thesaurus` is not set" in embedded.ingest("b.csv", paper("B", keywords="PV")).text()
    assert embedded.names("Keyword") == ["solar power"]


@pytest.mark.parametrize(
    "text",
    [
        "label\treplace by\nPV\tsolar\nsolar\tSolar power\n研究\n",
        "PV,solar\nsolar,Solar power\n研究,\n",
        '<b>PV</b>,solar\nsolar,"Solar\npower&nbsp;"\n研究,\n',
        "Our thesaurus\n\n替换为,备注,关键词\nsolar,x,PV\nSolar power,,solar\n,,研究\n",
    ],
)
def test_forms_of_a_thesaurus(tmp_path, text):
    (tmp_path / "t.txt").write_text(text, encoding="utf-8")
    assert read_thesaurus(tmp_path / "t.txt") == {"研究": ""} | dict.fromkeys(
        ["pv", "solar", "solarpower"], "Solar power"
    )


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_thesaurus, "a,b\nb,c\nc,a\n", "leads back to itself"),
        (read_thesaurus, "a,b\nA,c\n", "row 2: 'A' is replaced by 'c', but row 1 says 'b'"),
        (read_thesaurus, "a,b\n,c\n", "row 2: the label has no letter"),
        (read_thesaurus, "from here\nto there\n", "one column"),
        (read_institutions, "name,parent\n甲大学,乙大学\n乙大学,甲大学\n", "leads back to itself"),
        (read_institutions, "name,alias\n甲大学,甲\n乙大学,甲\n", "row 3: '甲' is an alias of '乙大学'"),
        (read_institutions, "unit,above\n甲大学,乙大学\n", "no header"),
    ],
)
def test_rules_that_make_no_sense(tmp_path, read, text, message):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.csv")


def test_institutions_have_parents_and_take_the_users_word(embedded):
    embedded.ingest("a.csv", paper("A", "王伟", institution=SCHOOL), paper("B", "王伟", institution="华电学院"))
    before = embedded.everything()
    assert embedded.edges("PART_OF") == [(SCHOOL, UNIVERSITY)]
    assert embedded.names("Author") == ["王伟", "王伟"]

    embedded.set_rules("institutions", f"名称,别名,上级\n{UNIVERSITY},华电学院;NCEPU,教育部\n")
    assert embedded.edges("PUBLISHED") == [(UNIVERSITY, "B"), (SCHOOL, "A")]
    assert embedded.edges("PART_OF") == [(UNIVERSITY, "教育部"), (SCHOOL, UNIVERSITY)]
    assert embedded.column("MATCH (i:Institution {name: $name}) RETURN i.kind", name=UNIVERSITY) == ["university"]

    embedded.set_rules("institutions", "")
    assert embedded.everything() == before


def test_namesakes_are_joined_by_a_parent_institution_or_a_co_author(library):
    def people():
        return library.column("MATCH (a:Author {name: '王伟'})-[:WROTE]->(p) WITH a, count(p) AS n RETURN n")

    library.ingest(
        "a.csv",
        paper("A", "王伟", institution=SCHOOL),
        paper("B", "王伟", institution=UNIVERSITY),
        paper("C", "王伟;李娜", institution="浙江大学"),
        paper("D", "李娜;王伟"),
        paper("E", "王伟"),
    )
    before, ids = library.everything(), {author["id"] for author in library.nodes("Author")}
    assert people() == [1, 2, 2]

    library.ingest("b.csv", paper("F", "王伟;李娜", institution=UNIVERSITY))
    assert people() == [1, 5]
    assert {old for author in library.nodes("Author") for old in [author["id"], *(author["aliases"] or [])]} == ids

    library.remove("b.csv")
    assert library.everything() == before


def test_classes_follow_the_taxonomy(embedded):
    embedded.ingest("a.csv", paper("A", classification="TM73"), paper("B", classification="Optics"))
    codes = "MATCH (a:Concept)-[:SUBCLASS_OF]->(b) RETURN a.code + '<' + b.code"
    assert embedded.column(codes) == ["TM73<TM7", "TM7<TM", "TM<T"]
    embedded.set_rules("taxonomy", "code,name,parent\nTM73,调度,\n,Physics,\n,Optics,Physics\n")
    assert embedded.edges("INSTANCE_OF") == [("A", "调度"), ("B", "Optics")]
    assert ("Optics", "Physics") in embedded.edges("SUBCLASS_OF")
