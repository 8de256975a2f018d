"""Three graphs as their owners might have built them, from the example's papers."""

import pandas as pd

from litkg.example import PAPERS

COUNT = 400


def paper_rows():
    table = pd.read_csv(PAPERS, dtype=str, keep_default_na=False)[:COUNT]
    lists = {"keywords": "关键词", "authors": "作者", "places": "机构", "classes": "分类号"}
    return [
        {"n": n, "title": row["标题"], "abstract": row["摘要"], "date": row["发表时间"]}
        | {name: list(filter(None, row[column].split(";"))) for name, column in lists.items()}
        for n, row in enumerate(table.to_dict("records"))
    ]


CHINESE = [
    "CREATE CONSTRAINT theirs FOR (k:`关键 字`) REQUIRE k.名称 IS UNIQUE",
    """UNWIND $rows AS row CREATE (p:论文 {编号: row.n, 标题: row.title, 摘要: row.abstract, 年份: row.date})
    FOREACH (name IN row.keywords | MERGE (k:`关键 字` {名称: name}) CREATE (p)-[:`有 关键字`]->(k))
    FOREACH (name IN row.places | MERGE (i:机构 {名称: name}) CREATE (i)-[:发表]->(p))
    FOREACH (name IN row.classes | MERGE (c:分类 {名称: name}) CREATE (p)-[:属于]->(c))""",
]
# It has litkg's own labels and one of its edge types, and each keyword is on up to two nodes.
AUTHORSHIPS = [
    """UNWIND $rows AS row CREATE (p:Paper {id: 'W' + row.n, title: row.title, abstract: row.abstract})
    FOREACH (name IN row.keywords | MERGE (k:Keyword {name: name, batch: row.n % 2}) CREATE (p)-[:HAS_KEYWORD]->(k))
    FOREACH (name IN row.authors | MERGE (a:Author {name: name}) CREATE (a)-[:MADE]->(:Signature)-[:SIGNED]->(p))""",
    """MATCH (p:Paper)-[:HAS_KEYWORD]->(k)<-[:HAS_KEYWORD]-(q) WHERE q.id < p.id
    WITH p, q, count(*) AS shared ORDER BY shared DESC, q.id WITH p, collect(q)[..2] AS cited
    FOREACH (q IN cited | CREATE (p)-[:CITES]->(q))""",
    "MATCH (p:Paper {id: 'W1'}), (k:Keyword) WITH p, k LIMIT 1 CREATE (p)-[:PREDICTED_KEYWORD {by: 'them'}]->(k)",
]
PROPERTIES = [
    """UNWIND $rows AS row CREATE (:Article {uid: row.n, title: row.title, summary: row.abstract, authors: row.authors,
    published_date: date('2020-01-02'), keywords: reduce(all = '', name IN row.keywords | all + name + '，')})"""
]


def build(server, statements):
    server.clear(schema=True)
    for statement in statements:
        server.cypher(statement, rows=paper_rows())


def dump(server):
    """Everything in the database, with element ids."""
    return [
        sorted(map(repr, server.cypher(cypher)))
        for cypher in (
            "MATCH (n) RETURN elementId(n), labels(n), [key IN keys(n) | [key, n[key]]]",
            "MATCH (a)-[e]->(b) RETURN elementId(e), type(e), elementId(a), elementId(b), properties(e)",
            "SHOW CONSTRAINTS YIELD createStatement",
            "SHOW INDEXES YIELD createStatement",
        )
    ]
