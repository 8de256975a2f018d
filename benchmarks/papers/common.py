"""What the reproductions share: the OpenKE files, and tables of means with their spread."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from litkg.model.metrics.ranks import hits, mrr


@dataclass(frozen=True)
class Benchmark:
    """Triples as rows of (head, relation, tail)."""

    train: Tensor
    valid: Tensor
    test: Tensor
    nodes: int
    relations: int

    @classmethod
    def read(cls, folder: Path) -> "Benchmark":
        """OpenKE's files: a count, then lines of head, tail, relation."""
        train, valid, test = (
            torch.from_numpy(np.loadtxt(folder / f"{part}2id.txt", skiprows=1, dtype=np.int64)[:, [0, 2, 1]])
            for part in ("train", "valid", "test")
        )
        largest = torch.cat([train, valid, test]).amax(0).tolist()
        return cls(train, valid, test, nodes=max(largest[0], largest[2]) + 1, relations=largest[1] + 1)

    @property
    def known(self) -> Tensor:
        return torch.cat([self.train, self.valid, self.test])


def rank_figures(ranks: Tensor) -> dict[str, float]:
    values = ranks.numpy()
    return {"MRR": mrr(values), "Hits@1": hits(values, 1), "Hits@10": hits(values, 10)}


def logged(row: dict[str, object]) -> dict[str, object]:
    """Show a result on stderr as soon as it is known."""
    print(row, file=sys.stderr, flush=True)
    return row


def print_table(title: str, rows: pd.DataFrame, by: Sequence[str], figures: Sequence[str]) -> None:
    """A Markdown table of each group's mean, with the standard deviation where it has several runs."""
    print(f"\n{title}\n\n| {' | '.join([*by, *figures])} |\n|{' --- |' * (len(by) + len(figures))}")
    for names, group in rows.groupby(list(by), sort=False):
        print(f"| {' | '.join([*map(str, names), *(_cell(group[figure].dropna()) for figure in figures)])} |")


def _cell(values: pd.Series) -> str:
    if values.empty:
        return ""
    return f"{values.mean():.3f}" + (f" ± {values.std():.3f}" if len(values) > 1 else "")
