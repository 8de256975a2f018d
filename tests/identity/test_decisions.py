"""Decisions on classes and on pairs, and indexers' terms."""

from litkg import api
from litkg.ingest.rules.stored import stored_rules
from litkg.ingest.sync.decisions import Decision, count_decisions, pair_decisions, paper_decisions
from tests.identity.library import paper


def test_a_class_can_be_accepted_rejected_and_undone(library):
    library.ingest("a.csv", paper("A", "张三"))
    library.ingest("b.csv", paper("B", "李四", classification="TM73"))
    [concept] = library.column("MATCH (c:Concept {code: 'TM73'}) RETURN c.id")
    before = library.everything()
    library.run("MATCH (p:Paper {title: 'A'}), (c:Concept {code: 'TM73'}) CREATE (p)-[:PREDICTED_CLASS]->(c)")
    library.decide("A", concept, False, "Concept")
    assert len(library.edges("REJECTED_CLASS")) == 1
    assert library.edges("PREDICTED_CLASS") == []
    library.decide("A", concept, None, "Concept")
    assert library.everything() == before

    library.decide("A", concept, True, "Concept")
    library.remove("a.csv", "b.csv")
    library.ingest("a.csv", paper("A", "张三"))
    path = "MATCH (:Paper)-[:INSTANCE_OF {source: 'accepted'}]->(:Concept {code: 'TM73'})-[:SUBCLASS_OF]->(c)"
    assert library.column(f"{path} RETURN c.code") == ["TM7"]
    a = library.id_of("A")
    assert library.read(paper_decisions, [a]) == [Decision(a, concept, True, "Concept")]


def test_an_accepted_synonym_merges_outlasts_the_file_and_is_undone(library):
    library.ingest("a.csv", paper("A", "张三", "PV"), paper("B", "李四", "光伏"), paper("C", "王五", "光伏发电"))
    before = library.everything()
    for kind in ("PREDICTED_SYNONYM", "PREDICTED_BROADER", "BROADER"):
        library.run(f"MATCH (a:Keyword {{name: 'PV'}}), (b:Keyword {{name: '光伏'}}) CREATE (a)-[:{kind}]->(b)")
    library.decide_pair("SYNONYM", "PV", "光伏", True)
    assert library.names("Keyword") == ["光伏", "光伏发电"]
    library.set_rules("thesaurus", "label,replace by\n光伏,光伏发电\n")
    assert library.names("Keyword") == ["光伏发电"]
    assert library.read(lambda store: store.state("thesaurus")) == {"pv": "光伏发电", "光伏": "光伏发电"}
    library.set_rules("thesaurus", "label,replace by\n")
    assert library.names("Keyword") == ["光伏", "光伏发电"]
    library.decide_pair("SYNONYM", "光伏", "pv", False)
    assert library.everything() == before
    assert library.read(count_decisions) == (0, 1)
    library.decide_pair("SYNONYM", "PV", "光伏", None)
    assert library.read(pair_decisions) == []


def test_an_accepted_alias_merges_and_a_broader_link_has_a_direction(embedded):
    embedded.ingest("a.csv", paper("A", institution="华电大学"), paper("B", institution="华北电力大学"))
    embedded.decide_pair("ALIAS", "华电大学", "华北电力大学", True)
    assert embedded.edges("PUBLISHED") == [("华北电力大学", "A"), ("华北电力大学", "B")]
    assert embedded.read(stored_rules).aliases["华电大学"] == "华北电力大学"
    embedded.decide_pair("BROADER", "a", "b", True)
    embedded.decide_pair("BROADER", "b", "a", False)
    assert embedded.read(count_decisions) == (2, 1)


def test_an_indexers_term_yields_to_an_author_and_to_a_review(library):
    path = library.file("a.csv", [])
    path.write_text(
        "Title,Authors,Author Keywords,Index Keywords\n"
        'A,"Smith, J.; Li, W.",sleep,Humans; Memory; Female\nB,"Jones, K.",memory,\n'
    )
    assert api.ingest(path, settings=library.settings).index_terms == 3
    library.decide("A", "female", True)
    assert library.edges("HAS_KEYWORD") == [
        ("A", "Female", "accepted"),
        ("A", "Humans", "indexer"),
        ("A", "memory", "indexer"),
        ("A", "sleep", "author"),
        ("B", "memory", "author"),
    ]
    assert library.column("MATCH (p:Paper) RETURN p.authors") == ["Jones, K.", "Smith, J.; Li, W."]
