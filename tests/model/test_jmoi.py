"""JMOI's training and evaluation."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import tensor

from benchmarks.papers.jmoi_evaluation import (
    best_threshold,
    classification_figures,
    corrupted,
    link_ranks,
    thresholds,
    triple_costs,
)
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import ConceptSpace, Jmoi, node_table
from litkg.model.nn.jmoi.training import Term, TrainingPlan, train

# Instance i is in concept i % 6, and knows the others of that concept. Concepts 0-2 are under 6, and 3-5 under 7.
KNOWN = TwoViews(
    instances=60,
    concepts=8,
    triples={
        Kind.INSTANCE_RELATION: tensor([[a, 0, b] for a in range(60) for b in range(a % 6, 60, 6)]),
        Kind.CONCEPT_RELATION: tensor([[c, 0, c + 3] for c in range(3)]),
        Kind.INSTANCE_OF: tensor([[i, 0, i % 6] for i in range(60)]),
        Kind.SUBCLASS_OF: tensor([[c, 0, 6 + c // 3] for c in range(6)]),
    },
)
UNTYPED = KNOWN.triples[Kind.INSTANCE_OF][48:]


def trained(steps, **ablations):
    torch.manual_seed(0)
    model = Jmoi(node_table(60, 16, sparse=True), ConceptSpace(8, 16, 8, length=3.0, **ablations), relations=(1, 1))
    graph = replace(KNOWN, triples=KNOWN.triples | {Kind.INSTANCE_OF: KNOWN.triples[Kind.INSTANCE_OF][:48]})
    train(model, graph, TrainingPlan({kind: Term(3.0, 200, 60, 60) for kind in Kind}, steps, 0.3, 0.5, 0.05))
    return model


@pytest.fixture(scope="module")
def model():
    return trained(120)


def test_an_instance_with_no_type_gets_that_of_the_instances_it_knows(model):
    assert link_ranks(model, KNOWN, Kind.INSTANCE_OF, UNTYPED)[:, 1].eq(1).sum() >= 8  # of 12; by chance, 2


def test_a_fixed_radius_stays_and_a_learned_one_moves(model):
    assert len(trained(3, learn_radii=False).space.radii.unique()) == 1 < len(model.space.radii.unique())


@pytest.mark.parametrize("kind", Kind)
def test_ranks_are_those_of_costing_every_false_triple(kind):
    model, true = trained(1), KNOWN.entailed(kind).tolist()
    asked, (heads, tails) = KNOWN.triples[kind][:3], KNOWN.ends(kind)
    for (h, r, t), ranks in zip(asked.tolist(), link_ranks(model, KNOWN, kind, asked).tolist(), strict=True):
        sides = [[x, r, t] for x in range(heads)], [[h, r, x] for x in range(tails)]
        for side, rank in zip(sides, ranks, strict=True):
            own, *others = triple_costs(model, kind, tensor([[h, r, t], *(x for x in side if x not in true)])).tolist()
            assert rank == 1 + sum((other < own) + (other == own) / 2 for other in others)


def test_with_transitivity_a_parent_costs_no_more_than_its_children(model):
    asked = tensor([[0, 0, concept] for concept in (6, 0, 1, 2)])
    plain = triple_costs(model, Kind.INSTANCE_OF, asked)
    assert plain[0] > plain.min()
    assert triple_costs(model, Kind.INSTANCE_OF, asked, KNOWN.lineage)[0].item() == pytest.approx(
        min(plain.tolist()), abs=2e-3
    )


@pytest.mark.parametrize("kind", Kind)
def test_corrupted_triples_are_false_and_differ_at_one_end(kind):
    torch.manual_seed(0)
    triples = KNOWN.triples[kind].repeat(5, 1)
    false, true = corrupted(KNOWN, kind, triples), set(map(tuple, KNOWN.entailed(kind).tolist()))
    assert not true & set(map(tuple, false.tolist()))
    assert set(map(tuple, (false != triples).tolist())) == {(True, False, False), (False, False, True)}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_no_threshold_is_more_often_right(rows):
    def right(threshold):
        return sum((cost < threshold) == true for cost, true in rows)

    costs, true = (tensor(column) for column in zip(*rows, strict=True))
    assert right(best_threshold(costs, true)) == max(map(right, range(7)))


def test_each_relation_has_its_threshold_and_an_unseen_one_takes_that_of_all():
    costs, true = tensor([1.0, 2.0, 3.0, 5.0, 9.0]), tensor([True, True, False, True, False])
    assert thresholds(costs, true, tensor([0, 0, 0, 2, 2]), 3).tolist() == [2.5, 2.5, 7.0]


def test_classification_figures():
    called, true = tensor([1, 1, 1, 0, 0, 0]).bool(), tensor([1, 1, 0, 1, 1, 0]).bool()
    expected = {"accuracy": 1 / 2, "precision": 2 / 3, "recall": 1 / 2, "F1": 4 / 7}
    assert classification_figures(called, true) == pytest.approx(expected)
