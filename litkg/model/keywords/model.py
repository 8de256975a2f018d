"""A trained keyword model: what it predicts, and its files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from safetensors import SafetensorError

from litkg.arrays import Floats, Ints, descending_order, places, row_lengths
from litkg.errors import RunError
from litkg.model.classes.model import ClassModel
from litkg.model.data.corpus import Corpus
from litkg.model.keywords.batch import IndexedCorpus
from litkg.model.keywords.calibration import Calibration
from litkg.model.keywords.candidates import Candidates, Columns
from litkg.model.keywords.evidence import Evidence
from litkg.model.keywords.explain import explain
from litkg.model.keywords.generator import CandidateGenerator, FeatureState
from litkg.model.keywords.gnn.network import choose_device
from litkg.model.keywords.gnn.scoring import GraphScorer
from litkg.model.keywords.ranker import Ranker, raw_scores
from litkg.model.options import Device
from litkg.model.packing import pack, unpack
from litkg.text.tfidf import Terms
from litkg.versions import MODEL

COLUMNS = {
    "paper_id": "str",
    "keyword_id": "str",
    "keyword": "str",
    "probability": "float64",
    "why": "str",
    "known": "bool",
}


class _Stamp(BaseModel):
    format: int


@dataclass(frozen=True)
class Weights:
    terms: Terms
    scorer: FeatureState
    ranker: Ranker | None  # None leaves the graph model alone
    calibration: Calibration


class KeywordModel:
    def __init__(self, weights: Weights, classes: ClassModel | None, device: Device) -> None:
        self.weights, self.classes, self._device = weights, classes, device

    @cached_property
    def _graph(self) -> GraphScorer:
        scorer = self.weights.scorer
        return GraphScorer(scorer.graph, scorer.index, choose_device(self._device))

    def predict(self, corpus: Corpus, top: int, min_probability: float, language: str | None) -> pd.DataFrame:
        """Each paper's likeliest keywords of those that it lacks, with COLUMNS.

        The corpus must have this model's terms. Its papers need not be those that the model learnt from.
        Without a `language` there are no reasons.
        """
        columns = self.columns(corpus, top, min_probability, language)
        return pd.DataFrame({name: pd.Series(columns[name], dtype=kind) for name, kind in COLUMNS.items()})

    def columns(self, corpus: Corpus, top: int, min_probability: float, language: str | None) -> Columns:
        """What `predict` gives, as plain arrays."""
        scorer, ranker = self.weights.scorer, self.weights.ranker
        papers = IndexedCorpus.of(corpus, scorer.index, self.classes.class_scores(corpus) if self.classes else None)
        has_keywords, paper_ids = row_lengths(corpus.has_keyword) > 0, corpus.papers["id"].to_numpy(object)

        def table(candidates: Candidates) -> list[np.ndarray]:
            evidence, rows = Evidence.of(candidates), candidates.block.rows[candidates.papers]
            chances = self.weights.calibration(raw_scores(ranker, evidence), candidates.papers, has_keywords[rows])
            chosen, ids, names = _best(candidates, chances, top, min_probability)
            told, why = evidence.rows(chosen), [""] * len(chosen)
            if language:
                why = list(explain(told, ranker.contributions(told) if ranker else None, language))
            return [
                paper_ids[rows[chosen]],
                ids,
                names,
                chances[chosen].round(6),
                np.array(why, object),
                candidates.known[chosen],
            ]

        parts = CandidateGenerator(scorer, self._graph, papers).map(table, np.arange(len(corpus)))
        return dict(zip(COLUMNS, map(np.concatenate, zip(*parts, strict=True)), strict=True))

    def save(self, folder: Path) -> None:
        folder.mkdir()
        pack(self.weights, folder / "keywords.safetensors")
        (folder / "keywords.json").write_text(_Stamp(format=MODEL.version).model_dump_json(), encoding="utf-8")
        if self.classes:
            self.classes.save(folder)

    @classmethod
    def load(cls, folder: Path, device: Device) -> "KeywordModel":
        try:
            stamp = _Stamp.model_validate_json((folder / "keywords.json").read_bytes())
            MODEL.check(stamp.format, f"the model in {folder}")
            weights = unpack(Weights, folder / "keywords.safetensors")
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise RunError(f"the model in {folder} is missing or damaged") from error
        return cls(weights, ClassModel.load(folder) if ClassModel.is_in(folder) else None, device)


def _best(candidates: Candidates, chances: Floats, top: int, least: float) -> tuple[Ints, np.ndarray, np.ndarray]:
    """The rows to write, by paper and falling chance, with their keywords' ids and names."""
    block, papers = candidates.block, candidates.papers
    rejected = block.corpus.rejected
    of_papers = rejected["paper"].to_numpy(np.int64) if len(rejected) else np.zeros(0, np.int64)
    spare = np.bincount(of_papers, minlength=len(block.corpus))[block.rows]
    chosen = np.flatnonzero((chances > 0) & (chances >= least) & (places(papers, chances) < top + spare[papers]))
    ids, names = candidates.names(chosen)
    kept = np.arange(len(chosen))
    if spare.any():
        pairs = pd.MultiIndex.from_arrays([block.rows[papers[chosen]], ids])
        kept = kept[~pairs.isin(pd.MultiIndex.from_frame(rejected))]
        kept = kept[places(papers[chosen[kept]], chances[chosen[kept]]) < top]
    kept = kept[descending_order(papers[chosen[kept]], chances[chosen[kept]])]
    return chosen[kept], ids[kept], names[kept]
