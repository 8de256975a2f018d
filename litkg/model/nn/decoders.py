"""Decoders: the score of a head, a relation and a tail, each a row vector."""

from typing import Protocol

from torch import Tensor
from torch.nn.functional import normalize

from litkg.errors import RunError
from litkg.model.options import OWN_DECODERS


class Decoder(Protocol):
    """Higher scores are likelier. `relations` has the shape (width,), or a row for each head."""

    name: str

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """The score of each head with the tail in the same row: (n, width) and (n, width) give (n,)."""

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """The score of each head with every tail: (n, width) and (m, width) give (n, m)."""


class DistMult:
    """g(h, t) = hᵀ M_r t with a diagonal M_r (Yang et al., 2015)."""

    name = "distmult"

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        return (heads * relations * tails).sum(-1)

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        return (heads * relations) @ tails.T


class CosDistMult(DistMult):
    """g(h, t) = (hᵀ M_r t) · cos(h, t) (Han and Wang, 2024, equation 2).

    Two negative factors make a high score, so it works best on vectors that are not negative.
    """

    name = "cos-distmult"

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        cosine = (normalize(heads, dim=-1) * normalize(tails, dim=-1)).sum(-1)
        return super().pairs(heads, relations, tails) * cosine

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        cosine = normalize(heads, dim=-1) @ normalize(tails, dim=-1).T
        return super().all_pairs(heads, relations, tails) * cosine


DECODERS: dict[str, Decoder] = {decoder.name: decoder for decoder in (DistMult(), CosDistMult())}


def decoder_named(name: str) -> Decoder:
    if decoder := DECODERS.get(name) or OWN_DECODERS.get(name):
        return decoder
    raise RunError(f"this model was trained with the decoder {name!r}: pass that from Python as `model.decoder`")
