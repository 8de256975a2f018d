"""The one contract, on both stores."""

import random
from contextlib import suppress

import pandas as pd
import pytest

from litkg.errors import StoreError
from litkg.store import open_store
from litkg.store.facts import fingerprint, read_facts

AWKWARD = ["", " ", "'}) DETACH DELETE n //", '{"a":  1}', "[1, 2]", "NULL", "\\u0027\\", "电力\n🔌", "$rows"]


def edge(start, end, **properties):
    return {"start": start, "end": end, **properties}


def pairs(edges):
    return sorted((row["start"], row["end"]) for row in edges)


@pytest.fixture
def filled(store):
    nodes = {
        "Paper": [{"id": "lkp_2", "title": "Two", "year": None}, {"id": "lkp_1", "title": "一", "year": 2020}],
        "Keyword": [{"id": f"lkk_{name}", "name": name} for name in "abc"],
        "Author": [{"id": "lka_1", "name": "A"}],
        "Institution": [{"id": "lki_1", "name": "Lab"}, {"id": "lki_2", "name": "University"}],
        "Concept": [{"id": "lkc_1", "code": "TM7", "name": "Grids"}, {"id": "lkc_2", "code": "TM", "name": "Power"}],
    }
    edges = {
        "HAS_KEYWORD": [edge("lkp_2", "lkk_a", source="accepted"), edge("lkp_1", "lkk_a", source="author")],
        "PREDICTED_KEYWORD": [edge("lkp_1", "lkk_b", probability=0.25, run="r", why="because")],
        "REJECTED_KEYWORD": [edge("lkp_1", "lkk_c")],
        "WROTE": [edge("lka_1", "lkp_1")],
        "PUBLISHED": [edge("lki_1", "lkp_1"), edge("lki_1", "lkp_2")],
        "PART_OF": [edge("lki_1", "lki_2")],
        "INSTANCE_OF": [edge("lkp_1", "lkc_1")],
        "SUBCLASS_OF": [edge("lkc_1", "lkc_2")],
        "PREDICTED_CLASS": [],
    }
    store.write(lambda tx: tx.create_graph(nodes, edges))
    return store


def test_counts(filled):
    nodes = {"Paper": 2, "Keyword": 3, "Author": 1, "Institution": 2, "Concept": 2}
    single = ["PREDICTED_KEYWORD", "REJECTED_KEYWORD", "WROTE", "PART_OF", "INSTANCE_OF", "SUBCLASS_OF"]
    assert filled.counts() == nodes | dict.fromkeys(filled.schema.edges, 0) | dict.fromkeys(single, 1) | {
        "HAS_KEYWORD": 2,
        "PUBLISHED": 2,
    }


def test_the_revision_follows_nodes_and_edges_only(filled):
    def after(work):
        filled.write(work)
        return filled.revision()

    first = filled.revision()
    assert after(lambda tx: (tx.set_state("x", 1), tx.create_graph({"Paper": []}, {}), tx.nodes("Paper"))) == first
    changes = [
        lambda tx: tx.create_edges("BROADER", [edge("lkk_a", "lkk_b")]),
        lambda tx: tx.update_nodes("Paper", [{"id": "lkp_1", "authors": "A; B"}]),
        lambda tx: tx.delete_edges("BROADER", [edge("lkk_a", "lkk_b")]),
        lambda tx: tx.delete_edges_at("REJECTED_KEYWORD", "end", ["lkk_c"]),
        lambda tx: tx.delete_unused("Keyword", ["lkk_c"]),
        lambda tx: tx.query("MATCH (p:Paper) SET p.year = 1999", {}),
    ]
    assert len({first, *map(after, changes)}) == 7


def test_facts_are_sorted_tables_without_predictions(filled):
    facts = read_facts(filled)
    assert facts.papers.drop(columns="year").values.tolist() == [["lkp_1", "一", "", ""], ["lkp_2", "Two", "", ""]]
    assert facts.papers.year.tolist() == [2020, pd.NA]
    assert facts.keywords.values.tolist() == [["lkk_a", "a"]]
    assert facts.has_keyword.values.tolist() == [["lkp_1", "lkk_a", "author"], ["lkp_2", "lkk_a", "accepted"]]
    assert facts.rejected_keyword.values.tolist() == [["lkp_1", "lkk_c"]]
    assert facts.published.values.tolist() == [["lki_1", "lkp_1"], ["lki_1", "lkp_2"]]
    assert facts.wrote.to_dict("records") == [{"author": "lka_1", "paper": "lkp_1"}]
    assert facts.instance_of.values.tolist() == [["lkp_1", "lkc_1"]]
    assert facts.part_of.to_dict("records") == [{"child": "lki_1", "parent": "lki_2"}]
    assert facts.subclass_of.to_dict("records") == [{"child": "lkc_1", "parent": "lkc_2"}]


def test_facts_of_an_empty_graph(store):
    facts = read_facts(store)
    assert facts.papers.empty
    assert list(facts.has_keyword) == ["paper", "keyword", "source"]
    assert facts.has_keyword.paper.dtype == "str"


def test_fingerprint_follows_cypher_edits_and_ignores_predictions(filled):
    def after(cypher):
        filled.query(cypher, write=True)
        return fingerprint(read_facts(filled))

    before = fingerprint(read_facts(filled))
    assert before == "f53337586a33eaaaa8eb3005606deeb5"  # stored in runs, so it may never change
    assert after("MATCH ()-[e:PREDICTED_KEYWORD]->() DELETE e") == before
    link = "MATCH (p:Paper {id: 'lkp_1'}), (k:Keyword {id: '%s'}) CREATE (p)-[:HAS_KEYWORD]->(k)"
    assert after(link % "lkk_a") == before  # the same fact twice
    linked = after(link % "lkk_b")
    assert len({before, linked, after("MATCH (p:Paper {id: 'lkp_2'}) SET p.title = 'Too'")}) == 3


def test_text_stays_text(store):
    rows = [{"id": f"lkk_{number}", "name": text} for number, text in enumerate(AWKWARD)]
    store.write(lambda tx: tx.create_nodes("Keyword", rows))
    assert sorted(store.nodes("Keyword", properties=["name"]), key=lambda row: row["id"]) == rows
    changed = [row | {"name": text} for row, text in zip(rows, reversed(AWKWARD), strict=True)]
    store.write(lambda tx: (tx.update_nodes("Keyword", changed), tx.set_state("texts", AWKWARD)))
    assert sorted(store.nodes("Keyword", properties=["name"]), key=lambda row: row["id"]) == changed
    assert store.state("texts") == AWKWARD
    assert store.state("unknown") is None


def test_update_sets_only_what_it_is_given(filled):
    rows = [{"id": "lkp_1", "year": None, "doi": "10.1/x"}, {"id": "lkp_9", "year": None, "doi": "missing"}]
    filled.write(lambda tx: tx.update_nodes("Paper", rows))
    assert filled.nodes("Paper", ["lkp_1", "lkp_9"], ["title", "year", "doi"]) == [
        {"id": "lkp_1", "title": "一", "year": None, "doi": "10.1/x"}
    ]


def test_a_failed_transaction_leaves_nothing(filled):
    def work(tx):
        tx.create_graph({"Keyword": [{"id": "lkk_d", "name": "d"}]}, {"REJECTED_KEYWORD": [edge("lkp_2", "lkk_d")]})
        tx.delete_edges_at("REJECTED_KEYWORD", "start", ["lkp_1"])
        assert pairs(tx.edges("REJECTED_KEYWORD")) == [("lkp_2", "lkk_d")]
        raise KeyboardInterrupt

    before = filled.counts()
    with pytest.raises(KeyboardInterrupt):
        filled.write(work)
    assert filled.counts() == before
    filled.write(lambda tx: tx.create_nodes("Keyword", [{"id": "lkk_d", "name": "again"}]))
    assert filled.nodes("Keyword", ["lkk_d"], ["name"]) == [{"id": "lkk_d", "name": "again"}]


def test_a_repeated_id_or_a_missing_end_is_refused(filled):
    before = filled.counts()
    with pytest.raises(StoreError):
        filled.write(lambda tx: tx.create_nodes("Keyword", [{"id": "lkk_z", "name": "z"}, {"id": "lkk_a", "name": ""}]))
    with pytest.raises(StoreError):
        filled.write(lambda tx: tx.create_edges("WROTE", [edge("lka_1", "lkp_2"), edge("lka_9", "lkp_1")]))
    assert filled.counts() == before


@pytest.mark.parametrize("cypher", ["MATCH (p:Paper) DETACH DELETE p", "COMMIT; MATCH (p:Paper) DETACH DELETE p", "?"])
def test_reading_refuses_writes_and_bad_cypher_in_one_line(filled, cypher):
    with pytest.raises(StoreError) as refusal:
        filled.read(cypher)
    assert "\n" not in str(refusal.value)
    assert filled.counts()["Paper"] == 2


def test_a_query_without_rows_names_its_columns(store):
    assert store.query("MATCH (p:Paper) RETURN p.id AS id, 1 AS one") == (["id", "one"], [])


def test_a_reader_cannot_write(store, settings):
    with open_store(settings) as reader, pytest.raises(StoreError, match="reading only"):
        reader.write(lambda tx: tx.set_state("x", 1))


def test_random_changes_match_a_model(store):
    """Mixed writes in one transaction, with failures and reopening, against plain sets."""
    chance = random.Random(1)
    papers, keywords = [f"lkp_{n}" for n in range(8)], [f"lkk_{n}" for n in range(8)]

    def change(tx, names, links):
        new = [node for node in chance.sample(papers + keywords, 5) if node not in names]
        names |= dict.fromkeys(new, "new")
        free = [(p, k) for p in papers for k in keywords if p in names and k in names and (p, k) not in links]
        added = chance.sample(free, min(6, len(free)))
        tx.create_graph(
            {
                "Paper": [{"id": node, "title": "new"} for node in new if node in papers],
                "Keyword": [{"id": node, "name": "new"} for node in new if node in keywords],
            },
            {"HAS_KEYWORD": [edge(*pair, source="".join(pair)) for pair in added]},
        )
        links |= set(added)
        cut = chance.sample(sorted(links), min(2, len(links)))
        tx.delete_edges("HAS_KEYWORD", [edge(*pair) for pair in cut])
        renamed, gone = chance.choice(keywords), chance.choice(papers + keywords)
        if renamed in names:
            names[renamed] = str(chance.random())
            tx.update_nodes("Keyword", [{"id": renamed, "name": names[renamed]}])
        tx.delete_edges_at("HAS_KEYWORD", "start" if gone in papers else "end", [gone])
        tx.delete_unused("Paper" if gone in papers else "Keyword", [gone])
        names.pop(gone, None)
        links -= {pair for pair in links if gone in pair or pair in cut}

    def work(tx):
        draft = dict(names), set(links)
        for _ in range(2):
            change(tx, *draft)
        if chance.random() < 0.25:
            raise KeyError
        return draft

    names, links = {}, set()
    for step in range(12):
        with suppress(KeyError):
            names, links = store.write(work)
        if store.kind == "embedded" and step % 3 == 0:
            store.backend.close()
        stored = {row["id"]: row["title"] for row in store.nodes("Paper")}
        assert stored | {row["id"]: row["name"] for row in store.nodes("Keyword")} == names
        for found in (
            store.edges("HAS_KEYWORD"),
            *(store.edges("HAS_KEYWORD", **{side: papers + keywords}) for side in ("starts", "ends")),
        ):
            assert pairs(found) == sorted(links)
            assert all(row["source"] == row["start"] + row["end"] for row in found)
