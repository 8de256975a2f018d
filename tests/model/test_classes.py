"""Class prediction, on papers whose true classes and their chances are known."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import eye_array
from scipy.special import expit

from litkg.arrays import sparse, unit_rows
from litkg.errors import RunError, TooLittleData
from litkg.export.corpus import corpus_of
from litkg.model.classes import subset
from litkg.model.classes.calibration import Calibration, Guesses, calibration_error
from litkg.model.classes.features import Bags
from litkg.model.classes.model import ClassModel
from litkg.model.classes.quality import first_ranks, neighbour_vote_quality
from litkg.model.classes.subset import TypedSubset, split_typed
from litkg.model.classes.train import train_class_model
from litkg.model.nn.jmoi.graph import Kind
from litkg.model.options import ModelOptions
from tests.model.papers import facts_with

PARENTS = {"TM": "T", "TK": "T", "TM7": "TM", "TM6": "TM", "TK1": "TK", "TK2": "TK", "TK3": "TK"}
# Words tell TM7, TM6 and F apart. Nothing but its institution marks TK3, and nothing at all tells TK1 from TK2.
WORDS = {"TM7": "grid", "TM6": "plant", "F": "market", "TK1": "steam", "TK2": "steam", "TK3": "grid"}


def papers_of(count, seed):
    random = np.random.default_rng(seed)
    codes = random.choice(list(WORDS), count)

    def title(code):
        own = [f"{WORDS[code]}{number}x" for number in random.choice(6, 3)]
        return " ".join(own + [f"any{number}x" for number in random.choice(20, 2)])

    return pd.DataFrame({"id": [f"p{seed}-{n}" for n in range(count)], "code": codes, "title": map(title, codes)})


def corpus_from(typed, untyped=None, terms=None, parents=PARENTS):
    papers = pd.concat([typed, untyped], ignore_index=True)
    places = pd.DataFrame({"institution": np.where(papers["code"] == "TK3", "lab", "college"), "paper": papers["id"]})
    codes = sorted({*WORDS, *parents, *parents.values()})
    facts = facts_with(
        papers=papers[["id", "title"]].assign(abstract="", year=pd.array([None] * len(papers), "Int64")),
        keywords=pd.DataFrame({"id": ["k"], "name": ["power"]}),
        has_keyword=pd.DataFrame({"paper": papers["id"][::2], "keyword": "k", "source": "author"}),
        institutions=pd.DataFrame(
            [("college", "College", "甘肃", "university"), ("lab", "Lab", "", "institute")],
            columns=["id", "name", "region", "kind"],
        ),
        published=places,
        concepts=pd.DataFrame({"id": codes, "code": codes, "name": [f"name of {code}" for code in codes]}),
        instance_of=pd.DataFrame({"paper": typed["id"], "concept": typed["code"]}),
        subclass_of=pd.DataFrame(parents.items(), columns=["child", "parent"]),
    )
    return corpus_of(facts, terms)


def fit_classes(corpus):
    return train_class_model(corpus, ModelOptions())


TYPED, UNTYPED = papers_of(1200, seed=1), papers_of(300, seed=2)


@pytest.fixture(scope="module")
def corpus():
    return corpus_from(TYPED, UNTYPED)


@pytest.fixture(scope="module")
def model(corpus):
    return fit_classes(corpus)


def share_said(model, corpus, true_code, code, least):
    """The share of the untyped papers of one class that are given this code and no other."""
    said = model.predict(corpus, "en", least).groupby("paper_id")["code"].agg(" ".join)
    return (UNTYPED["id"][UNTYPED["code"] == true_code].map(said) == code).mean()


@pytest.mark.parametrize(("true_code", "code"), [("F", "F"), ("TM6", "TM6"), ("TK1", "TK"), ("TK2", "TK")])
def test_a_paper_gets_the_deepest_class_that_its_text_makes_sure(model, corpus, true_code, code):
    assert share_said(model, corpus, true_code, code, 0.9) > 0.9


@pytest.mark.parametrize("code", ["TK3", "TM7"])
def test_an_institution_tells_apart_what_text_cannot(model, corpus, code):
    assert share_said(model, corpus, code, code, 0.7) > 0.8


def test_predictions_name_their_class_and_reach_the_threshold(model, corpus):
    said = model.predict(corpus, "en", 0.6)
    assert (said["name"] == "name of " + said["code"]).all()
    assert 0.6 <= said["probability"].min() <= said["probability"].max() <= 1


def test_a_paper_of_which_only_the_main_class_is_sure_gets_none():
    corpus = corpus_from(TYPED, UNTYPED, parents={"TK1": "T", "TK2": "T", "TM6": "TM", "TM": "T"})
    said = fit_classes(corpus).predict(corpus, "en", 0.8).merge(UNTYPED, left_on="paper_id", right_on="id")
    assert set(said["code_x"]) >= {"F", "TM6"}
    assert "T" not in set(said["code_x"])
    assert said["code_y"].isin(["TK1", "TK2"]).mean() < 0.05


@pytest.mark.parametrize(
    ("language", "why"),
    [("en", r"the class of (\d+) of the 30 most similar papers"), ("zh", r"最相似的30篇论文中有(\d+)篇属于该类")],
)
def test_a_class_comes_with_the_count_of_similar_papers_that_have_it(model, corpus, language, why):
    said = model.predict(corpus, language).query("code == 'F'")
    trained, bags = split_typed(corpus)[0], Bags.of(corpus)
    rows = pd.Index(corpus.papers["id"]).get_indexer(said["paper_id"])
    cosines = (unit_rows(bags.of_papers(rows)) @ unit_rows(bags.of_papers(trained)).T).toarray()
    expected = (TYPED["code"].to_numpy()[trained][np.argsort(-cosines)[:, :30]] == "F").sum(axis=1)
    assert said["why"].str.extract(why)[0].astype(int).tolist() == pytest.approx(expected.tolist(), abs=1)


def test_only_papers_with_no_class_get_one(model, corpus):
    assert set(model.predict(corpus, "en", 0.1)["paper_id"]) == set(UNTYPED["id"])


def test_the_probabilities_of_papers_that_it_never_saw_hold(model, corpus):
    said = model.predict(corpus, "en", 0.5).merge(UNTYPED, left_on="paper_id", right_on="id", suffixes=("", " true"))
    right = [true.startswith(code) for code, true in zip(said["code"], said["code true"], strict=True)]
    assert said["probability"].mean() == pytest.approx(np.mean(right), abs=0.06)


def test_held_out_figures_reach_what_the_data_allows(model, corpus):
    ours, alone, majority = model.figures
    for each in (ours, alone, neighbour_vote_quality(corpus)):
        assert each.hits1 == pytest.approx(5 / 6, abs=0.06)
        assert each.papers == len(split_typed(corpus)[1])
    assert majority.hits1 == pytest.approx(1 / 6, abs=0.07)


def test_classes_dealt_at_random_are_never_predicted():
    dealt = TYPED.assign(code=np.random.default_rng(0).choice(["TM7", "F", "TK1"], len(TYPED)))
    corpus = corpus_from(dealt, UNTYPED, parents={"TK3": "TK2"})
    model = fit_classes(corpus)
    assert model.figures[0].hits1 == pytest.approx(1 / 3, abs=0.1)
    assert model.predict(corpus).empty


def test_the_classes_of_held_out_papers_change_no_score(model, corpus):
    changed = TYPED.assign(code=TYPED["code"].mask(TYPED.index.isin(split_typed(corpus)[1]), "F"))
    other = replace(corpus, in_class=corpus_from(changed, UNTYPED).in_class)
    assert (fit_classes(other).class_scores(other) != model.class_scores(corpus)).nnz == 0


def test_class_scores_ignore_a_papers_keywords_and_classes(model, corpus):
    bare = corpus.without(np.ones(corpus.has_keyword.nnz, bool))
    bare = replace(bare, in_class=0 * bare.in_class)
    assert (model.class_scores(bare) != model.class_scores(corpus)).nnz == 0


def test_a_saved_model_says_the_same_of_a_paper_in_another_corpus(model, corpus, tmp_path):
    model.save(tmp_path)
    loaded, few = ClassModel.load(tmp_path), UNTYPED[UNTYPED["code"] != "TK3"][:9]
    expected = model.predict(corpus).query("paper_id in @few.id").reset_index(drop=True)
    found = loaded.predict(corpus_from(TYPED[:0], few, corpus.terms, parents={"A": "B"}))
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)
    assert loaded.figures == model.figures


def test_nothing_to_predict_gives_an_empty_table(model, corpus):
    found = model.predict(corpus_from(TYPED[:5], terms=corpus.terms))
    assert found.empty
    assert list(found) == ["paper_id", "concept_id", "code", "name", "probability", "why"]


def test_a_newer_or_damaged_model_is_refused(model, tmp_path):
    model.save(tmp_path)
    (tmp_path / "classes.safetensors").write_bytes(b"cut short")
    with pytest.raises(RunError, match="damaged"):
        ClassModel.load(tmp_path)
    (tmp_path / "classes.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(RunError, match="format 99"):
        ClassModel.load(tmp_path)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (TYPED[:0], "0 papers have a class, and JMOI needs 200"),
        (TYPED[:199], "199 papers have a class"),
        (TYPED.assign(code="F"), "the same one"),
    ],
)
def test_too_little_to_learn_from_says_why(typed, reason):
    with pytest.raises(TooLittleData, match=reason):
        fit_classes(corpus_from(typed, UNTYPED))


def test_the_subset_has_the_institutions_kinds_and_regions(corpus):
    typed = TypedSubset.of(Bags.of(corpus), np.arange(100))
    counts = {kind: len(triples) for kind, triples in typed.graph.triples.items()}
    assert (typed.graph.instances, typed.graph.concepts) == (100 + 2 + 1, 9 + 3)
    assert counts == dict(zip(Kind, (100 + 50, 0, 100 + 3, len(PARENTS)), strict=True))


def test_a_class_too_rare_to_keep_counts_as_its_nearest_kept_ancestor(corpus, monkeypatch):
    monkeypatch.setattr(subset, "_MOST_CONCEPTS", 3)
    typed = TypedSubset.of(Bags.of(corpus), np.arange(len(TYPED)))
    sizes = dict(zip(typed.classes["code"][typed.classes["stated"]], typed.labels.sum(axis=0), strict=True))
    assert sizes == {code: TYPED["code"].str.startswith(code).sum() for code in ("TK", "TM")}


def test_a_cycle_made_in_cypher_does_no_harm():
    corpus = corpus_from(TYPED[:400], UNTYPED, parents=PARENTS | {"T": "TM7"})
    said = fit_classes(corpus).predict(corpus).merge(UNTYPED, left_on="paper_id", right_on="id", suffixes=("", " true"))
    assert (said["code"][said["code true"] == "F"] == "F").mean() > 0.9


def test_other_right_classes_and_ancestors_do_not_lower_a_rank(corpus):
    column = {code: at for at, code in enumerate(corpus.concepts["code"])}
    own = np.array([column[code] for code in ("TM7", "F", "TM6", "TK3")])
    papers = replace(corpus, in_class=sparse(np.array([0, 0, 1, 2]), own, (3, len(column))))
    scores = {"T": 9.0, "TK1": 8.0, "TM7": 7.0, "TM6": 7.0, "F": 1.0}
    classes = np.array([column[code] for code in scores])
    assert first_ranks(papers, np.arange(3), classes, np.array([[*scores.values()]])).tolist() == [2.5, 2.5, np.inf]


def test_the_regression_recovers_known_chances():
    random, count = np.random.default_rng(0), 30_000
    inputs, classes, leading = (
        random.normal(size=(count, 3)),
        random.integers(2, size=count),
        random.random(count) < 0.5,
    )
    weights, offsets = np.array([0.5, -2.0, 1.0]), np.array([1.0, -0.7])
    right = random.random(count) < expit(inputs @ weights + leading * offsets[classes])
    fitted = Calibration.fit(Guesses(np.arange(count), classes, inputs, leading, eye_array(2)), right)
    assert [*fitted.weights, *fitted.offsets] == pytest.approx([*weights, *offsets], abs=0.08)


def test_calibration_error():
    # One bin claims 0.25 and observes 0.5, and the other claims 1 and observes 1.
    error = calibration_error(np.array([0.25, 0.25, 1.0, 1.0]), np.array([True, False, True, True]))
    assert error == pytest.approx(0.125)
