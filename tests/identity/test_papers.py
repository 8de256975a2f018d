"""Which records are one paper."""

from itertools import permutations

import pytest

from litkg.ingest.identity.papers import COMMON_TITLE, group_papers, paper_seed
from litkg.ingest.record import Record
from litkg.ingest.sync.entries import entry_of
from tests.identity.library import paper


def record(title="Editorial", authors="", **fields):
    return {"title": title, "authors": tuple(filter(None, authors.split(";"))), **fields}


def grouped(records):
    entries = [entry_of(Record(1, {"number": str(number)}, **fields)) for number, fields in records]
    numbers = {entry.id: number for entry, (number, _) in zip(entries, records, strict=True)}
    papers = group_papers(entries, {entry.id: paper_seed(entry) for entry in entries})
    return " ".join(sorted("".join(sorted(str(numbers[entry.id]) for entry in one)) for one in papers))


TEXT = "We study the dams and grids of the north."
CASES = {
    "one DOI": ("01", record("Grids", doi="10.1/a"), record("电网", "张三", doi="10.1/a")),
    "two DOIs from two databases": ("01", record("电网", "张三", doi="10.1/a"), record("电网", "张三", doi="10.2/b")),
    "respelt": ("01", record("Über Grids: a Review", "Smith, John A."), record("UBER GRIDS - A REVIEW.", "Smith J")),
    "authors in another order": ("01", record(authors="张三;李四"), record(authors="李四;张三", year=2020)),
    "other authors": ("0 1", record(authors="张三", year=2020), record(authors="李四", year=2020)),
    "other years": ("0 1", record(authors="张三", year=2020), record(authors="张三", year=2021)),
    "online first": ("01", *(record(authors="张三", year=year, abstract=TEXT) for year in (2020, 2021))),
    "reprinted years later": ("0 1", *(record(authors="张三", year=year, abstract=TEXT) for year in (2020, 2023))),
    "surname first, no comma": ("01", record(authors="Raber Jacob"), record(authors="Raber, Jacob")),
    "other journals": ("0 1", record(year=2020, venue="Nature"), record(year=2020, venue="Science")),
    "other DOIs, no authors": ("0 1", record(doi="10.1/a"), record(doi="10.1/b")),
    "other abstracts, no authors": ("0 1", record(abstract="On dams."), record(abstract="On grids.")),
    "an abstract cut short": ("01", record(abstract="On dams and..."), record(abstract="On dams and grids.")),
    "signs in a title": ("0 1", record("Learning C", "张三"), record("Learning C++", "张三")),
    "title alone": ("01", record(), record(authors="张三", year=2020)),
    "each lacks something": ("01", record(year=2020), record(authors="张三")),
    "first author alone": ("01", record(authors="张三"), record(authors="张三;李四")),
    "a thesis and its article": (
        "0 1",
        record(authors="张三", venue="浙大"),
        record(authors="张三;李四", venue="学报"),
    ),
    "could be either author": ("0 1 2", record(), record(authors="张三"), record(authors="李四")),
    "could be either year": (
        "0 1 2",
        record(authors="张三"),
        record(authors="张三", year=2020),
        record(authors="张三", year=2021),
    ),
    "an ambiguous record holds up no other": (
        "0 12 3",
        record(),
        record(authors="张三"),
        record(authors="张三", year=2020),
        record(authors="李四"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_grouping_in_any_order(case):
    expected, *records = CASES[case]
    assert {grouped(order) for order in permutations(enumerate(records))} == {expected}


def test_a_very_common_title_joins_only_equal_records():
    records = [record(authors="张三", year=2020)] * 2 + [record(authors="张三")]
    records += [record(authors=f"Author{n}, A") for n in range(COMMON_TITLE)]
    assert {"01", "2"} <= set(grouped(list(enumerate(records))).split())


def test_a_fuller_record_fills_gaps_and_erases_nothing(embedded):
    embedded.ingest("a.csv", paper("Grids", "Smith, J.", "dam", abstract="On grids.", date="2020"))
    [first] = embedded.nodes("Paper")
    summary = embedded.ingest("b.csv", paper("GRIDS", "Smith, John", "grid", date="2020-05-06", doi="10.1000/a"))

    assert (summary.records, summary.new_papers, summary.updated_papers, summary.duplicates) == (1, 0, 1, 1)
    assert embedded.nodes("Paper") == [first | {"date": "2020-05-06", "doi": "10.1000/a", "authors": "Smith, John"}]
    assert embedded.edges("HAS_KEYWORD") == [("Grids", "dam", "author"), ("Grids", "grid", "author")]
    assert embedded.edges("WROTE") == [("Smith, John", "Grids")]


def test_merged_papers_keep_both_ids_and_get_them_back(library):
    library.ingest("a.csv", paper("电网研究", "张三"), paper("Grids", "Zhang, San", doi="10.1000/a"))
    library.decide("电网研究", "电网", True)
    library.decide("Grids", "dam", False)
    ids, before = {node["id"] for node in library.nodes("Paper")}, library.everything()

    assert library.ingest("bridge.csv", paper("电网研究", "张三", doi="10.1000/a")).merged_papers == 1
    [merged] = library.nodes("Paper")
    assert {merged["id"], *merged["aliases"]} == ids
    assert library.edges("HAS_KEYWORD") == [(merged["title"], "电网", "accepted")]
    assert library.edges("REJECTED_KEYWORD") == [(merged["title"], "dam")]

    library.remove("bridge.csv")
    assert library.everything() == before


def test_records_are_kept_as_read(embedded):
    embedded.ingest("a.csv", paper("Grids", keywords="a grid;;dam;"))
    [raw] = embedded.column("MATCH (r:LitkgRecord) WHERE r.paper = $id RETURN r.raw", id=embedded.id_of("Grids"))
    assert '"keywords":"a grid;;dam;"' in raw
