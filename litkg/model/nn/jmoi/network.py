"""JMOI's parameters, and the cost of each kind of triple."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from litkg.model.nn.jmoi import equations
from litkg.model.nn.jmoi.graph import Kind

NO_NODES = torch.empty(0, dtype=torch.long)


class Costs(NamedTuple):
    """Each has a row per triple."""

    own: Tensor
    other_heads: Tensor  # a column per head put in place of the triple's own
    other_tails: Tensor


class TwoViewModel(nn.Module):
    """What training and evaluation ask of JMOI and of the models that it is compared with."""

    def costs(self, kind: Kind, triples: Tensor, heads: Tensor = NO_NODES, tails: Tensor = NO_NODES) -> Costs:
        """The costs of these triples as they are, and with each of `heads` and of `tails` put in."""
        raise NotImplementedError


def translation_costs(heads: Tensor, shifts: Tensor, tails: Tensor, other_heads: Tensor, other_tails: Tensor) -> Costs:
    return Costs(
        equations.translation(heads, shifts, tails),
        equations.distances(tails - shifts, other_heads),
        equations.distances(heads + shifts, other_tails),
    )


def looked_up(table: nn.Module, *groups: Tensor) -> tuple[Tensor, ...]:
    """The vectors of several groups of nodes, in one look-up and so with one gradient."""
    return tuple(table(torch.cat(groups)).split([len(group) for group in groups]))


def node_table(count: int, width: int, sparse: bool = False, length: float = 1.0) -> nn.Embedding:
    """Vectors of about this length."""
    return nn.Embedding(count, width, sparse=sparse, _weight=torch.randn(count, width) * (length / width**0.5))


class ConceptSpace(nn.Module):
    """Concepts with their radii, and the map from instances to them. The two flags are the paper's ablations."""

    def __init__(
        self,
        concepts: int,
        instance_width: int,
        width: int = 50,
        length: float = 1.0,
        attention: bool = True,
        learn_radii: bool = True,
    ) -> None:
        super().__init__()
        self.attention = attention
        self.concepts = node_table(concepts, width, length=length)
        self.radii = nn.Parameter(torch.full((concepts,), 3.0), requires_grad=learn_radii)
        self.to_query = nn.Parameter(torch.randn(instance_width, width) / instance_width**0.5)
        self.to_key = nn.Parameter(2 * torch.eye(width))
        self.to_value = nn.Parameter(2 * torch.eye(width))

    def places(self, instances: Tensor) -> Tensor:
        if not self.attention:
            return instances @ self.to_query
        return equations.attend(instances, self.concepts.weight, self.to_query, self.to_key, self.to_value)

    def instance_of(self, places: Tensor, concepts: Tensor | slice = slice(None)) -> Tensor:
        return equations.instance_of(places, self.concepts.weight[concepts], self.radii[concepts].abs())


class Jmoi(TwoViewModel):
    """`instances` turns instance numbers into vectors: a table, or a function of their features."""

    def __init__(self, instances: nn.Module, space: ConceptSpace, relations: tuple[int, int]) -> None:
        """`relations` counts those among instances and those among concepts."""
        super().__init__()
        self.instances, self.space = instances, space
        self.instance_relations = nn.Embedding(relations[0], len(space.to_query))
        self.concept_relations = nn.Embedding(relations[1], len(space.to_key))
        for table in (self.instance_relations, self.concept_relations):
            nn.init.zeros_(table.weight)

    def costs(self, kind: Kind, triples: Tensor, heads: Tensor = NO_NODES, tails: Tensor = NO_NODES) -> Costs:
        own_heads, relations, own_tails = triples.T
        if kind is Kind.INSTANCE_OF:
            return self._instance_of(own_heads, own_tails, heads, tails)
        among_instances = kind is Kind.INSTANCE_RELATION
        table = self.instances if among_instances else self.space.concepts
        head, tail, other_heads, other_tails = looked_up(table, own_heads, own_tails, heads, tails)
        if kind is Kind.SUBCLASS_OF:
            return Costs(
                equations.subclass_of(head, tail),
                equations.subclass_of(other_heads, tail[:, None]),
                equations.subclass_of(head[:, None], other_tails),
            )
        shifts = (self.instance_relations if among_instances else self.concept_relations)(relations)
        return translation_costs(head, shifts, tail, other_heads, other_tails)

    def _instance_of(self, instances: Tensor, concepts: Tensor, heads: Tensor, tails: Tensor) -> Costs:
        space = self.space
        vectors = self.instances(torch.cat([instances, heads]))
        places, other_places = space.places(vectors).tensor_split([len(instances)])
        return Costs(
            (places - space.concepts(concepts)).norm(dim=1) - space.radii[concepts].abs(),
            space.instance_of(other_places, concepts).T,
            space.instance_of(places, tails),
        )
