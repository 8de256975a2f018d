from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from litkg.model.kinds import KEYWORDS
from litkg.runs import gate

objection = partial(gate.objection, KEYWORDS)


def heldout(rank, popularity=np.inf, matching=np.inf, first_paper=0):
    papers = [f"p{number}" for number in range(first_paper, first_paper + len(rank))]
    ranks = {"rank": rank, "popularity_rank": popularity, "matching_rank": matching}
    return pd.DataFrame({"paper_id": papers, "keyword_id": "k", "case": "warm", **ranks})


def draw(seed, papers, chance_of_first):
    """Ranks whose reciprocal has a mean that grows with `chance_of_first`."""
    return np.random.default_rng(seed).geometric(chance_of_first, papers).astype(float)


def test_a_run_ahead_of_both_baselines_passes():
    assert objection(heldout(draw(0, 500, 0.5), draw(1, 500, 0.05), draw(2, 500, 0.3)), None) is None


@pytest.mark.parametrize(("column", "name"), [("popularity", "popularity"), ("matching", "string matching")])
def test_a_run_that_only_ties_with_a_baseline_is_refused(column, name):
    reason = objection(heldout([2.0] * 300, **{column: 2.0}), None)
    assert reason == f"it does not beat {name} (MRR 0.500 against 0.500 on 300 held-out papers)"


def test_on_few_papers_only_a_clear_loss_refuses():
    """The reference is scipy's paired t statistic."""
    verdicts = set()
    for seed in range(200):
        ours, theirs = draw(seed, 30, 0.3), draw(seed + 1000, 30, 0.4)
        clear_loss = stats.ttest_rel(1 / ours, 1 / theirs).statistic < -3
        assert (objection(heldout(ours, matching=theirs), None) is not None) == clear_loss
        verdicts.add(clear_loss)
    assert verdicts == {True, False}


def test_noise_seldom_refuses_a_better_model_on_few_papers():
    runs = [heldout(draw(seed, 25, 0.4), matching=draw(seed + 1000, 25, 0.35)) for seed in range(200)]
    assert sum((1 / run["rank"]).mean() < (1 / run["matching_rank"]).mean() for run in runs) > 30
    assert sum(objection(run, None) is not None for run in runs) <= 2


def test_the_edges_of_one_paper_count_once():
    assert objection(heldout([5.0] * 300, matching=1.0).assign(paper_id="the only one"), None) is None


def test_a_run_without_held_out_edges_is_refused():
    assert "no held-out edges" in objection(heldout([]), None)


def test_a_clear_fall_from_the_published_run_is_refused_and_a_slight_one_is_not():
    published = heldout([1.0] * 1000)
    assert objection(heldout([2.0] * 20 + [1.0] * 980), published) is None
    reason = objection(heldout([2.0] * 100 + [1.0] * 900), published)
    assert reason == "it is clearly worse than the published run (MRR 0.950 against 1.000 on 1000 held-out papers)"


def test_runs_are_compared_on_their_common_edges_only():
    published = heldout([1.0] * 300)
    with_harder_papers = heldout([1.0] * 300 + [50.0] * 300)
    assert objection(with_harder_papers, published) is None
    with_easier_papers = heldout([3.0] * 300 + [1.0] * 3000)
    assert "on 300 held-out papers" in objection(with_easier_papers, published)
    assert objection(heldout([9.0] * 300, first_paper=300), published) is None
