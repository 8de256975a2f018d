"""Filtered ranks against a ranking by sorting."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from litkg.model.metrics.ranks import filtered_ranks, hits, mrr
from litkg.model.nn.jmoi.answers import Answers
from litkg.model.triples.ranking import QUERIES_PER_BLOCK, tail_ranks, with_inverses

quick = settings(derandomize=True, max_examples=60, deadline=None)


def rank_by_sorting(own, rivals):
    """The mean of the places that the answer gets when it wins and when it loses every tie."""
    places = [sorted([(-own, side), *((-rival, 0) for rival in rivals)]).index((-own, side)) + 1 for side in (-1, 1)]
    return sum(places) / 2


@quick
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([-np.inf, -1.5, 0.0, 0.25, 7.0]), st.booleans())))
def test_filtered_ranks(rows):
    groups, scores, right = (np.array([row[at] for row in rows], kind) for at, kind in enumerate((int, float, bool)))
    expected = [rank_by_sorting(own, scores[(groups == group) & ~right]) for group, own, asked in rows if asked]
    assert filtered_ranks(groups, scores, right).tolist() == expected


def test_figures_of_ranks():
    ranks = np.array([1, 1.5, 4, np.inf])
    assert mrr(ranks) == pytest.approx((1 + 2 / 3 + 1 / 4) / 4)
    assert [hits(ranks, depth) for depth in (1, 3, 10)] == [0.25, 0.5, 0.75]


@pytest.mark.parametrize("relations", [2, 300])
def test_ranks_of_triples(relations):
    torch.manual_seed(0)
    nodes, count = 12, QUERIES_PER_BLOCK // 2 + 20
    triples = torch.stack([torch.randint(size, (count,)) for size in (nodes, relations, nodes)], dim=1)
    queries = with_inverses(triples, relations)
    table = torch.randint(4, (nodes, 2 * relations, nodes)).float()  # few levels, so many ties
    true = set(map(tuple, triples.tolist())) | {(t, r + relations, h) for h, r, t in triples.tolist()}
    expected = [
        rank_by_sorting(table[h, r, t].item(), [s for x, s in enumerate(table[h, r].tolist()) if (h, r, x) not in true])
        for h, r, t in queries.tolist()
    ]
    assert tail_ranks(lambda h, r: table[h, r], queries, Answers(queries, nodes)).tolist() == expected


def test_a_model_that_gives_nan_gets_no_rank():
    queries = torch.tensor([[0, 0, 1]])
    with pytest.raises(ValueError, match="finite"):
        tail_ranks(lambda h, r: torch.full((1, 3), torch.nan), queries, Answers(queries, 3))


triples = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2), st.integers(0, 5)), min_size=1, max_size=30)


@quick
@given(triples, triples, st.sets(st.integers(0, 5), min_size=1))
def test_answers_are_a_set_of_triples(true, asked, tails):
    answers, rows = Answers(torch.tensor(true), 6), torch.tensor(asked)
    assert answers.holds(rows).tolist() == [triple in true for triple in asked]
    among = answers.among(rows[:, 0], rows[:, 1], torch.tensor(list(tails)))
    assert among.tolist() == [[(h, r, tail) in true for tail in tails] for h, r, _ in asked]
