"""The tables of a run that hold a model's predictions, and which of their rows are still good."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from litkg.arrays import row_lengths
from litkg.export.corpus import paper_digests
from litkg.facts import Facts, among
from litkg.model.data.corpus import Corpus
from litkg.model.options import Device
from litkg.runs.folder import Run
from litkg.settings import Settings
from litkg.shards import map_shards

if TYPE_CHECKING:
    from litkg.model.keywords.model import KeywordModel

_SHARD = 8192  # papers
_CLASS_COLUMNS = {"paper_id": "str", "concept_id": "str", "code": "str", "name": "str", "probability": "float64"}


@dataclass(frozen=True)
class Depth:
    """How far down each paper's predictions go."""

    top: int
    min_probability: float

    @classmethod
    def kept(cls, max_per_paper: int, min_probability: float) -> "Depth":
        """A run keeps more than its settings publish, so that it can be published again with others."""
        return cls(max(max_per_paper, 10), min(min_probability, 0.05))

    @classmethod
    def of(cls, run: Run) -> "Depth":
        return cls.kept(run.manifest.settings["max_per_paper"], run.manifest.settings["min_probability"])

    def covers(self, other: "Depth") -> bool:
        return self.top >= other.top and self.min_probability <= other.min_probability

    def cut(self, predictions: pd.DataFrame) -> pd.DataFrame:
        return (
            predictions[predictions["probability"] >= self.min_probability]
            .groupby("paper_id", sort=False)
            .head(self.top)
        )


@dataclass(frozen=True)
class StoredModel:
    """A model by its folder, which is all that a worker needs to be sent."""

    folder: Path
    device: Device

    def load(self) -> "KeywordModel":
        return _load(self)

    def predict(self, corpus: Corpus, depth: Depth, language: str) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """The keywords and the classes of each shard of the papers."""
        shards = (corpus.part(start, start + _SHARD) for start in range(0, len(corpus), _SHARD))
        return map_shards("score papers", partial(self._predict, depth, language), shards)

    def classes(self, corpus: Corpus) -> pd.DataFrame:
        model = self.load().classes
        return (model.predict(corpus) if model else pd.DataFrame(columns=list(_CLASS_COLUMNS))).astype(_CLASS_COLUMNS)

    def _predict(self, depth: Depth, language: str, corpus: Corpus) -> tuple[pd.DataFrame, pd.DataFrame]:
        keywords = self.load().predict(corpus, depth.top, depth.min_probability, language)
        return keywords, self.classes(corpus)


@lru_cache(maxsize=1)  # a run never changes
def _load(model: StoredModel) -> "KeywordModel":
    from litkg.model.keywords.model import KeywordModel

    return KeywordModel.load(model.folder, model.device)


@dataclass(frozen=True)
class Scored:
    papers: pd.DataFrame
    predictions: pd.DataFrame
    classes: pd.DataFrame

    @classmethod
    def of(cls, model: StoredModel, corpus: Corpus, run_id: str, language: str, settings: Settings) -> "Scored":
        depth = Depth.kept(settings.max_per_paper, settings.min_probability)
        papers = corpus.papers[["id", "title", "digest"]].rename(columns={"id": "paper_id"})
        keywords, classes = zip(*model.predict(corpus, depth, language), strict=True)
        return cls(
            papers.assign(keywords=row_lengths(corpus.has_keyword), run=run_id),
            pd.concat(keywords, ignore_index=True),
            pd.concat(classes, ignore_index=True),
        )

    @classmethod
    def unchanged(cls, run: Run, facts: Facts, depth: Depth, language: str) -> "Scored":
        """A run's rows for the papers that are still as it saw them. There are none if it kept less than `depth`."""
        papers = run.papers()
        now = pd.DataFrame({"paper_id": facts.papers["id"], "digest": paper_digests(facts)})
        serves = Depth.of(run).covers(depth) and run.manifest.language == language
        papers = papers.merge(now if serves else now[:0], on=["paper_id", "digest"])
        tables = (table[among(table["paper_id"], papers["paper_id"])] for table in (run.predictions(), run.classes()))
        return cls(papers, *tables)

    def missing(self, facts: Facts) -> "pd.Series[str]":
        """The ids of the papers that have no rows here."""
        return facts.papers["id"][~among(facts.papers["id"], self.papers["paper_id"])]

    def __add__(self, other: "Scored") -> "Scored":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Scored(*(pd.concat(pair).sort_values("paper_id", kind="stable", ignore_index=True) for pair in pairs))

    def write(self, folder: Path) -> None:
        for name, table in vars(self).items():
            table.to_parquet(folder / f"{name}.parquet", index=False)
