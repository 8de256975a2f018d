"""Facts and corpora made straight from rows, with no store between."""

import pandas as pd

from litkg.example import PAPERS
from litkg.export.corpus import corpus_of
from litkg.facts import COLUMNS, Facts
from litkg.model.options import ModelOptions
from litkg.text.spelling import keyword_id, keyword_key, make_id

SMALL = ModelOptions(width=16, max_epochs=2)


def example_rows():
    table = pd.read_csv(PAPERS, dtype=str, keep_default_na=False)
    return [
        {"title": row["标题"], "abstract": row["摘要"], "keywords": [k for k in row["关键词"].split(";") if k]}
        for row in table.to_dict("records")
    ]


def paper_id(row):
    return make_id("lkp_", row["title"])


def id_of(keyword):
    return keyword_id(keyword_key(keyword))


def facts_with(**tables):
    empty = {name: pd.DataFrame(columns=columns, dtype="str") for name, columns in COLUMNS.items()}
    empty["authors"] = pd.DataFrame(columns=["id", "name"], dtype="str")
    return Facts(**(empty | tables), cites=pd.DataFrame(columns=["paper", "work"], dtype="str"), thesaurus={})


def facts_of(rows):
    def edges(field):
        pairs = [(paper_id(row), id_of(name), name) for row in rows for name in row.get(field, [])]
        return pd.DataFrame(pairs, columns=["paper", "keyword", "name"], dtype="str")

    papers = pd.DataFrame(
        [(paper_id(r), r["title"], r.get("abstract", "")) for r in rows], columns=["id", "title", "abstract"]
    )
    sources = {"keywords": "author", "accepted": "accepted", "index_terms": "indexer"}
    own = pd.concat([edges(field).assign(source=source) for field, source in sources.items()])
    return facts_with(
        papers=papers.assign(year=pd.array([None] * len(rows), "Int64")),
        keywords=own[["keyword", "name"]]
        .rename(columns={"keyword": "id"})
        .drop_duplicates("id")
        .sort_values("id", ignore_index=True),
        has_keyword=own.drop(columns="name"),
        rejected_keyword=edges("rejected").drop(columns="name"),
    )


def corpus_from(rows, terms=None):
    return corpus_of(facts_of(rows), terms)
