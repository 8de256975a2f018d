"""Publishing, sheets, review and rollback, for the kinds of link beside keywords."""

import pytest

from litkg import api
from tests.runs.library import write_csv

CLASSES = [("Bare", "TM614", 0.8), ("Bare", "TM615", 0.3)]
PAIRS = {
    "synonyms": [("solar power", "wind power", 0.9)],
    "broader": [("wind power", "grid", 0.8), ("grid", "储能", 0.7)],
    "topics": [("Bare", "grid", 0.6), ("Wind", "grid", 0.1)],
}


def test_every_kind_is_published_with_its_reason_and_rolled_back(library):
    first = library.publish(classes=CLASSES, **PAIRS)
    assert library.summary.edges["PREDICTED_TOPIC"] == 2  # a score is not held to the least probability
    library.publish(broader=[("forecasting", "grid", 0.5)])
    assert library.edges("PREDICTED_BROADER") == [("forecasting", "grid")]
    assert library.edges("PREDICTED_SYNONYM") == library.edges("PREDICTED_TOPIC") == []

    api.rollback(settings=library.settings)
    for edge, links in (("SYNONYM", "synonyms"), ("BROADER", "broader"), ("TOPIC", "topics")):
        expected = sorted((start, end, score, first, f"why {end}") for start, end, score in PAIRS[links])
        assert library.edges(f"PREDICTED_{edge}", "score", "run", "why") == expected
    assert library.edges("PREDICTED_CLASS", "probability", "why") == [(*row, f"why {row[1]}") for row in CLASSES]


def test_a_run_on_a_subset_leaves_the_links_between_keywords(local_library):
    local_library.publish(**PAIRS)
    local_library.publish(only=["Bare"], topics=[("Bare", "储能", 0.5)], broader=[("grid", "forecasting", 0.5)])
    assert local_library.edges("PREDICTED_TOPIC") == [("Bare", "储能"), ("Wind", "grid")]
    assert local_library.edges("PREDICTED_BROADER") == [("grid", "储能"), ("wind power", "grid")]


def test_a_rejected_class_stays_rejected_through_a_new_run_and_a_rollback(library):
    library.publish(classes=CLASSES)
    assert library.decide("classes", ("Bare", "TM614", "reject")).rejected == 1
    for change in (lambda: library.publish(classes=CLASSES), lambda: api.rollback(settings=library.settings)):
        change()
        assert library.edges("PREDICTED_CLASS") == [("Bare", "TM615")]
        assert library.edges("REJECTED_CLASS") == [("Bare", "TM614")]

    library.decide("classes", ("Bare", "TM615", "accept"))
    assert ("Bare", "TM615", "accepted") in library.edges("INSTANCE_OF", "source")
    assert library.edges("PREDICTED_CLASS") == []


def test_an_accepted_synonym_merges_two_keywords_until_it_is_undone(library):
    before, link = library.edges("HAS_KEYWORD"), ("solar power", "wind power")
    library.publish(**PAIRS)
    assert library.edges("HAS_KEYWORD") == before

    library.decide("synonyms", (*link, "accept"))
    library.ingest("more.csv", [("Panels on roofs", "Solar Power", "")])
    assert "solar power" not in {name.lower() for name in library.keywords()}
    assert library.edges("PREDICTED_SYNONYM") == []
    api.remove([library.folder / "more.csv"], settings=library.settings)
    assert ("Solar", "wind power") in library.edges("HAS_KEYWORD")

    [reversal] = library.decide("synonyms", (*link, "undo")).reversed
    assert (reversal.row, reversal.was, reversal.now) == (2, "accepted", "undecided")
    assert library.edges("HAS_KEYWORD") == before


def test_a_rejected_synonym_is_not_proposed_in_either_direction(local_library):
    local_library.publish(**PAIRS)
    local_library.decide("synonyms", ("solar power", "wind power", "reject"))
    assert local_library.edges("PREDICTED_SYNONYM") == []
    local_library.publish(synonyms=[("wind power", "solar power", 0.9), ("储能", "grid", 0.9)])
    assert local_library.edges("PREDICTED_SYNONYM") == [("储能", "grid")]


def test_an_accepted_name_merges_two_institutions(local_library):
    short, long = "福建师大", "福建师范大学"
    rows = [("title", "institution"), ("One paper", short), ("Another paper", long)]
    api.ingest(write_csv(local_library.folder / "named.csv", rows), settings=local_library.settings)
    local_library.publish(aliases=[(short, long, 0.9)])
    assert local_library.edges("PREDICTED_ALIAS") == [(short, long)]
    local_library.decide("aliases", (short, long, "accept"))
    assert set(local_library.institutions) == {long}
    local_library.decide("aliases", (short, long, "undo"))
    assert set(local_library.institutions) == {short, long}


def test_accepted_broader_links_become_edges_and_never_make_a_cycle(library):
    library.publish(**PAIRS)
    library.decide("broader", ("wind power", "grid", "accept"), ("grid", "储能", "accept"))
    assert library.edges("BROADER") == [("grid", "储能"), ("wind power", "grid")]
    assert library.edges("PREDICTED_BROADER") == []

    typed = write_csv(
        library.folder / "typed.csv", [("keyword", "broader", "decision"), ("储能", "Wind Power", "accept")]
    )
    [miss] = api.review(typed, settings=library.settings).unmatched
    assert "is accepted as narrower" in miss.reason
    api.unpublish(settings=library.settings)
    assert library.edges("BROADER") == [("grid", "储能"), ("wind power", "grid")]


def test_a_rejected_topic_goes_at_once(local_library):
    local_library.publish(**PAIRS)
    local_library.decide("topics", ("Bare", "grid", "reject"))
    assert local_library.edges("PREDICTED_TOPIC") == [("Wind", "grid")]


def test_review_names_each_decision_that_a_sheet_reverses(local_library):
    local_library.review(("Bare", "grid", "accept"), ("Bare", "储能", "reject"), ("Wind", "grid", "reject"))
    summary = local_library.review(("Bare", "grid", "reject"), ("Bare", "储能", "reject"), ("Wind", "grid", "undo"))
    assert summary.lines()[1:4] == [
        "Earlier decisions that this sheet reversed: 2",
        "  row 2: A paper without keywords → grid was accepted, and is now rejected",
        "  row 4: Forecasting wind power → grid was rejected, and is now undecided",
    ]


@pytest.mark.parametrize("accepted", [False, True])
def test_the_thesaurus_for_vosviewer_has_no_chains(local_library, accepted):
    local_library.publish(synonyms=[("solar power", "wind power", 0.9), ("储能", "wind power", 0.8)])
    if accepted:
        local_library.decide("synonyms", ("储能", "wind power", "accept"))
        local_library.publish(synonyms=[("solar power", "grid", 0.9), ("wind power", "grid", 0.8)])
    summary = api.export_thesaurus(local_library.folder / "thesaurus.txt", settings=local_library.settings)
    lines = [tuple(line.split("\t")) for line in summary.path.read_text(encoding="utf-8").splitlines()]
    if accepted:
        assert lines[1:] == [("solar power", "grid"), ("wind power", "grid"), ("储能", "grid")]
    else:
        assert lines == [("label", "replace by"), ("solar power", "wind power"), ("储能", "wind power")]
    assert (summary.accepted, summary.proposed) == (int(accepted), 2)


def with_institutions(library):
    rows = [("title", "institution"), *((f"A paper of {name}", name) for name in ("甲大学", "乙大学", "丙大学"))]
    api.ingest(write_csv(library.folder / "named.csv", rows), settings=library.settings)
    library.institution_links = {
        "affiliations": [
            ("Bare", "甲大学", 0.7),
            ("Bare", "乙大学", 0.3),
            ("Wind", "甲大学", 0.5),
            ("Solar", "甲大学", 0.1),
        ],
        "partners": [
            ("甲大学", "乙大学", 0.04),
            ("乙大学", "甲大学", 0.04),
            ("甲大学", "丙大学", 0.02),
            ("丙大学", "甲大学", 0.02),
        ],
    }
    library.publish(**library.institution_links)
    return library


def test_decisions_on_a_papers_institutions_last_until_they_are_undone(library):
    with_institutions(library)
    assert library.edges("PREDICTED_PUBLISHED") == [("乙大学", "Bare"), ("甲大学", "Bare"), ("甲大学", "Wind")]
    library.decide("affiliations", ("Bare", "甲大学", "accept"), ("Bare", "乙大学", "reject"))
    own = "MATCH (i:Institution)-[e:PUBLISHED {source: 'accepted'}]->(p:Paper) RETURN i.name AS i, p.id AS p"
    for _ in range(2):
        assert library.edges("PREDICTED_PUBLISHED") == [("甲大学", "Wind")]
        assert library.edges("REJECTED_PUBLISHED") == [("乙大学", "Bare")]
        assert api.query(own, settings=library.settings).rows == [{"i": "甲大学", "p": library.ids["Bare"]}]
        library.publish(**library.institution_links)
    assert len(library.decide("affiliations", ("Bare", "甲大学", "undo"), ("Bare", "乙大学", "undo")).reversed) == 2
    assert api.query(own, settings=library.settings).rows == library.edges("REJECTED_PUBLISHED") == []

    library.publish(only=["Bare"], affiliations=[("Bare", "丙大学", 0.9)])
    assert library.edges("PREDICTED_PUBLISHED") == [("丙大学", "Bare"), ("甲大学", "Wind")]
    api.remove([library.folder / "named.csv"], settings=library.settings)
    assert library.institutions == {}


def test_a_decision_on_partners_holds_in_both_directions(local_library):
    library = with_institutions(local_library)
    assert len(library.edges("PREDICTED_PARTNER")) == 4  # they are not held to the least probability
    library.decide("partners", ("甲大学", "乙大学", "accept"), ("丙大学", "甲大学", "reject"))
    for _ in range(2):
        assert library.edges("PREDICTED_PARTNER") == []
        assert library.edges("ACCEPTED_PARTNER") == [("乙大学", "甲大学"), ("甲大学", "乙大学")]
        library.publish(**library.institution_links)
