"""Each of JMOI's equations against values worked out on paper, or by loops that share no code with it."""

import math

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import tensor
from torch.testing import assert_close

from litkg.arrays import sparse
from litkg.model.nn.jmoi import equations
from litkg.model.nn.jmoi.graph import Kind, TwoViews, lineage_of
from litkg.model.nn.jmoi.network import ConceptSpace, Jmoi, node_table
from litkg.model.nn.jmoi.training import Objective, Term, TrainingPlan

# Instances 0 and 1 are in concept 0, which is under 1, which is under 2. Concept 3 stands apart.
GRAPH = TwoViews(
    instances=3,
    concepts=4,
    triples={
        Kind.INSTANCE_RELATION: tensor([[0, 0, 1], [0, 0, 2], [2, 1, 1]]),
        Kind.CONCEPT_RELATION: tensor([[0, 0, 3], [2, 1, 3]]),
        Kind.INSTANCE_OF: tensor([[0, 0, 0], [1, 0, 0], [2, 0, 3]]),
        Kind.SUBCLASS_OF: tensor([[0, 0, 1], [1, 0, 2]]),
    },
)


def random_model(attention=True):
    torch.manual_seed(0)
    model = Jmoi(node_table(3, 5), ConceptSpace(4, 5, 3, attention=attention), relations=(2, 2))
    for weight in model.parameters():
        torch.nn.init.normal_(weight)
    return model


def cost_by_the_paper(model, kind, head, relation, tail):
    weights = {name: value.double().numpy() for name, value in model.state_dict().items()}
    instances, concepts = weights["instances.weight"], weights["space.concepts.weight"]
    if kind is Kind.SUBCLASS_OF:
        return sum(max(0, parent**2 - child**2) for child, parent in zip(concepts[head], concepts[tail], strict=True))
    if kind is Kind.INSTANCE_RELATION:
        return math.dist(instances[head] + weights["instance_relations.weight"][relation], instances[tail])
    if kind is Kind.CONCEPT_RELATION:
        return math.dist(concepts[head] + weights["concept_relations.weight"][relation], concepts[tail])
    place = query = instances[head] @ weights["space.to_query"]
    if model.space.attention:
        powers = [math.exp(query @ (concept @ weights["space.to_key"]) / math.sqrt(3)) for concept in concepts]
        place = sum(p / sum(powers) * (c @ weights["space.to_value"]) for p, c in zip(powers, concepts, strict=True))
    return math.dist(concepts[tail], place) - abs(weights["space.radii"][tail])


def test_1_to_5_attention():
    # Q = (2 ln 3, 0, 0, 0) and K's first column is (1, 0), so the scaled products are (ln 3, 0): weights 3/4 and 1/4.
    to_query, to_key = tensor([[2.0, 0, 0, 0]]), tensor([[1.0, 5, 0, 0], [0, 0, 7, 0]])
    to_value = tensor([[4.0, 0], [8, 12]])
    place = equations.attend(tensor([[math.log(3)]]), torch.eye(2), to_query, to_key, to_value)
    assert_close(place, tensor([[5.0, 3.0]]))


def test_6_instance_of():
    costs = equations.instance_of(tensor([[1.0, 1.0]]), tensor([[4.0, 5.0], [1.0, 0.0]]), tensor([2.0, 1.5]))
    assert_close(costs, tensor([[3.0, -0.5]]))


def test_6_has_a_finite_gradient_at_the_centre_of_a_concept():
    place = torch.ones(1, 2, requires_grad=True)
    equations.instance_of(place, torch.ones(1, 2), torch.ones(1)).sum().backward()
    assert place.grad.isfinite().all()


def test_7_subclass_of():
    child, parent = tensor([1.0, -3.0, 2.0]), tensor([-2.0, 1.0, 3.0])
    assert equations.subclass_of(child, parent) == 3 + 0 + 5
    assert equations.subclass_of(parent, child) == 0 + 8 + 0


def test_8_and_9_entail_triples():
    def pairs(kind):
        return {(head, tail) for head, _, tail in GRAPH.entailed(kind).tolist()}

    assert pairs(Kind.INSTANCE_OF) == {(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 3)}
    assert pairs(Kind.SUBCLASS_OF) == {(0, 1), (0, 2), (1, 2)}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=14))
def test_9_is_reachability_also_with_cycles(edges):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(range(10))
    lineage = lineage_of(sparse(*np.array(edges, int).reshape(-1, 2).T, (10, 10)))
    assert lineage.toarray().tolist() == [[nx.has_path(graph, a, b) for b in range(10)] for a in range(10)]


def test_8_and_9_in_prediction():
    costs = tensor([[1.0, 5.0, 3.0, 9.0], [4.0, 2.0, 3.0, 0.0]])
    assert equations.inherited(costs, GRAPH.lineage).tolist() == [[1, 1, 1, 9], [4, 2, 2, 0]]


@pytest.mark.parametrize(("share", "concepts"), [(0.0, {0}), (0.5, {0, 1, 2})])
def test_8_in_training(share, concepts):
    torch.manual_seed(0)
    objective = Objective(GRAPH, TrainingPlan({Kind.INSTANCE_OF: Term(1, 3, 0, 4)}, 1, 0, 0, 0, entailed_share=share))
    drawn = torch.cat([objective.positives(Kind.INSTANCE_OF) for _ in range(50)])
    assert set(drawn[drawn[:, 0] == 0, 2].tolist()) == concepts
    assert set(drawn[drawn[:, 0] == 2, 2].tolist()) == {3}


def test_10_translation():
    assert equations.translation(tensor([1.0, 2.0]), tensor([3.0, -1.0]), tensor([1.0, 5.0])) == 5


@pytest.mark.parametrize(
    ("adversarial", "loss", "gradient"),
    [
        (0.0, (2 + 1 + 0) / 3, [-1 / 3, -1 / 3, 0, 0]),
        (math.log(2), (2 * 8 + 1 * 4 + 0 * 1) / 13, [-8 / 13, -4 / 13, 0, 0]),  # weights 2⁻¹ : 2⁻² : 2⁻⁴
    ],
)
def test_11_to_13_margin_loss(adversarial, loss, gradient):
    others = tensor([[1.0, 2.0, 4.0, -9.0]], requires_grad=True)
    found = equations.margin_loss(tensor([1.0]), others, tensor([[False, False, False, True]]), 2.0, adversarial)
    found.backward()
    assert found.item() == pytest.approx(loss)
    assert others.grad[0].tolist() == pytest.approx(gradient)


def test_a_triple_with_no_false_corruption_adds_no_loss():
    assert equations.margin_loss(tensor([1.0]), tensor([[0.0]]), tensor([[True]]), 2.0, 1.0) == 0


@pytest.mark.parametrize("attention", [True, False])
@pytest.mark.parametrize("kind", Kind)
def test_the_model_costs_every_kind_of_triple_by_the_paper(kind, attention):
    model, triples = random_model(attention), GRAPH.triples[kind]
    heads, tails = (torch.arange(count).flip(0) for count in GRAPH.ends(kind))
    costs = model.costs(kind, triples, heads, tails)
    for row, (head, relation, tail) in enumerate(triples.tolist()):
        asked = [(head, tail), *((other, tail) for other in heads), *((head, other) for other in tails)]
        expected = [cost_by_the_paper(model, kind, h, relation, t) for h, t in asked]
        found = [costs.own[row].item(), *costs.other_heads[row].tolist(), *costs.other_tails[row].tolist()]
        assert found == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("transitive", [False, True])
def test_14_weighs_the_losses_and_no_true_triple_is_a_negative(transitive):
    model, expected = random_model(), 0
    terms = {kind: Term(1.0 + at, 9, 9, 9, weight=0.5**at) for at, kind in enumerate(Kind)}
    entailed = {Kind.INSTANCE_OF: [[0, 0, 1], [0, 0, 2], [1, 0, 1], [1, 0, 2]], Kind.SUBCLASS_OF: [[0, 0, 2]]}
    for kind, term in terms.items():
        stated, (heads, tails) = GRAPH.triples[kind].tolist(), GRAPH.ends(kind)
        true = stated + entailed.get(kind, []) * transitive
        for h, r, t in stated:
            for side in ([[x, r, t] for x in range(heads)], [[h, r, x] for x in range(tails)]):
                own = term.margin + cost_by_the_paper(model, kind, h, r, t)
                hinges = [max(0, own - cost_by_the_paper(model, kind, *other)) for other in side if other not in true]
                expected += term.weight * np.mean(hinges) / 2 / len(stated)
    # A share this small draws no entailed positive, but keeps entailed triples from the negatives.
    plan = TrainingPlan(terms, 1, 0, 0, 0, adversarial=0.0, entailed_share=1e-12 * transitive)
    assert Objective(GRAPH, plan)(model).item() == pytest.approx(expected, abs=2e-3)
