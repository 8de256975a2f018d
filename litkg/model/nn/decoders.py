"""Decoders: the score of a head, a relation and a tail, each a row vector."""

from typing import ClassVar

from torch import Tensor
from torch.nn.functional import normalize


class DistMult:
    """g(h, t) = hᵀ M_r t with a diagonal M_r (Yang et al., 2015)."""

    name: ClassVar[str] = "distmult"

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """The score of each head with the tail in the same row."""
        return (heads * relations * tails).sum(-1)

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """The score of each head with every tail: a row per head."""
        return (heads * relations) @ tails.T


class CosDistMult(DistMult):
    """g(h, t) = (hᵀ M_r t) · cos(h, t) (Han and Wang, 2024, equation 2).

    Two negative factors make a high score, so it works best on vectors that are not negative.
    """

    name: ClassVar[str] = "cos-distmult"

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        cosine = (normalize(heads, dim=-1) * normalize(tails, dim=-1)).sum(-1)
        return super().pairs(heads, relations, tails) * cosine

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        cosine = normalize(heads, dim=-1) @ normalize(tails, dim=-1).T
        return super().all_pairs(heads, relations, tails) * cosine


DECODERS: dict[str, DistMult] = {decoder.name: decoder for decoder in (DistMult(), CosDistMult())}
