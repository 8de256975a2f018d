"""What people do to the graph, in Cypher or in a review, outlasts later ingests."""

from litkg.ingest.sync.decisions import count_decisions
from litkg.store import open_store
from tests.identity.library import PUBLIC, Library, paper

GRIDS = paper("Grids", "Smith, J.;Doe, A.", "PV;dam", institution="浙江大学")
LINK = "MATCH (p:Paper {title: $title}), (k:Keyword {name: $name}) CREATE (p)-[:%s]->(k)"


def test_a_deleted_edge_does_not_come_back(library):
    library.ingest("a.csv", GRIDS)
    library.run("MATCH ()-[e:HAS_KEYWORD]->(:Keyword {name: 'PV'}) DELETE e")
    library.run("MATCH (:Author {name: 'Doe, A.'})-[e:WROTE]->() DELETE e")
    library.run("MATCH (i:Institution) DETACH DELETE i")

    library.ingest("b.csv", GRIDS, GRIDS | {"authors": "Smith, John;Doe, Ann", "keywords": "pv;wind"})
    library.set_rules("thesaurus", "PV,solar")
    assert library.edges("HAS_KEYWORD") == [("Grids", "dam", "author"), ("Grids", "wind", "author")]
    assert library.edges("WROTE") == [("Smith, John", "Grids")]
    assert library.nodes("Institution") == []


def test_an_added_edge_stays_and_follows_the_thesaurus(embedded):
    embedded.ingest("a.csv", paper("Sun"))
    embedded.ingest("b.csv", GRIDS)
    embedded.run(LINK % "HAS_KEYWORD", title="Sun", name="PV")
    embedded.ingest("c.csv", paper("Sun", keywords="PV"))
    embedded.remove("b.csv", "c.csv")
    assert embedded.edges("HAS_KEYWORD") == [("Sun", "PV")]
    embedded.set_rules("thesaurus", "PV,solar")
    assert (embedded.edges("HAS_KEYWORD"), embedded.names("Keyword")) == ([("Sun", "solar")], ["solar"])
    embedded.set_rules("thesaurus", "")
    assert (embedded.edges("HAS_KEYWORD"), embedded.names("Keyword")) == ([("Sun", "PV")], ["PV"])


def test_a_graph_that_was_emptied_in_cypher_can_be_restored(embedded):
    embedded.ingest("a.csv", GRIDS | {"classification": "TM7"})
    before = embedded.everything()
    for label in PUBLIC:
        embedded.run(f"MATCH (n:{label}) DETACH DELETE n")
    embedded.ingest("a.csv", GRIDS | {"classification": "TM7"}, restore=True)
    assert embedded.everything() == before


def test_edited_properties_stay(embedded):
    embedded.ingest("a.csv", GRIDS | {"venue": "Natur"})
    embedded.run("MATCH (p:Paper), (k:Keyword {name: 'PV'}) SET p.venue = 'Nature', k.name = 'P.V.'")
    embedded.ingest("b.csv", GRIDS | {"venue": "Nature (London)", "date": "2020"}, paper("Sun", keywords="pv"))
    assert embedded.column("MATCH (p:Paper {year: 2020}) RETURN p.venue") == ["Nature"]
    assert embedded.names("Keyword") == ["P.V.", "dam"]


def test_a_node_with_someones_property_outlasts_a_merge_but_not_its_removal(embedded):
    embedded.ingest("a.csv", GRIDS)
    for label in ("Keyword", "Paper"):
        embedded.run(f"ALTER TABLE {label} ADD note STRING")
    embedded.run("MATCH (p:Paper), (k:Keyword {name: 'PV'}) SET p.note = 'read', k.note = 'ours'")
    embedded.set_rules("thesaurus", "PV,solar\ndam,weir")
    assert embedded.names("Keyword") == ["PV", "solar", "weir"]
    embedded.remove("a.csv")
    assert (embedded.names("Keyword"), embedded.nodes("Paper")) == (["PV"], [])


def test_decisions_outlast_authors_keywords_and_the_removal_of_their_paper(embedded):
    embedded.ingest("a.csv", paper("Sun"))
    embedded.decide("Sun", "PV", True)
    embedded.decide("Sun", "dam", False)
    decided = embedded.everything()

    embedded.ingest("b.csv", paper("Sun", keywords="PV"))
    assert embedded.edges("HAS_KEYWORD") == [("Sun", "PV", "author")]
    embedded.remove("b.csv")
    assert embedded.everything() == decided
    embedded.remove("a.csv")
    assert embedded.nodes("Keyword") == embedded.nodes("Paper") == []
    embedded.ingest("a.csv", paper("Sun"))
    assert embedded.everything() == decided
    with open_store(embedded.settings) as store:
        assert count_decisions(store) == (1, 1)


def test_a_decision_can_be_changed_and_never_touches_an_authors_keyword(embedded):
    embedded.ingest("a.csv", paper("Sun", keywords="PV"))
    before = embedded.everything()
    for keyword in ("PV", "dam"):
        embedded.decide("Sun", keyword, True)
        embedded.decide("Sun", keyword, False)
    assert embedded.edges("HAS_KEYWORD") == [("Sun", "PV", "author")]
    assert embedded.edges("REJECTED_KEYWORD") == [("Sun", "PV"), ("Sun", "dam")]
    for keyword in ("PV", "dam"):
        embedded.decide("Sun", keyword, None)
    assert embedded.everything() == before


def test_predictions_go_when_they_become_facts_or_their_keyword_is_dropped(library):
    library.ingest("a.csv", GRIDS, paper("Sun"), paper("Wind", keywords="wind"))
    for name in ("PV", "dam", "wind"):
        library.run(LINK % "PREDICTED_KEYWORD", title="Sun", name=name)
    library.ingest("b.csv", paper("Sun", keywords="PV"))
    library.set_rules("thesaurus", "label,replace by\ndam,")
    assert library.edges("PREDICTED_KEYWORD") == [("Sun", "wind")]
    assert library.names("Keyword") == ["PV", "wind"]
    library.remove("a.csv", "b.csv")
    assert library.nodes("Keyword") == []


def test_other_peoples_nodes_edges_and_properties_are_untouched(neo4j_settings, tmp_path):
    library = Library(neo4j_settings, tmp_path)
    library.run(
        "CREATE (:Author {name: 'Smith, J.', key: 'smith j'})-[:WROTE]->(:Paper {id: 'p1', title: 'Grids'})"
        "-[:HAS_KEYWORD]->(:Keyword {id: 'k1', name: 'PV'})"
    )
    library.ingest("a.csv", GRIDS)
    library.run(
        "MATCH (p:Paper {id: $id}), (theirs:Keyword {id: 'k1'}), (k:Keyword {name: 'dam'}) "
        "SET p.shelf = 7 CREATE (p)-[:HAS_KEYWORD]->(theirs), (:Reader)-[:FOLLOWS]->(k)",
        id=library.nodes("Paper")[0]["id"],
    )
    foreign = (
        "MATCH (n) WHERE n.id IS NULL OR NOT n.id STARTS WITH 'lk' MATCH (n)-[e]-(m) "
        "RETURN [labels(n)[0], coalesce(n.name, ''), type(e), coalesce(m.id, ''), toString(size(keys(n)))]"
    )
    before = library.column(foreign)
    assert len(before) == 6

    library.ingest("b.csv", GRIDS | {"date": "2020"})
    library.set_rules("thesaurus", "PV,solar\ndam,weir")
    assert library.column("MATCH (p:Paper {year: 2020}) RETURN p.shelf") == [7]
    assert "1 bare Paper node" in library.remove("a.csv", "b.csv").text()
    assert library.column(foreign) == before
    library.ingest("a.csv", GRIDS)
    assert library.edges("HAS_KEYWORD") == [("Grids", "solar", "author"), ("Grids", "weir", "author")]
