"""Other people's nodes, edges and properties in the same database."""

import pytest

from litkg import api
from litkg.store import open_store
from litkg.store.facts import fingerprint, read_facts
from tests.runs.library import KNOWN, Library

OTHERS = [
    "CREATE (:Paper {id: 'theirs', title: 'Forecasting wind power'}), (:Keyword {id: 'their word', name: 'unused'})",
    "CREATE (:Keyword {id: 'their grid', name: 'grid'})",
    "MATCH (p:Paper {id: 'theirs'}), (k:Keyword {name: 'grid'}) CREATE (p)-[:HAS_KEYWORD {source: 'theirs'}]->(k)",
    "MATCH (p:Paper {id: 'theirs'}), (k:Keyword {name: 'needed'}) CREATE (p)-[:PREDICTED_KEYWORD {run: 'theirs'}]->(k)",
    "MATCH (p:Paper), (k:Keyword {id: 'their grid'}) CREATE (p)-[:PREDICTED_KEYWORD {run: 'theirs'}]->(k)",
    "MATCH (k:Keyword {name: 'needed'}) SET k.note = 'theirs'",
    "MATCH (k:Keyword {name: 'annotated'}) SET k.note = 'theirs'",
    "MATCH (p:Paper) SET p.note = 'theirs'",
]
THEIRS = [
    "MATCH (n:Paper) RETURN n.id AS id, n.note AS note ORDER BY id",
    "MATCH (n:Keyword) WHERE n.note IS NOT NULL OR n.id STARTS WITH 'their' RETURN n.id AS id, n.note ORDER BY id",
    "MATCH (a)-[e]->(b) WHERE e.run = 'theirs' OR e.source = 'theirs' RETURN a.id AS x, b.id AS y ORDER BY x, y",
]


def test_they_are_never_read_changed_or_deleted(library):
    def look():
        with open_store(library.settings) as store:
            return [store.read(cypher) for cypher in THEIRS]

    library.publish(("Wind", "needed", 0.5), ("Wind", "annotated", 0.5), ("Bare", "grid", 0.5))
    with open_store(library.settings, write=True) as store:
        own = store.counts(), fingerprint(read_facts(store))
        columns = ["ALTER TABLE Paper ADD note STRING", "ALTER TABLE Keyword ADD note STRING"]
        for cypher in columns * (store.kind == "embedded") + OTHERS:
            store.query(cypher, write=True)
        assert (store.counts(), fingerprint(read_facts(store))) == own
    before = look()
    assert [len(rows) for rows in before] == [5, 4, 8]

    library.publish(("Solar", "fresh", 0.5))
    assert look() == before
    library.review(("Bare", "grid", "accept"))
    api.rollback(settings=library.settings)
    api.unpublish(settings=library.settings)
    assert look() == before
    assert library.keywords() == KNOWN | {"needed", "annotated"}


@pytest.fixture
def used_server(neo4j_settings, neo4j_server):
    neo4j_server.clear(schema=True)
    yield neo4j_server
    neo4j_server.clear(schema=True)


def test_they_do_not_break_the_set_up(used_server, neo4j_settings):
    used_server.cypher(
        "CREATE (:Paper {id: 1}), (:Paper {id: 1}), (:Paper), (:Concept {name: $long})", long="x" * 20000
    )
    used_server.cypher("CREATE INDEX theirs FOR (n:Keyword) ON (n.id)")
    library = Library(neo4j_settings.model_copy(update={"label_prefix": ""}))
    library.publish(("Wind", "grid", 0.5))
    assert library.edges() == [("Wind", "grid")]
    unique = {
        row["label"]
        for row in used_server.cypher("SHOW CONSTRAINTS YIELD labelsOrTypes RETURN labelsOrTypes[0] AS label")
    }
    assert {"Author", "Institution", "Concept", "LitkgLease"} <= unique
    indexed = used_server.cypher(
        "SHOW INDEXES YIELD labelsOrTypes, properties WHERE properties = ['id'] RETURN labelsOrTypes[0] AS label"
    )
    assert {"Paper", "Keyword"} <= {row["label"] for row in indexed}
    assert used_server.cypher("MATCH (p:Paper) WHERE p.title IS NULL RETURN count(*) AS n") == [{"n": 3}]
