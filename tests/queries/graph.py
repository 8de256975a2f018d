"""A small seeded graph as plain Python, for the stores to hold and for the tests to count by hand."""

import random
from dataclasses import dataclass

from litkg.store import open_store
from litkg.text.spelling import keyword_id, keyword_key

KEYWORDS = [
    "配电网",
    "Neural Network",
    "C++",
    "C",
    "储能",
    "故障诊断",
    "smart grid",
    "风电",
    "=1+1",
    "SVM",
    "光伏",
    "PMU",
]
TITLES = [
    "含分布式电源的配电网重构",
    "配电与电网规划",
    "Neural networks for the smart grid",
    "A NEURAL model of C++ (and C) programs",
    "基于PMU的配电网故障定位",
    "Subnetwork of women's work",
    "Editorial",
    "Editorial",
]
SYNONYMS = [(6, 0, 0.9), (11, 0, 0.4)]  # numbers of keywords, and a score
BROADER = [(5, 0, 0.8), (4, 5, 0.6), (9, 1, 0.45)]
PART_OF = {1: 0, 2: 1, 4: 3}
INSTITUTIONS = [
    "华北电力大学",
    "华北电力大学电气学院",
    "华北电力大学电气学院高压所",
    "Harvard Univ",
    "Harvard Law",
    "甲",
    "乙",
    "丙",
]
CONCEPTS = [("TM", "电工技术"), ("TM7", "输配电"), ("TM73", "调度"), ("", "Political Science")]


def keyword(name):
    return keyword_id(keyword_key(name))


@dataclass
class Graph:
    nodes: dict
    edges: dict

    def save(self, settings):
        with open_store(settings, write=True, create=True) as store:
            store.write(lambda tx: tx.create_graph(self.nodes, self.edges))

    def node(self, node_id):
        return next(node for nodes in self.nodes.values() for node in nodes if node["id"] == node_id)

    def pairs(self, kind):
        return [(edge["start"], edge["end"]) for edge in self.edges[kind]]


def small_graph():
    draw = random.Random(8)
    titles = TITLES + [f"论文{number}" for number in range(len(TITLES), 40)]
    years = [2018, 2019, 2020, None]
    nodes = {
        "Paper": [
            {
                "id": f"lkp_{n:02}",
                "title": title,
                "year": years[n % 4],
                "doi": f"10.1000/x{n}",
                "aliases": [f"lkp_old{n}"],
            }
            for n, title in enumerate(titles)
        ],
        "Keyword": [{"id": keyword(name), "name": name} for name in KEYWORDS],
        "Author": [{"id": f"lka_{n}", "name": f"作者{n}"} for n in range(9)],
        "Institution": [{"id": f"lki_{n}", "name": name} for n, name in enumerate(INSTITUTIONS)],
        "Concept": [{"id": f"lkc_{n}", "code": code or None, "name": name} for n, (code, name) in enumerate(CONCEPTS)],
    }
    edges = {
        "PART_OF": [{"start": f"lki_{child}", "end": f"lki_{parent}"} for child, parent in PART_OF.items()],
        "SUBCLASS_OF": [{"start": "lkc_2", "end": "lkc_1"}, {"start": "lkc_1", "end": "lkc_0"}],
    }

    def link(kind, start, end, **properties):
        edges.setdefault(kind, []).append({"start": start["id"], "end": end["id"], **properties})

    def guess():
        return {"probability": draw.choice([0.25, 0.5, 0.75]), "run": "r"}

    for paper in nodes["Paper"]:
        chosen, own = draw.sample(nodes["Keyword"], 4), draw.randint(0, 3)
        for node in chosen[:own]:
            link("HAS_KEYWORD", paper, node, source=draw.choice(["author", "accepted"]))
        for node in chosen[own : own + draw.randint(0, 2)]:
            link("PREDICTED_KEYWORD", paper, node, **guess(), why="in the title")
        for node in draw.sample(nodes["Author"], 2):
            link("WROTE", node, paper)
        for node in draw.sample(nodes["Institution"], draw.randint(0, 3)):
            link("PUBLISHED", node, paper)
        concepts, own = draw.sample(nodes["Concept"], 2), draw.randint(0, 2)
        for node in concepts[:own]:
            link("INSTANCE_OF", paper, node)
        for node in concepts[own:]:
            link("PREDICTED_CLASS", paper, node, **guess())
    words = nodes["Keyword"]
    for start, end, score in SYNONYMS:
        link("PREDICTED_SYNONYM", words[start], words[end], score=score, run="r", why="spelling")
    for start, end, score in BROADER:
        link("PREDICTED_BROADER", words[start], words[end], score=score, run="r", why="wording")
    given = {(edge["start"], edge["end"]) for edge in edges["HAS_KEYWORD"]}
    for paper in nodes["Paper"]:
        if (paper["id"], (topic := draw.choice(words[:6]))["id"]) not in given:
            link("PREDICTED_TOPIC", paper, topic, score=draw.choice([0.4, 0.9]), run="r", why="named in the abstract")
    placed, places = {edge["end"] for edge in edges["PUBLISHED"]}, nodes["Institution"]
    for paper in (paper for paper in nodes["Paper"] if paper["id"] not in placed):
        for node in draw.sample([places[0], places[3], places[5]], 2):
            link("PREDICTED_PUBLISHED", node, paper, **guess(), why="names")
    for start, end, probability in ((0, 6, 0.3), (0, 7, 0.6), (5, 0, 0.1)):
        link("PREDICTED_PARTNER", places[start], places[end], probability=probability, run="r", why="shared")
    link("ACCEPTED_PARTNER", places[0], places[5])
    return Graph(nodes, edges)


def add_strangers(settings):
    """Someone else's nodes, under litkg's labels and linked to litkg's nodes."""
    statements = [
        "CREATE (:Paper {id: 'p', title: '配电网 neural', year: 2020}), (:Keyword {id: 'k', name: 'stranger'}), "
        "(:Author {id: 'a', name: 'stranger'}), (:Institution {id: 'i', name: 'stranger'}), "
        "(:Institution {id: 'j', name: 'stranger'}), (:Concept {id: 'c', name: 'stranger'})",
        "MATCH (a:Paper {id: 'p'}), (b:Keyword) CREATE (a)-[:HAS_KEYWORD]->(b)",
        "MATCH (a:Paper {id: 'p'}), (b:Concept) CREATE (a)-[:INSTANCE_OF]->(b)",
        "MATCH (a:Institution), (b:Paper {id: 'p'}) CREATE (a)-[:PUBLISHED]->(b)",
        "MATCH (a:Author), (b:Paper {id: 'p'}) CREATE (a)-[:WROTE]->(b)",
        "MATCH (a:Paper), (b:Keyword {id: 'k'}) CREATE (a)-[:HAS_KEYWORD]->(b)",
        "MATCH (a:Paper), (b:Concept {id: 'c'}) CREATE (a)-[:INSTANCE_OF]->(b)",
        "MATCH (a:Author {id: 'a'}), (b:Paper) CREATE (a)-[:WROTE]->(b)",
        "MATCH (a:Institution {id: 'i'}), (b:Paper) CREATE (a)-[:PUBLISHED]->(b)",
        "MATCH (a:Institution {id: 'i'}), (b:Institution {id: 'lki_0'}) CREATE (a)-[:PART_OF]->(b)",
        "MATCH (a:Institution {id: 'lki_5'}), (b:Institution {id: 'j'}) CREATE (a)-[:PART_OF]->(b)",
        "MATCH (a:Concept {id: 'c'}), (b:Concept {id: 'lkc_0'}) CREATE (a)-[:SUBCLASS_OF]->(b)",
    ]
    with open_store(settings, write=True) as store:
        store.write(lambda tx: [tx.run(statement) for statement in statements])
