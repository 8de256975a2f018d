"""A small neural network over the evidence."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from litkg.arrays import Floats, Ints, blocks, offsets_of, ranges
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.nn.adam import Adam

_WIDTHS = (128, 32, 1)
_EPOCHS, _PAPERS_PER_STEP, _RATE, _DECAY = 8, 48, 6e-3, 0.1
_FIRST_SCORE = -4.5
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Scaling:
    """Evidence is mostly counts with long tails. It goes in as logarithms of mean 0 and spread 1."""

    units: Floats
    means: Floats
    spreads: Floats
    flagged: Ints  # one column for each pattern of missing values, which gets an input of its own

    @classmethod
    def of(cls, table: Floats) -> "Scaling":
        sample = torch.from_numpy(table[:: len(table) // 20_000 + 1])
        units = sample.abs().nanmean(0).nan_to_num() / 2 + 1e-3
        logarithms = _logarithms(sample.numpy(), units.numpy())
        means = logarithms.nanmean(0).nan_to_num()
        spreads = (logarithms - means).square().nanmean(0).nan_to_num().sqrt()
        # A column that never varied taught nothing, so it stays out whatever it holds later.
        spreads[spreads < 1e-4] = torch.inf
        missing, columns = np.unique(sample.isnan().sum(0).numpy(), return_index=True)
        return cls(units.numpy(), means.numpy(), spreads.numpy(), columns[missing > 0])

    def __call__(self, table: Floats) -> Tensor:
        centred = _logarithms(table, self.units).sub_(torch.from_numpy(self.means))
        scaled = centred.div_(torch.from_numpy(self.spreads)).nan_to_num_().clamp_(-6, 6)
        return torch.cat([scaled, torch.from_numpy(np.isnan(table[:, self.flagged]).astype(np.float32))], dim=1)


def _logarithms(table: Floats, units: Floats) -> Tensor:
    """asinh, by its formula: the libraries' own is several times slower on most processors."""
    sizes = np.abs(table / units)
    return torch.from_numpy(np.log(sizes + np.sqrt(sizes * sizes + 1))).copysign_(torch.from_numpy(table))


def _forward(layers: list[Tensor], inputs: Tensor) -> Tensor:
    """The last row of each layer is its bias."""
    for layer in layers[:-1]:
        inputs = torch.addmm(layer[-1], inputs, layer[:-1]).relu_()
    return torch.addmm(layers[-1][-1], inputs, layers[-1][:-1]).squeeze(1)


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    layers: dict[str, Floats]

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> "Network":
        scaling, random = Scaling.of(examples.evidence.table), np.random.default_rng(seed)
        inputs = scaling(examples.evidence.table)
        layers = [
            torch.tensor(random.uniform(-1, 1, (size + 1, width)) / np.sqrt(size), dtype=torch.float32)
            for size, width in pairwise((inputs.shape[1], *_WIDTHS))
        ]
        layers[-1][-1] = _FIRST_SCORE
        optimiser = Adam([layer.requires_grad_() for layer in layers], _RATE, _DECAY)
        order, sizes = np.argsort(examples.papers, kind="stable"), np.unique(examples.papers, return_counts=True)[1]
        starts = offsets_of(sizes)
        steps = [papers for _ in range(_EPOCHS) for papers in blocks(random.permutation(len(sizes)), _PAPERS_PER_STEP)]
        for step, papers in enumerate(steps):
            rows = order[ranges(starts[papers], sizes[papers])]
            scores = _forward(layers, inputs.index_select(0, torch.from_numpy(rows)))
            errors, _ = examples.gradients(scores.detach().numpy(), rows)
            scores.backward(torch.from_numpy(errors.astype(np.float32)))  # type: ignore[no-untyped-call]
            optimiser.step(pace=1 - step / len(steps))
        return cls(scaling, {str(number): layer.detach().numpy() for number, layer in enumerate(layers)})

    def scores(self, table: Floats) -> Floats:
        layers = [torch.from_numpy(layer) for layer in self.layers.values()]
        parts = np.array_split(table, len(table) // _ROWS_AT_ONCE + 1)
        return np.concatenate([_forward(layers, self.scaling(part)).numpy() for part in parts])

    def contributions(self, table: Floats) -> Floats:
        """Each input's distance from its mean, times the score's slope halfway there."""
        inputs = self.scaling(table)
        halfway = (inputs / 2).requires_grad_()
        with torch.enable_grad():
            scores = _forward([torch.from_numpy(layer) for layer in self.layers.values()], halfway)
            (slopes,) = torch.autograd.grad(scores.sum(), halfway)
        return (slopes * inputs)[:, : table.shape[1]].numpy()
