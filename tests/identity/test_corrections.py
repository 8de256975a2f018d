"""Correcting, moving and reading files again loses no paper, id or decision."""

import shutil

import pytest

from litkg import api
from litkg.errors import InputError, StoreError
from litkg.ingest.sync import synchroniser
from litkg.ingest.sync.entries import to_json
from tests.identity.library import paper

AUTHORS = ["Orlak, Pia; Venn, Tomas", "Quill, Ada; Ode, Bea"]


def month(name, count=4):
    return [
        paper(f"{name} study {n * 'x'}{n}", f"{name}son{'a' * n}, A.", f"{name};k{n}", date="2020")
        for n in range(count)
    ]


def titles(library):
    return library.column("MATCH (p:Paper) RETURN p.title")


def in_inbox(library, name, papers):
    library.file(f"inbox/{name}", papers)
    nightly = library.settings.nightly.model_copy(update={"settle_seconds": 0})
    return api.ingest_inbox(
        settings=library.settings.model_copy(update={"inbox": library.folder / "inbox", "nightly": nightly})
    )


def test_replace_takes_out_only_the_version_that_the_file_corrects(library):
    january, february = month("January"), month("February")
    library.ingest("a/savedrecs.csv", *january)
    library.ingest("a/savedrecs.csv", *february)
    shutil.move(library.folder / "a", library.folder / "moved")
    preview = library.ingest("moved/savedrecs.csv", *february[1:], replace=True, dry_run=True)
    assert preview.removed_papers == 1 and february[0]["title"] in preview.text() and len(titles(library)) == 8
    assert library.ingest("moved/savedrecs.csv", *february[1:], replace=True).removed_papers == 1
    assert titles(library) == sorted(row["title"] for row in january + february[1:])


@pytest.mark.parametrize(
    ("new", "cause"), [(month("March"), "unclear which stored file"), (month("January", 20), "looks cut short")]
)
def test_replace_refuses_where_it_could_lose_papers(embedded, new, cause):
    embedded.ingest("savedrecs.csv", *month("January", 30))
    before = embedded.everything()
    with pytest.raises(InputError, match=cause):
        embedded.ingest("savedrecs.csv", *new, replace=True)
    assert embedded.everything() == before


def test_a_file_that_two_folders_gave_stays_until_both_are_removed(library):
    for folder in "ab":
        library.ingest(f"{folder}/papers.csv", *month("May"))
    assert "stays, because it also came from" in library.remove("a").text()
    assert len(titles(library)) == 4
    library.remove("b")
    assert titles(library) == []


@pytest.mark.parametrize(
    "change", [{"title": "Frost loads on rural feeders"}, {"date": "2019"}, {"authors": "Orlak, Pia; Vann, Tomas"}]
)
@pytest.mark.parametrize("way", ["replace", "inbox"])
def test_a_corrected_paper_keeps_its_id_and_decisions(embedded, change, way):
    wrong = paper("Frost laods on rural feeders", AUTHORS[0], "icing;feeder", date="2020")
    embedded.ingest("inbox/papers.csv", wrong, *month("May"))
    known_as = embedded.id_of(wrong["title"])
    embedded.decide(wrong["title"], "sag", False)
    corrected = [wrong | change, *month("May")]
    if way == "inbox":
        in_inbox(embedded, "papers.csv", corrected)
    else:
        embedded.ingest("inbox/papers.csv", *corrected, replace=True)
    title = corrected[0]["title"]
    assert len(titles(embedded)) == 5 and embedded.id_of(title) == known_as
    assert embedded.edges("REJECTED_KEYWORD") == [(title, "sag")]
    embedded.remove("inbox/papers.csv")
    embedded.ingest("again.csv", *corrected)
    assert embedded.edges("REJECTED_KEYWORD") == [(title, "sag")]


def test_the_inbox_takes_next_months_export_as_new(embedded):
    embedded.ingest("inbox/savedrecs.csv", *month("January"))
    in_inbox(embedded, "savedrecs.csv", month("January")[1:] + month("February"))
    assert len(titles(embedded)) == 8


def test_a_file_that_the_store_refuses_holds_up_no_other(embedded, monkeypatch):
    carry_out = synchroniser.carry_out

    def refusing(tx, linker, request):
        if any(entry.fields.title == "Too much" for entry in request.add):
            raise StoreError("out of memory")
        return carry_out(tx, linker, request)

    monkeypatch.setattr(synchroniser, "carry_out", refusing)
    embedded.ingest("first.csv", *month("May"))
    embedded.file("inbox/a.csv", [paper("Too much")])
    summary = in_inbox(embedded, "b.csv", month("June"))
    assert len(titles(embedded)) == 8 and "a.csv: out of memory" in summary.text()
    embedded.ingest("last.csv", *month("July"))
    assert len(titles(embedded)) == 12


def test_a_large_collaboration_is_stored_in_proportion_to_its_names(embedded):
    authors = "; ".join(f"{''.join(chr(97 + int(d)) for d in f'{n:03}')}sen, Ada" for n in range(600))
    places = "; ".join(f"University of {''.join(chr(97 + int(d)) for d in f'{n:03}')}" for n in range(200))
    embedded.ingest("big.csv", *(paper(f"Collisions {n}", authors, institution=places, date="2020") for n in range(3)))
    people = embedded.nodes("Author")
    assert len(people) == 600 and max(len(person["tally"]) for person in people) < 3 * 150


def test_a_better_reader_reaches_stored_papers(library):
    """A record as an earlier cleaner stored it, with an author's name split and two replies under one id."""
    library.ingest("papers.csv", paper("Icing", "欧阳, 岚青; 穆, 远舟", "覆冰", date="2020"))
    library.decide("Icing", "弧垂", True)
    known_as, [record] = library.id_of("Icing"), library.nodes("LitkgRecord")
    fields = to_json({"title": "Icing", "year": 2020, "authors": ["欧阳", "岚青", "穆远舟"], "keywords": ["覆冰"]})
    old = record | {"id": "lkr_old", "fields": fields}
    with api.Library(library.settings) as opened, opened.store(write=True) as store:

        def as_earlier(tx):
            tx.delete_unused("LitkgRecord", [record["id"]])
            tx.create_nodes("LitkgRecord", [old])
            for label in ("LitkgSource", "LitkgLedger"):
                tx.update_nodes(label, [{"id": node["id"], "records": '["lkr_old"]'} for node in tx.nodes(label)])
            tx.set_state("rules-applied", False)

        store.write(as_earlier)
        opened.ingest()
        assert library.names("Author") == ["岚青", "欧阳", "穆远舟"]
        store.write(lambda tx: tx.set_state("reading", 1))
    (library.folder / "papers.csv").unlink()
    api.ingest(settings=library.settings)
    assert library.names("Author") == ["欧阳岚青", "穆远舟"] and library.id_of("Icing") == known_as
    assert ("Icing", "弧垂", "accepted") in library.edges("HAS_KEYWORD")


def test_one_doi_joins_a_translation_but_not_the_chapters_of_a_book(embedded):
    translated = [
        paper(title, names, doi="10.5555/1") for title, names in (("Icing", "Mu, Y."), ("覆冰研究", "穆远舟"))
    ]
    chapters = [paper(title, AUTHORS[0], doi="10.5555/2") for title in ("Frost loads", "Relay testing", "Heat pumps")]
    assert embedded.ingest("papers.csv", *translated, *chapters).new_papers == 4


def test_the_authors_file_merges_and_splits_and_can_be_undone(embedded):
    embedded.ingest(
        "papers.csv",
        paper("One", "Orlak, Pia; 王伟", institution="北岚大学"),
        paper("Two", "Orlak, P.N.", institution="Univ Tarn"),
        paper("Three", "Orlak, Pia; 王伟", institution="北岚大学"),
    )
    before = embedded.shape()
    embedded.set_rules("authors", 'name,alias,paper\n"Orlak, Pia","Orlak, P.N.",\n王伟,,Three\n')
    assert embedded.names("Author") == ["Orlak, Pia", "王伟", "王伟"]
    assert [title for name, title in embedded.edges("WROTE") if name == "Orlak, Pia"] == ["One", "Three", "Two"]
    embedded.set_rules("authors", "")
    assert embedded.shape() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("keyword,count\nicing,12\nsag,7\n", "not those of a thesaurus"),
        ("icing,12\nsag,7\n", "holds numbers"),
        (" ", "empty"),
    ],
)
def test_what_is_no_thesaurus_changes_nothing(embedded, text, cause):
    embedded.ingest("papers.csv", paper("One", keywords="icing;sag;ice"))
    embedded.set_rules("thesaurus", "ice,icing\n")
    with pytest.raises(InputError, match=cause):
        embedded.set_rules("thesaurus", text)
    assert embedded.names("Keyword") == ["icing", "sag"]
