"""Which of a run's predictions still stand: a run is fixed, and the graph moves on."""

import pandas as pd

from litkg.facts import among
from litkg.store import Store
from litkg.text.spelling import keyword_id


class Settled:
    """What the graph has decided, read once."""

    def __init__(self, store: Store) -> None:
        tables = store.tables(
            {"Paper": [], "Concept": []}, {"HAS_KEYWORD": [], "REJECTED_KEYWORD": [], "INSTANCE_OF": []}
        )
        self._papers = tables["Paper"]["id"]
        self._concepts = tables["Concept"]["id"]
        self._classes = tables["INSTANCE_OF"]
        self._in_use = tables["HAS_KEYWORD"]["end"]
        self.keyword_links = pd.concat([tables["HAS_KEYWORD"], tables["REJECTED_KEYWORD"]])
        thesaurus = store.state("thesaurus") or {}
        self._retired = [keyword_id(key) for key, target in thesaurus.items() if target != key]

    def open_keywords(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Less what is now a fact, rejected, stopped or merged by the thesaurus, or removed."""
        removed = rows["known"].astype(bool) & ~among(rows["keyword_id"], self._in_use)
        rows = rows[among(rows["paper_id"], self._papers) & ~removed & ~rows["keyword_id"].isin(self._retired)]
        return _without(rows, "keyword_id", self.keyword_links)

    def open_classes(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[among(rows["paper_id"], self._papers) & among(rows["concept_id"], self._concepts)]
        return _without(rows, "concept_id", self._classes)


def _without(rows: pd.DataFrame, column: str, edges: pd.DataFrame) -> pd.DataFrame:
    pairs = rows["paper_id"].astype(str) + rows[column].astype(str)
    return rows[~among(pairs, edges["start"] + edges["end"])]
