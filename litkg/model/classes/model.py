"""A trained class model: what it predicts, and its files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from safetensors import SafetensorError
from scipy.sparse import csr_array

from litkg.arrays import Floats, Ints, blocks, empty, joined, row_lengths
from litkg.errors import RunError
from litkg.model.classes.calibration import Calibration
from litkg.model.classes.explain import explain
from litkg.model.classes.features import Bags
from litkg.model.classes.scorer import PAPERS_AT_ONCE, ClassScorer
from litkg.model.data.corpus import Corpus
from litkg.model.metrics.figures import ClassQuality
from litkg.model.packing import pack, unpack
from litkg.versions import MODEL

SURE = 0.7
_DESCRIPTION, _ARRAYS = "classes.json", "classes.safetensors"


class _Stamp(BaseModel):
    format: int


class _Description(_Stamp):
    figures: list[ClassQuality]


@dataclass(frozen=True)
class _Weights:
    scorer: ClassScorer
    calibration: Calibration


@dataclass(frozen=True)
class ClassModel:
    """Works on any corpus that was built with the terms of the one it was fitted on."""

    scorer: ClassScorer
    calibration: Calibration
    figures: list[ClassQuality]

    def class_scores(self, corpus: Corpus) -> csr_array:
        """JMOI's shares of each paper's likeliest classes. It is shown neither their keywords nor their classes."""
        scorer, bags = self.scorer, Bags.of(corpus)
        parts = [
            scorer.likeliest(scorer.shares(bags.onto(scorer.features, bags.of_papers(block, keywords=False))))
            for block in blocks(np.arange(len(corpus)), PAPERS_AT_ONCE)
        ]
        return joined(parts or [empty(0, len(scorer.classes))])

    def predict(self, corpus: Corpus, language: str = "en", min_probability: float = SURE) -> pd.DataFrame:
        """The deepest classes that reach this probability, for the papers that have no class.

        The columns are paper_id, concept_id, code, name, probability and why, a sentence in `language` ("en" or "zh").
        A paper of which only a main class is sure gets no row.
        """
        found: list[tuple[Ints, Ints, Floats, np.ndarray]] = [
            (np.empty(0, int), np.empty(0, int), np.empty(0), np.empty(0, object))
        ]
        for scores in self.scorer.scores(Bags.of(corpus), np.flatnonzero(row_lengths(corpus.in_class) == 0)):
            guesses = self.scorer.guesses(scores)
            chances = self.calibration(guesses).round(6)
            said = guesses.deepest(chances >= min_probability)
            why = explain(self.scorer, scores, guesses.papers[said], guesses.classes[said], language)
            found.append((scores.papers[guesses.papers[said]], guesses.classes[said], chances[said], why))
        papers, classes, chances, why = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort([classes, -chances, papers])
        table = self.scorer.classes.iloc[classes[order]][["id", "code", "name"]].rename(columns={"id": "concept_id"})
        table.insert(0, "paper_id", corpus.papers["id"].array[papers[order]])
        return table.assign(probability=chances[order], why=pd.array(why[order], "str")).reset_index(drop=True)

    def save(self, folder: Path) -> None:
        """Write two files into a folder that exists."""
        pack(_Weights(self.scorer, self.calibration), folder / _ARRAYS)
        description = _Description(format=MODEL.version, figures=self.figures)
        (folder / _DESCRIPTION).write_text(description.model_dump_json(), encoding="utf-8")

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _DESCRIPTION).exists()

    @classmethod
    def load(cls, folder: Path) -> "ClassModel":
        try:
            text = (folder / _DESCRIPTION).read_bytes()
            MODEL.check(_Stamp.model_validate_json(text).format, f"the class model in {folder}")
            description, weights = _Description.model_validate_json(text), unpack(_Weights, folder / _ARRAYS)
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise RunError(f"the class model in {folder} is missing or damaged") from error
        return cls(weights.scorer, weights.calibration, description.figures)
