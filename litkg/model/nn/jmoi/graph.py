"""A graph of instances and concepts, and what the transitivity of isA adds to it."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array
from torch import Tensor

from litkg.arrays import entry_rows, sparse, with_values
from litkg.model.nn.jmoi.answers import Answers


class Kind(Enum):
    """The four kinds of triple, by what they link."""

    INSTANCE_RELATION = "instance relation"
    CONCEPT_RELATION = "concept relation"
    INSTANCE_OF = "instanceOf"
    SUBCLASS_OF = "subClassOf"

    @property
    def is_a(self) -> bool:
        return self in (Kind.INSTANCE_OF, Kind.SUBCLASS_OF)

    @property
    def concept_ends(self) -> tuple[bool, bool]:
        """Whether the head, and whether the tail, is a concept."""
        return self in (Kind.CONCEPT_RELATION, Kind.SUBCLASS_OF), self is not Kind.INSTANCE_RELATION


def lineage_of(subclass_of: csr_array) -> csr_array:
    """A row per concept that marks itself and every ancestor: (9), applied until nothing is new. Cycles are fine."""
    reach = csr_array(subclass_of + eye_array(subclass_of.shape[0]))
    while (further := reach @ reach).nnz > reach.nnz:
        reach = with_values(further, np.ones(further.nnz))
    return with_values(reach, np.ones(reach.nnz))


def triples_of(links: csr_array, relation: int = 0) -> Tensor:
    """A matrix's entries as rows of (head, relation, tail)."""
    return torch.from_numpy(np.stack([entry_rows(links), np.full(links.nnz, relation), links.indices], axis=1)).long()


@dataclass(frozen=True)
class TwoViews:
    """Rows of (head, relation, tail). Instances, concepts and each kind's relations are numbered apart, from 0."""

    instances: int
    concepts: int
    triples: dict[Kind, Tensor]

    def ends(self, kind: Kind) -> list[int]:
        """How many heads, and how many tails, a triple of this kind could have."""
        return [self.concepts if concept else self.instances for concept in kind.concept_ends]

    def relations(self, kind: Kind) -> int:
        return int(self.triples[kind][:, 1].max()) + 1 if len(self.triples[kind]) else 1

    @cached_property
    def lineage(self) -> csr_array:
        return lineage_of(self._links(Kind.SUBCLASS_OF))

    def entailed(self, kind: Kind) -> Tensor:
        """The triples of a kind, with those that follow from (8) and (9)."""
        return triples_of(self._links(kind) @ self.lineage) if kind.is_a else self.triples[kind]

    def answers(self, kind: Kind, transitive: bool) -> tuple[Answers, Answers]:
        """The true heads of each (tail, relation), and the true tails of each (head, relation)."""
        triples = self.entailed(kind) if transitive else self.triples[kind]
        return Answers(triples.flip(1), max(self.ends(kind))), Answers(triples, max(self.ends(kind)))

    def _links(self, kind: Kind) -> csr_array:
        heads, _, tails = self.triples[kind].T.numpy()
        return sparse(heads, tails, (self.ends(kind)[0], self.concepts))
