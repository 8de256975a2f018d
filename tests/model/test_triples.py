"""The R-GCN on plain triples."""

from itertools import permutations

import pandas as pd
import pytest
import torch
from torch.nn.functional import cross_entropy

from litkg.errors import InputError
from litkg.model.triples.ranking import with_inverses
from litkg.model.triples.training import TripleModel, TripleOptions, train
from litkg.triples import train_jmoi, train_rgcn

NODES, RELATIONS = 120, 3
OPTIONS = {"width": 48, "epochs": 10, "batch": 256, "least_steps": 1, "cubic_penalty": 0.005, "bfloat16": False}


def small(**changes):
    return TripleOptions(**OPTIONS | {"decoder": "distmult"} | changes)


def groups_graph():
    """Each relation deals the nodes into groups of six, and links those of a group. Returns train and test triples."""
    groups = [torch.randperm(NODES, generator=torch.Generator().manual_seed(r)).view(-1, 6) for r in range(RELATIONS)]
    rows = [(h, r, t) for r, each in enumerate(groups) for group in each.tolist() for h, t in permutations(group, 2)]
    shuffled = torch.tensor(rows)[torch.randperm(len(rows), generator=torch.Generator().manual_seed(0))]
    return shuffled[:1500], shuffled[1500:]


def trained(triples, options):
    model = TripleModel(triples, NODES, RELATIONS, options)
    return model, list(train(model))


def named(triples):
    return pd.DataFrame(triples.numpy(), columns=["head", "relation", "tail"]).map("n{}".format)


@pytest.mark.parametrize(("decoder", "layers"), [("distmult", 1), ("cos-distmult", 1), ("cos-distmult", 2)])
def test_it_finds_triples_that_it_never_saw(decoder, layers, tmp_path):
    seen, unseen = map(named, groups_graph())
    seen.to_csv(tmp_path / "seen.tsv", sep="\t", index=False, header=layers == 1)
    model = train_rgcn(tmp_path / "seen.tsv", decoder=decoder, layers=layers, **OPTIONS)
    assert model.evaluate(unseen)["mrr"] > 0.8
    head, relation, tail = unseen.iloc[0]
    tails, heads = (
        model.predict(head=head, relation=relation, top=4),
        model.predict(tail=tail, relation=relation, top=4),
    )
    assert tail in set(tails["tail"]) and head in set(heads["head"]) and tails.merge(seen).empty
    assert model.score(tails) == pytest.approx(tails["score"].tolist(), rel=1e-4)


def test_jmoi_finds_the_concepts_of_instances_from_their_neighbours():
    links = [(f"i{a}", "knows", f"i{b}") for a, b in permutations(range(60), 2) if a % 4 == b % 4]
    types = [(f"i{n}", "type", f"c{n % 4}") for n in range(60)]
    model = train_jmoi([*links, *types[8:], ("c0", "isa", "c9")], instance_of="type", subclass_of="isa")
    best = [model.predict(head=head, relation="type", top=2)["tail"].tolist() for head, _, _ in types[:8]]
    assert [next(c for c in own if c != "c9") for own in best] == [tail for _, _, tail in types[:8]]
    assert model.evaluate(types[:8])["hits10"] == 1


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,r\nb,r\n", {}, "three columns"),
        ("a,r,b\nb,,c\n", {}, "row 2: a head, relation or tail is empty"),
        ("a,r,b\n", {"epoch": 1}, "option epoch"),
        ("a,r,b\n", {"epochs": 1}, "the tail 'z' is in no triple"),
    ],
)
def test_bad_triples_are_refused_with_the_cause(text, options, message, tmp_path):
    (tmp_path / "triples.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        train_rgcn(tmp_path / "triples.csv", **options).score([("a", "r", "z")])


def test_a_seed_repeats_training():
    losses = [trained(groups_graph()[0], small(epochs=1, seed=seed))[1] for seed in (0, 0, 1)]
    assert losses[0] == losses[1] != losses[2]


def test_a_triple_that_is_left_out_passes_no_message_in_either_direction():
    triples, _ = groups_graph()
    keep = torch.arange(len(triples)) % 3 > 0
    whole, without = (TripleModel(each, NODES, RELATIONS, small()) for each in (triples, triples[keep]))
    torch.testing.assert_close(whole.encode(keep), without.encode())


def test_a_step_predicts_its_triples_without_their_messages():
    """With one batch, every triple is a target, so the weights of the layer have nothing to learn from."""
    model, _ = trained(groups_graph()[0], small(epochs=2, batch=10_000, edge_dropout=0.0))
    assert (model.layers[0].relation_weights == 1).all()


def test_with_every_node_drawn_the_sampled_loss_is_the_softmax_with_the_head_once_more():
    triples, _ = groups_graph()
    options = small(epochs=1, batch=10_000, uniform_negatives=50 * NODES)
    model = TripleModel(triples, NODES, RELATIONS, options)
    heads, relations, tails = with_inverses(triples, RELATIONS).T
    scores = (model.nodes[heads] * model.relations[relations]) @ model.nodes.T
    expected = cross_entropy(torch.cat([scores, scores.gather(1, heads[:, None])], dim=1), tails).item()
    assert list(train(model)) == pytest.approx([expected], rel=1e-5)
