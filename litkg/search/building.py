"""Builds the search index from the graph."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import orjson
import pandas as pd

from litkg.arrays import offsets_of
from litkg.model.topics.kind import TopicLinks
from litkg.queries.parameters import NO_YEAR
from litkg.queries.topic import DOWNWARD_EDGES, SYNONYM_EDGE
from litkg.runs.folder import VECTORS_FILE
from litkg.runs.history import layers, read_history
from litkg.search.link_index import Array, LinkIndex, Way, id_number
from litkg.store import Store

_SHOWN = ["title", "year", "authors", "venue", "doi"]
_EDGES = {
    "HAS_KEYWORD": ["source"],
    "PREDICTED_TOPIC": ["score", "why"],
    "PREDICTED_KEYWORD": ["probability", "why"],
    "REJECTED_KEYWORD": [],
}
_WAYS = {"PREDICTED_TOPIC": Way.TOPIC, "PREDICTED_KEYWORD": Way.PREDICTED, "REJECTED_KEYWORD": Way.REJECTED}


@dataclass(frozen=True)
class Searchable:
    """All of a graph that search uses."""

    papers: pd.DataFrame
    keywords: pd.DataFrame
    edges: pd.DataFrame  # paper and keyword (row numbers), way, strength, why; sorted by keyword
    between_keywords: dict[str, Array]
    vectors: Array

    @classmethod
    def read(cls, store: Store) -> "Searchable":
        nodes = {"Paper": [*_SHOWN, "abstract"], "Keyword": ["name"]}
        tables = store.tables(nodes, _EDGES | {edge: [] for edge in DOWNWARD_EDGES})
        papers = tables["Paper"].dropna(subset="title").sort_values("id", ignore_index=True)
        keywords = tables["Keyword"][tables["Keyword"]["id"].str.fullmatch(r".*_[0-9a-f]{16}")]
        keywords = keywords.sort_values("id", ignore_index=True).fillna({"name": ""})

        def numbered(rows: pd.DataFrame, starts: pd.DataFrame) -> pd.DataFrame:
            ends = {"start": starts, "end": keywords}
            rows = rows.assign(**{end: pd.Index(ends[end]["id"]).get_indexer(pd.Index(rows[end])) for end in ends})
            return rows[(rows["start"] >= 0) & (rows["end"] >= 0)]

        vectors, weak = _from_published_run(store, papers["id"])
        edges = pd.concat(_described(kind, numbered(tables[kind], papers)) for kind in _EDGES)
        weak = _described("PREDICTED_TOPIC", numbered(weak, papers).assign(why="")).assign(way=np.int8(Way.WEAK_TOPIC))
        edges = pd.concat([edges, weak]).sort_values(["keyword", "paper", "way"], ignore_index=True)
        pairs = {edge: numbered(tables[edge], keywords).to_numpy(np.int32).T for edge in DOWNWARD_EDGES}
        return cls(papers, keywords, edges, pairs, vectors)

    def texts(self) -> Iterator[tuple[str, str, list[str], int]]:
        """What the text index holds of each paper."""
        facts, names = self.edges[self.edges["way"] <= Way.INDEXER], self.keywords["name"].tolist()
        given = defaultdict(list)
        for paper, keyword in zip(facts["paper"].tolist(), facts["keyword"].tolist(), strict=True):
            given[paper].append(names[keyword])
        columns = (self.papers["title"].tolist(), self.papers["abstract"].fillna("").tolist(), self._years().tolist())
        for row, (title, abstract, year) in enumerate(zip(*columns, strict=True)):
            yield title, abstract, given.get(row, []), year

    def text_digest(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        for paper in self.texts():
            digest.update(orjson.dumps(paper))
        return digest.hexdigest()

    def links(self) -> LinkIndex:
        papers, keywords = (self.edges[column].to_numpy(np.int32) for column in ("paper", "keyword"))
        ways, strengths = self.edges["way"].to_numpy(np.int8), self.edges["strength"].to_numpy(np.float32)
        sizes = np.bincount(keywords, minlength=len(self.keywords))
        reasons, sentences = pd.factorize(self.edges["why"])
        shown = self.papers[["id", *_SHOWN]].rename(columns={"id": "paper_id"}).astype({"year": "Int64"})
        columns = [shown[name].astype(object).where(shown[name].notna(), None).tolist() for name in shown]
        rows = (dict(zip(shown.columns, values, strict=True)) for values in zip(*columns, strict=True))
        texts = [orjson.dumps(text) for text in (*rows, *self.keywords["name"].tolist(), *sentences.tolist())]
        return LinkIndex(
            keyword_ids=np.array([id_number(keyword) for keyword in self.keywords["id"].tolist()], np.uint64),
            years=self._years(),
            vectors=self.vectors,
            keyword_edges=offsets_of(sizes),
            papers=papers,
            keywords=keywords,
            ways=ways,
            strengths=strengths,
            reasons=reasons.astype(np.int32),
            synonyms=self.between_keywords[SYNONYM_EDGE],
            downward=np.concatenate(list(self.between_keywords.values()), axis=1),
            text_offsets=offsets_of(np.array([len(text) for text in texts], np.int64)),
            texts=np.frombuffer(b"".join(texts), np.uint8),
        )

    def _years(self) -> Array:
        return self.papers["year"].fillna(NO_YEAR).to_numpy(np.int64)


def _from_published_run(store: Store, papers: "pd.Series[str]") -> tuple[Array, pd.DataFrame]:
    """What the run has and the graph lacks: a vector for each paper, and the weak topic links (start, end, score)."""
    folder = store.home / "runs" / str(layers(read_history(store).publications)[0].run)
    try:
        stored, ids = np.load(folder / VECTORS_FILE), pd.read_parquet(folder / "papers.parquet", columns=["paper_id"])
        columns, unpublished = ["paper_id", "keyword_id", "score"], [("publishable", "==", False)]
        weak = pd.read_parquet(folder / TopicLinks().table_file, columns=columns, filters=unpublished)
    except (OSError, ValueError):  # nothing is published, or this machine lacks the run
        return np.zeros((len(papers), 0), np.float32), pd.DataFrame(columns=["start", "end", "score"])
    rows = pd.Index(ids["paper_id"]).get_indexer(pd.Index(papers))
    return stored[rows].astype(np.float32) * (rows >= 0)[:, None], weak.set_axis(["start", "end", "score"], axis=1)


def _described(kind: str, rows: pd.DataFrame) -> pd.DataFrame:
    by_source = {"accepted": Way.ACCEPTED, "indexer": Way.INDEXER}
    columns = {
        "paper": rows["start"],
        "keyword": rows["end"],
        "way": _WAYS[kind] if kind in _WAYS else rows["source"].map(by_source).fillna(Way.AUTHORS),
        "strength": rows[_EDGES[kind][0]].fillna(0) if "why" in rows else 1.0,
        "why": rows["why"].fillna("") if "why" in rows else "",
    }
    return pd.DataFrame(columns).astype({"way": "int8", "why": "str"})
