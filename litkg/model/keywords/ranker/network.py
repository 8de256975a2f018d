"""A small neural network over the evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from litkg.arrays import Floats, Ints, blocks, offsets_of, ranges
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.nn.optimisers import Adam
from litkg.model.options import NetworkOptions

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


def _perceptron(layers: Iterable[Floats]) -> nn.Sequential:
    """Each layer is a matrix of (inputs + 1, outputs), whose last row is its bias."""
    modules: list[nn.Module] = []
    for layer in layers:
        linear = nn.Linear(len(layer) - 1, layer.shape[1], device="meta")
        linear.weight, linear.bias = (
            nn.Parameter(torch.tensor(part).float().contiguous()) for part in (layer[:-1].T, layer[-1])
        )
        modules += [linear, nn.ReLU(inplace=True)]
    return nn.Sequential(*modules[:-1], nn.Flatten(0))


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    layers: dict[str, Floats]

    @classmethod
    def fit(cls, examples: Examples, options: NetworkOptions, seed: int) -> "Network":
        scaling, random = Scaling.of(examples.evidence.table), np.random.default_rng(seed)
        inputs = scaling(examples.evidence.table)
        shapes = pairwise((inputs.shape[1], *options.widths, 1))
        first = [random.uniform(-1, 1, (size + 1, width)) / np.sqrt(size) for size, width in shapes]
        first[-1][-1] = _FIRST_SCORE
        network = _perceptron(first)
        optimiser = Adam(network.parameters(), options.rate, options.decay)
        order, sizes = np.argsort(examples.papers, kind="stable"), np.unique(examples.papers, return_counts=True)[1]
        starts = offsets_of(sizes)
        steps = [
            papers for _ in range(options.epochs) for papers in blocks(random.permutation(len(sizes)), options.batch)
        ]
        for step, papers in enumerate(steps):
            rows = order[ranges(starts[papers], sizes[papers])]
            scores = network(inputs.index_select(0, torch.from_numpy(rows)))
            errors, _ = examples.gradients(scores.detach().numpy(), rows)
            scores.backward(torch.from_numpy(errors.astype(np.float32)))
            optimiser.step(pace=1 - step / len(steps))
        linears = (module for module in network if isinstance(module, nn.Linear))
        layers = (torch.cat([linear.weight.T, linear.bias[None]]).detach().numpy() for linear in linears)
        return cls(scaling, {str(number): layer for number, layer in enumerate(layers)})

    @cached_property
    def _network(self) -> nn.Sequential:
        return _perceptron(self.layers.values()).requires_grad_(False)

    def scores(self, table: Floats) -> Floats:
        """A score for each row of evidence."""
        parts = np.array_split(table, len(table) // _ROWS_AT_ONCE + 1)
        return np.concatenate([self._network(self.scaling(part)).numpy() for part in parts])

    def contributions(self, table: Floats) -> Floats:
        """Each input's distance from its mean, times the score's slope halfway there."""
        inputs = self.scaling(table)
        halfway = (inputs / 2).requires_grad_()
        with torch.enable_grad():
            scores = self._network(halfway)
            (slopes,) = torch.autograd.grad(scores.sum(), halfway)
        return (slopes * inputs)[:, : table.shape[1]].numpy()
