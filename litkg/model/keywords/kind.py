"""Keywords that a paper's authors would choose, as a kind of link."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from litkg.model.links import KEYWORD, PAPER, LinkInputs, LinkKind, Measurement
from litkg.model.options import ModelOptions

if TYPE_CHECKING:
    import pandas as pd

    from litkg.arrays import Flags
    from litkg.model.keywords.model import KeywordModel


@lru_cache(maxsize=1)  # A run never changes, and each shard of papers needs the same model.
def stored_model(folder: Path, options: ModelOptions) -> "KeywordModel":
    from litkg.model.keywords.model import KeywordModel

    return KeywordModel.load(folder, options.device)


class KeywordLinks(LinkKind):
    """Its table also has `known`, which is False for a phrase that no paper has as a keyword."""

    name, edge, start, end = "keywords", "PREDICTED_KEYWORD", PAPER, KEYWORD
    strength = "probability"
    paper_by_paper = True
    baselines = {"popularity_rank": "popularity", "matching_rank": "string matching"}
    table_file, heldout_file = "predictions.parquet", "heldout.parquet"

    def fit(self, inputs: LinkInputs) -> Measurement:
        from litkg.model.keywords.train import train_keyword_model

        trained = train_keyword_model(inputs.corpus, inputs.model, inputs.dictionary)
        assert trained.model
        trained.model.save(inputs.folder)
        return Measurement(dict(trained.figures), trained.heldout)

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        model, cutoff = stored_model(inputs.folder, inputs.model), inputs.cutoff
        return model.predict(inputs.corpus, cutoff.top, cutoff.min_probability, inputs.language)

    def worth_publishing(self, inputs: LinkInputs) -> "Flags":
        from litkg.model.synonyms.publishable import worth_publishing

        return worth_publishing(inputs.meanings, inputs.tables[self.name])
