"""Decoders: the score of a head, a relation and a tail, each a row vector."""

from typing import Protocol

from torch import Tensor, addmm
from torch.linalg import vector_norm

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

    Two negative factors would make a high score. So the cosine sees each vector with one more coordinate, the constant
    `shift`, which keeps it positive for vectors no longer than that. A shift of 0 gives the paper's own form.
    """

    name = "cos-distmult"

    def __init__(self, shift: float = 0) -> None:
        self.shift = shift

    def pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        cosines = ((heads * tails).sum(-1) + self.shift**2) / (self._length(heads) * self._length(tails))
        return super().pairs(heads, relations, tails) * cosines

    def all_pairs(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        lengths = self._length(heads)[:, None]
        cosines = addmm(self.shift**2 / lengths, heads / lengths, tails.T) / self._length(tails)
        return super().all_pairs(heads, relations, tails) * cosines

    def _length(self, vectors: Tensor) -> Tensor:
        length: Tensor = (vector_norm(vectors, dim=-1).square() + self.shift**2 + 1e-24).sqrt()
        return length


def decoder_named(name: str, shift: float = 0) -> Decoder:
    built_in: dict[str, Decoder] = {decoder.name: decoder for decoder in (DistMult(), CosDistMult(shift))}
    if decoder := built_in.get(name) or OWN_DECODERS.get(name):
        return decoder
    raise RunError(f"this model was trained with the decoder {name!r}: pass that from Python as `model.decoder`")
