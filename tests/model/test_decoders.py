import numpy as np
import pytest
import torch

from litkg.model.nn.decoders import decoder_named

DECODERS = {name: decoder_named(name) for name in ("distmult", "cos-distmult")}


@pytest.mark.parametrize(("name", "expected"), [("distmult", 12.0), ("cos-distmult", 11.52)])
def test_a_score_worked_out_on_paper(name, expected):
    # 3·2·4 + 4·(-1)·3 = 12, and the cosine is 24 / 25.
    head, relation, tail = torch.tensor([[[3.0, 4.0]], [[2.0, -1.0]], [[4.0, 3.0]]])
    assert DECODERS[name].pairs(head, relation, tail).item() == pytest.approx(expected)


@pytest.mark.parametrize("name", DECODERS)
@pytest.mark.parametrize("one_relation", [False, True])
def test_one_pair_and_all_pairs_follow_the_formula(name, one_relation):
    heads, relations, tails = np.random.default_rng(0).normal(size=(3, 7, 5))
    if one_relation:
        relations[:] = relations[0]

    def formula(head, relation, tail):
        cosine = head @ tail / np.linalg.norm(head) / np.linalg.norm(tail)
        return head @ np.diag(relation) @ tail * (cosine if name == "cos-distmult" else 1)

    expected = np.array([[formula(h, r, t) for t in tails] for h, r in zip(heads, relations, strict=True)])
    arguments = [torch.from_numpy(each) for each in (heads, relations[0] if one_relation else relations, tails)]
    np.testing.assert_allclose(DECODERS[name].all_pairs(*arguments), expected)
    np.testing.assert_allclose(DECODERS[name].pairs(*arguments), expected.diagonal())


@pytest.mark.parametrize("name", DECODERS)
def test_a_zero_vector_scores_zero_with_a_finite_gradient(name):
    heads = torch.zeros(1, 3, requires_grad=True)
    score = DECODERS[name].all_pairs(heads, torch.ones(3), torch.ones(1, 3))
    score.sum().backward()
    assert score.item() == 0
    assert heads.grad.isfinite().all()


def test_with_a_shift_opposite_vectors_no_longer_score_high():
    head, relation = torch.tensor([[3.0, 0.0]]), torch.ones(2)
    assert DECODERS["cos-distmult"].pairs(head, relation, -head).item() == 9
    # (-9 + 4²) / 5² for the opposite vector, and 4² / 5² for one at a right angle
    shifted, tails = decoder_named("cos-distmult", 4), torch.tensor([[-3.0, 0.0], [3.0, 0.0]])
    assert shifted.all_pairs(head, relation, tails)[0].tolist() == pytest.approx([-9 * 7 / 25, 9])
