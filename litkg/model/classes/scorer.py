"""Scores of classes for papers, from JMOI and from their neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array

from litkg.arrays import Floats, Ints, Lookup, blocks, sparse, unit_rows
from litkg.model.classes.calibration import Guesses
from litkg.model.classes.features import Bags
from litkg.model.classes.neighbours import Voters
from litkg.model.classes.subset import parent_links
from litkg.model.nn.jmoi.equations import attend, instance_of
from litkg.model.nn.jmoi.graph import lineage_of

PAPERS_AT_ONCE = 2048
_SHARPNESS = 0.85  # of the softmax that turns costs into shares
_SIZE_DISCOUNT = 0.15  # a large class has more voters near any paper
_LIKELIEST = 8
_SPACE_WEIGHTS = ("concepts.weight", "radii", "to_query", "to_key", "to_value")


@dataclass(frozen=True)
class Scores:
    """A row per paper and a column per stated class."""

    papers: Ints
    jmoi: Floats  # each row adds up to 1
    votes: Floats
    similar: csr_array  # a column per voter

    @property
    def mixed(self) -> Floats:
        return (self.jmoi + self.votes / self.support[:, None]) / 2

    @property
    def support(self) -> Floats:
        """Low for a paper that is unlike every typed one."""
        return np.asarray(self.votes.sum(axis=1) + 1e-3)


@dataclass(frozen=True)
class ClassScorer:
    """The part of JMOI that scores instanceOf, and the voters. Classes are the first of JMOI's concepts."""

    features: Lookup
    feature_vectors: Floats
    space: dict[str, Floats]  # the weights of a ConceptSpace
    voters: Voters
    classes: pd.DataFrame  # as in TypedSubset

    @cached_property
    def stated(self) -> Ints:
        return np.flatnonzero(self.classes["stated"])

    @cached_property
    def lineage(self) -> csr_array:
        return lineage_of(parent_links(self.classes["parent"].to_numpy()))

    @cached_property
    def _tensors(self) -> list[torch.Tensor]:
        return [torch.tensor(self.space[name]) for name in _SPACE_WEIGHTS]

    def shares(self, papers: csr_array) -> Floats:
        """A softmax of JMOI's costs, for papers given as rows over `features`."""
        concepts, radii, *attention = self._tensors
        places = attend(torch.from_numpy(papers @ self.feature_vectors).float(), concepts, *attention)
        costs = instance_of(places, concepts[self.stated], radii[self.stated].abs())
        return (costs * -_SHARPNESS).softmax(1).numpy()

    def scores(self, bags: Bags, papers: Ints) -> Iterator[Scores]:
        discount = self.voters.labels.sum(axis=0) ** -_SIZE_DISCOUNT
        for block in blocks(papers, PAPERS_AT_ONCE):
            rows = bags.of_papers(block)
            similar = self.voters.nearest(bags.onto(self.voters.features, unit_rows(rows)))
            yield Scores(
                block, self.shares(bags.onto(self.features, rows)), self.voters.votes(similar) * discount, similar
            )

    def likeliest(self, shares: Floats) -> csr_array:
        """The few largest shares of each paper, with a column for every class."""
        values, columns = torch.from_numpy(shares).topk(min(_LIKELIEST, len(self.stated)))
        rows, shape = np.repeat(np.arange(len(shares)), values.shape[1]), (len(shares), len(self.classes))
        return sparse(rows, self.stated[columns.numpy().ravel()], shape, values.numpy().ravel())

    def guesses(self, scores: Scores) -> Guesses:
        return Guesses.of(self.likeliest(scores.mixed), scores.support, self.lineage)
