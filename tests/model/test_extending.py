"""Stored models open after a field is added, and indexers' terms are evidence unless nothing else can be learnt."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from litkg import Library
from litkg.arrays import Floats
from litkg.model.keywords.trainer import fitted_trainer
from litkg.model.packing import pack, unpack
from litkg.store.facts import read_facts
from tests.model.papers import SMALL, corpus_from, example_rows


@dataclass
class Before:
    weights: Floats
    extra: Floats | None


@dataclass
class After(Before):
    added: dict[str, Floats] = field(default_factory=dict)


@pytest.mark.parametrize("extra", [None, np.ones(2)])
def test_an_older_model_loads_with_the_new_fields_default(tmp_path, extra):
    pack(Before(np.zeros(3), extra), tmp_path / "model")
    loaded = unpack(After, tmp_path / "model")
    assert (loaded.weights.tolist(), loaded.added) == ([0, 0, 0], {})
    assert loaded.extra is None if extra is None else loaded.extra.tolist() == [1, 1]


def test_index_terms_point_to_hidden_keywords_and_are_no_answers():
    rows = [row | {"index_terms": [f"heading {name}" for name in row["keywords"]]} for row in example_rows()]
    trainer = fitted_trainer(corpus_from(rows), SMALL)
    examples = trainer.examples("test")
    share = examples.evidence["index_terms.share"]
    assert share[examples.right].mean() > 3 * share[~examples.right].mean()
    assert not trainer.papers.index.keywords["name"].str.startswith("heading").any()


@pytest.mark.parametrize(
    ("with_own", "setting", "learnt"), [(5, "auto", True), (100, "auto", False), (100, True, True), (5, False, False)]
)
def test_index_terms_are_learnt_from_on_request_or_in_want_of_others(tmp_path, with_own, setting, learnt):
    lines = [f"Paper {n},{'icing' * (n < with_own)},Humans" for n in range(120)]
    (tmp_path / "papers.csv").write_text("\n".join(["Title,Author Keywords,Index Keywords", *lines]))
    with Library(home=tmp_path / "home") as library:
        assert library.ingest(tmp_path / "papers.csv").index_terms == 120
        with library.store() as store:
            assert ("indexer" not in set(read_facts(store, setting).has_keyword["source"])) == learnt
