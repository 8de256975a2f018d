"""The R-GCN on plain triples."""

from dataclasses import replace
from itertools import permutations

import pytest
import torch
from torch.nn.functional import cross_entropy

from benchmarks.triples.ranking import tail_ranks, with_inverses
from benchmarks.triples.training import TripleModel, TripleOptions, train
from litkg.model.nn.jmoi.answers import Answers

NODES, RELATIONS = 120, 3
SMALL = TripleOptions(width=48, epochs=10, batch=256, cubic_penalty=0.005, bfloat16=False)


def groups_graph():
    """Each relation deals the nodes into groups of six, and links those of a group. Returns train and test triples."""
    groups = [torch.randperm(NODES, generator=torch.Generator().manual_seed(r)).view(-1, 6) for r in range(RELATIONS)]
    rows = [(h, r, t) for r, each in enumerate(groups) for group in each.tolist() for h, t in permutations(group, 2)]
    shuffled = torch.tensor(rows)[torch.randperm(len(rows), generator=torch.Generator().manual_seed(0))]
    return shuffled[:1500], shuffled[1500:]


def trained(triples, options):
    model = TripleModel(triples, NODES, RELATIONS, options)
    return model, list(train(model))


@pytest.mark.parametrize(("decoder", "vectors"), [("distmult", "signed"), ("cos-distmult", "shifted")])
def test_it_finds_triples_that_it_never_saw(decoder, vectors):
    seen, unseen = groups_graph()
    model, _ = trained(seen, replace(SMALL, decoder=decoder, vectors=vectors))
    answers = Answers(with_inverses(torch.cat([seen, unseen]), RELATIONS), NODES)
    assert (1 / tail_ranks(model.scorer(), with_inverses(unseen, RELATIONS), answers)).mean() > 0.8


def test_a_seed_repeats_training():
    losses = [trained(groups_graph()[0], replace(SMALL, epochs=1, seed=seed))[1] for seed in (0, 0, 1)]
    assert losses[0] == losses[1] != losses[2]


def test_a_triple_that_is_left_out_passes_no_message_in_either_direction():
    triples, _ = groups_graph()
    keep = torch.arange(len(triples)) % 3 > 0
    whole, without = (TripleModel(each, NODES, RELATIONS, SMALL) for each in (triples, triples[keep]))
    torch.testing.assert_close(whole.encode(keep), without.encode())


def test_a_step_predicts_its_triples_without_their_messages():
    """With one batch, every triple is a target, so the weights of the layer have nothing to learn from."""
    model, _ = trained(groups_graph()[0], replace(SMALL, epochs=2, batch=10_000, edge_dropout=0.0))
    assert (model.layer.weights == 1).all()


def test_with_every_node_drawn_the_sampled_loss_is_the_softmax_with_the_head_once_more():
    triples, _ = groups_graph()
    options = replace(SMALL, epochs=1, batch=10_000, uniform_negatives=50 * NODES)
    model = TripleModel(triples, NODES, RELATIONS, options)
    heads, relations, tails = with_inverses(triples, RELATIONS).T
    scores = (model.nodes[heads] * model.relations[relations]) @ model.nodes.T
    expected = cross_entropy(torch.cat([scores, scores.gather(1, heads[:, None])], dim=1), tails).item()
    assert list(train(model)) == pytest.approx([expected], rel=1e-5)
