"""Optimisers. They are not `torch.optim` classes, since making one imports the compiler, which takes seconds."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Iterable[Tensor], rate: float, decay: float = 0) -> None:
        self._parameters, self._rate, self._decay = list(parameters), rate, decay
        self._means = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._steps = [parameter.new_zeros(()) for parameter in self._parameters]

    @torch.no_grad()
    def step(self, pace: float = 1) -> None:
        """Update at `pace` times the rate, and clear the gradients."""
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in self._parameters]
        adam(
            self._parameters,
            gradients,
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self._rate * pace,
            weight_decay=self._decay,
            decoupled_weight_decay=True,
            eps=1e-8,
            maximize=False,
        )
        for parameter in self._parameters:
            parameter.grad = None


class RowAdagrad:
    """Adagrad with one sum of squares per row, so that a step on a large table costs only the rows that it used."""

    def __init__(self, table: Tensor, start: float) -> None:
        """`table` is (rows, ...), and is changed in place. A larger `start` of the sums damps the first steps."""
        self._table = table.detach().view(len(table), -1)
        self._sums = torch.full((len(table), 1), start, device=table.device)

    @torch.no_grad()
    def step(self, rows: Tensor, gradient: Tensor, rate: float) -> None:
        """`gradient` has a row for each of `rows`."""
        gradient, index = gradient.view(len(rows), -1), rows.long()[:, None]
        # scatter_add_ is two to ten times as fast as index_add_, which goes row by row.
        self._sums.scatter_add_(0, index, gradient.norm(dim=1, keepdim=True).square() / gradient.shape[1])
        self._table.scatter_add_(0, index.expand_as(gradient), gradient * (-rate * self._sums[rows].rsqrt()))
