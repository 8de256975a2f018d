import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch

from litkg.errors import InputError, RunError, TooLittleData
from litkg.export.corpus import corpus_of
from litkg.model.keywords import generator
from litkg.model.keywords.calibration import Calibration, chances
from litkg.model.keywords.evaluation import Ranking
from litkg.model.keywords.gnn.network import choose_device
from litkg.model.keywords.measuring import measure
from litkg.model.keywords.model import KeywordModel
from litkg.model.keywords.trainer import fitted_trainer
from litkg.model.nn.optimisers import Adam
from litkg.text.spelling import keyword_key
from tests.model.papers import SMALL, corpus_from, example_rows, facts_of, id_of, paper_id

ROWS = example_rows()


def fit(corpus, options=SMALL):
    trainer = fitted_trainer(corpus, options)
    return trainer.final(trainer.fit_ranker(options.ranker))


def predict(model, rows, top=10, language="en"):
    return model.predict(corpus_from(rows, model.weights.terms), top, 0, language)


@pytest.fixture(scope="module")
def model():
    return fit(corpus_from(ROWS))


def test_a_seed_repeats_the_model(model):
    pd.testing.assert_frame_equal(predict(fit(corpus_from(ROWS)), ROWS[:30]), predict(model, ROWS[:30]))
    other = fit(corpus_from(ROWS), SMALL.model_copy(update={"seed": 1}))
    assert not predict(other, ROWS[:30]).equals(predict(model, ROWS[:30]))


def test_a_paper_scores_the_same_alone_as_among_others(model):
    among = predict(model, ROWS[:50])
    for row in ROWS[:5]:
        alone = predict(model, [row]).set_index("keyword_id")["probability"]
        assert alone.to_dict() == pytest.approx(
            among[among["paper_id"] == paper_id(row)].set_index("keyword_id")["probability"].to_dict(), abs=0.01
        )


def test_threads_change_no_prediction_and_give_the_cores_back(model, monkeypatch, request):
    monkeypatch.setattr(generator, "_PAPERS_AT_ONCE", 16)
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)
    expected = predict(model, ROWS[:100])
    torch.set_num_threads(3)
    pd.testing.assert_frame_equal(predict(model, ROWS[:100]), expected)
    assert torch.get_num_threads() == 3


def test_a_refit_may_raise_the_expected_hits_of_bare_papers_only_a_little():
    calibration = Calibration(np.array([[0.5, 1.0], [1.0, 0.3]]))
    before = np.array([-2.0] * 10 + [-np.inf])  # ten chances of a half
    steadied = calibration.after_refit(before, before + 3)
    assert steadied(before + 3, np.arange(11), np.zeros(11, bool)) == pytest.approx([0.53] * 10 + [0])
    assert steadied.lines[1].tolist() == [1.0, 0.3]
    assert calibration.after_refit(before, before + 0.1) is calibration


def test_a_saved_model_predicts_the_same_and_a_damaged_or_newer_one_is_refused(model, tmp_path):
    model.save(tmp_path / "m")
    pd.testing.assert_frame_equal(
        predict(KeywordModel.load(tmp_path / "m", "cpu"), ROWS[:30]), predict(model, ROWS[:30])
    )
    (tmp_path / "m/keywords.safetensors").write_bytes(b"cut")
    with pytest.raises(RunError, match="damaged"):
        KeywordModel.load(tmp_path / "m", "cpu")
    (tmp_path / "m/keywords.json").write_text('{"format": 99}')
    with pytest.raises(RunError, match="format 99"):
        KeywordModel.load(tmp_path / "m", "cpu")


def test_own_respelled_rejected_and_empty_words_are_never_proposed(model):
    row = {"title": "基于深度学习的配電網故障定位研究", "abstract": "本文分析 neural networks 和 LSTM 的应用。"}
    unwanted = {id_of(name) for name in ("配电网", "深度学习", "故障定位", "neural network", "LSTM")}
    assert unwanted <= set(predict(model, [row], 500)["keyword_id"])
    having = row | {
        "keywords": ["配电网", "深度学习(DL)", "Neural-Network", "long short-term memory (LSTM)"],
        "rejected": ["故障定位"],
    }
    proposed = set(predict(model, [having], 500)["keyword_id"])
    assert proposed and not proposed & (unwanted | {id_of("研究"), id_of("分析"), id_of("应用")})
    assert len(predict(model, [row | {"rejected": ["故障定位", "配电网"]}], 3)) == 3


def test_one_more_keyword_has_chances_that_sum_to_at_most_one(model):
    totals = predict(model, [row for row in ROWS[:60] if row["keywords"]], 500).groupby("paper_id")["probability"].sum()
    assert totals.max() <= 1.001 and totals.median() > 0.3


def test_reasons_state_true_counts(model):
    by_id, checked = {paper_id(row): row for row in ROWS}, set()
    labelled = [row for row in ROWS if row["keywords"]]
    for found in predict(
        model, [row | {"abstract": row["abstract"] * 2} for row in ROWS[:40]] + ROWS[40:80]
    ).itertuples():
        row, reasons = by_id[found.paper_id], found.why.split("; ")
        assert 1 <= len(reasons) <= 3
        for reason in reasons:
            if reason.startswith("in the title"):
                assert keyword_key(found.keyword) in keyword_key(row["title"])
                checked.add("title")
            if counted := re.search(r"(\d+) times in the abstract", reason):
                assert int(counted[1]) == row["abstract"].count(found.keyword) * (1 + (row in ROWS[:40]))
                checked.add("abstract")
            if counted := re.fullmatch(r"a keyword of (\d+) of the (\d+) papers that mention it", reason):
                others = [r for r in labelled if r is not row and found.keyword in r["title"] + "。" + r["abstract"]]
                assert (int(counted[1]), int(counted[2])) == (
                    sum(found.keyword in r["keywords"] for r in others),
                    len(others),
                )
                checked.add("record")
    assert checked == {"title", "abstract", "record"}
    assert "见于标题" in "".join(predict(model, ROWS[:5], language="zh")["why"])


def test_a_phrase_that_no_paper_has_is_proposed_under_the_id_that_ingest_would_give_it(model):
    found = predict(model, [{"title": "基于量子退火的配电网重构"}], 100).set_index("keyword")
    assert not found.loc["量子退火", "known"]
    assert found.loc["量子退火", "keyword_id"] == id_of("量子退火")


def test_the_thesaurus_counts_a_synonym_as_a_mention_and_bans_stop_keywords():
    model = fit(corpus_of(replace(facts_of(ROWS), thesaurus={"配网": "配电网", "量子退火": ""})))
    found = predict(model, [{"title": "基于量子退火的配网重构"}], 500).set_index("keyword")
    assert found.loc["配电网", "probability"] > 0.05
    assert not {"配网", "量子退火"} & set(found.index)


def test_text_with_no_known_word_still_gets_a_table(model):
    assert set(predict(model, [{"title": "?"}, {"title": "q"}])["paper_id"]) <= {paper_id({"title": t}) for t in "?q"}


@pytest.mark.parametrize("decoder", ["cos-distmult", "distmult"])
def test_the_graph_model_alone_learns_and_proposes_only_known_keywords(decoder):
    trainer = fitted_trainer(corpus_from(ROWS), SMALL.model_copy(update={"decoder": decoder}))
    ranker = trainer.fit_ranker(with_ranker=False)
    quality = {(row.system, row.case): row.mrr for row in measure(trainer, ranker).figures.quality}
    assert quality["litkg", "new"] == quality["graph model", "new"] > quality["popularity", "new"] + 0.3
    assert predict(trainer.final(ranker), ROWS[:9])["known"].all()


def test_mixed_precision_learns_as_well(monkeypatch):
    exact = fitted_trainer(corpus_from(ROWS), SMALL).graph.curve[0]
    monkeypatch.setattr("litkg.model.keywords.gnn.steps.mixed_precision", lambda _: True)
    mixed = fitted_trainer(corpus_from(ROWS), SMALL).graph.curve[0]
    assert mixed.loss != exact.loss
    assert mixed.loss == pytest.approx(exact.loss, rel=0.02)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no CUDA device")
def test_cuda_scores_as_the_processor_does(model):
    on_cpu, on_cuda = (predict(KeywordModel(model.weights, None, device), ROWS[:30], 1) for device in ("cpu", "cuda"))
    assert on_cuda["probability"].tolist() == pytest.approx(on_cpu["probability"].tolist(), abs=0.02)


def test_too_little_to_learn_from():
    with pytest.raises(TooLittleData, match="at least 100"):
        fitted_trainer(corpus_from(ROWS[:50]), SMALL)
    unrelated = [{"title": f"the paper n{n}", "keywords": [f"a{n}", f"b{n}"]} for n in range(300)]
    with pytest.raises(TooLittleData, match="hardly any keyword"):
        fitted_trainer(corpus_from(unrelated), SMALL).fit_ranker(True)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a CUDA device")
def test_asking_for_a_missing_gpu_is_an_error():
    with pytest.raises(InputError, match="no CUDA device"):
        choose_device("cuda")


def test_chances_by_hand():
    found = chances(np.log([1.0, 2, 1, 3]), np.array([0, 0, 1, 1]), np.array([True, True, False, False]))
    assert found == pytest.approx([1 / 4, 2 / 4, 1 / 2, 3 / 4])


def test_calibration_recovers_the_line_that_made_the_outcomes():
    random = np.random.default_rng(0)
    scores = random.normal(-3, 2, (2, 4000, 5))
    alone = random.random((4000, 5)) < 1 / (1 + np.exp(-(0.6 * scores[0] + 1)))
    # The largest of scores with Gumbel noise is a draw from their softmax. The last column is "none of them".
    noisy = np.pad(1.5 * scores[1] + 0.5, ((0, 0), (0, 1))) + random.gumbel(size=(4000, 6))
    competing = noisy.argmax(axis=1)[:, None] == np.arange(5)
    papers = np.arange(8000).repeat(5)
    fitted = Calibration.fit(
        scores.ravel(), papers, papers >= 4000, np.stack([alone, competing]).ravel(), np.ones(40_000)
    )
    assert fitted.lines == pytest.approx(np.array([[0.6, 1], [1.5, 0.5]]), abs=0.12)


def test_figures_by_hand():
    answers = pd.DataFrame({"key": np.array([2, 3, 9], np.uint64), "paper": 0, "case": "new", "keyword": [1, -1, 2]})
    ranking = Ranking(
        np.zeros(4, int), np.arange(4, dtype=np.uint64), np.array([4.0, 3, 2, 1]), np.array([False, True, True, False])
    )
    assert ranking.ranks(answers).tolist() == [3, 3, np.inf]
    new = ranking.quality("x", answers)[1]
    assert (new.edges, new.mrr, new.hits1, new.hits3, new.open_hits10) == pytest.approx((2, 0.25, 0, 0.5, 2 / 3))


def test_adam_steps_as_torchs_own():
    ours, theirs = torch.ones(3, requires_grad=True), torch.ones(3, requires_grad=True)
    adam, reference = Adam([ours], 0.1), torch.optim.Adam([theirs], lr=0.1)
    for _ in range(3):
        reference.zero_grad()
        for weights in (ours, theirs):
            (weights * torch.arange(3)).square().sum().backward()
        adam.step()
        reference.step()
    torch.testing.assert_close(ours, theirs)
