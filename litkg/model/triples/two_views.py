"""JMOI on plain triples, two of whose relations mean instanceOf and subClassOf."""

from dataclasses import replace

import torch
from torch import Tensor

from litkg.model.nn.jmoi.equations import inherited
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import ConceptSpace, Jmoi, node_table
from litkg.model.nn.jmoi.training import Term, TrainingPlan, train

INSTANCE_WIDTH, CONCEPT_WIDTH = 300, 50
_FEWEST_STEPS, _INSTANCE_EPOCHS = 250, 4
# The margins are the paper's. The weights and the rates were chosen on validation rows of YAGO26K-906 and DB111K-174.
PLAN = TrainingPlan(
    {
        Kind.INSTANCE_RELATION: Term(margin=5.0, batch=1024, other_heads=128, other_tails=128),
        Kind.CONCEPT_RELATION: Term(margin=5.0, batch=512, other_heads=256, other_tails=256),
        Kind.INSTANCE_OF: Term(margin=2.0, batch=512, other_heads=32, other_tails=128, weight=0.1),
        Kind.SUBCLASS_OF: Term(margin=1.0, batch=128, other_heads=32, other_tails=32, weight=0.02),
    },
    steps=_FEWEST_STEPS,
    learning_rate=0.3,
    instance_learning_rate=0.2,
    attention_learning_rate=0.02,
)


def new_jmoi(graph: TwoViews, attention: bool = True, learn_radii: bool = True) -> Jmoi:
    space = ConceptSpace(graph.concepts, INSTANCE_WIDTH, CONCEPT_WIDTH, 3.0, attention, learn_radii)
    relations = graph.relations(Kind.INSTANCE_RELATION), graph.relations(Kind.CONCEPT_RELATION)
    return Jmoi(node_table(graph.instances, INSTANCE_WIDTH, sparse=True), space, relations)


def sized_for(plan: TrainingPlan, graph: TwoViews, epochs: int = _INSTANCE_EPOCHS) -> TrainingPlan:
    batches = len(graph.triples[Kind.INSTANCE_RELATION]) // plan.terms[Kind.INSTANCE_RELATION].batch
    return replace(plan, steps=max(_FEWEST_STEPS, epochs * batches))


class JmoiScorer:
    """The concepts are the nodes that the two relations lead to. A relation that joins only concepts is theirs."""

    def __init__(self, triples: Tensor, nodes: int, relations: int, instance_of: int, subclass_of: int) -> None:
        heads, kinds, tails = triples.T
        is_concept = torch.zeros(nodes, dtype=torch.bool)
        is_concept[torch.cat([tails[kinds == instance_of], triples[kinds == subclass_of][:, ::2].ravel()])] = True
        of_instances = set(kinds[~(is_concept[heads] & is_concept[tails])].tolist())
        named = {instance_of: Kind.INSTANCE_OF, subclass_of: Kind.SUBCLASS_OF}
        self._kinds = [
            named.get(relation, Kind.INSTANCE_RELATION if relation in of_instances else Kind.CONCEPT_RELATION)
            for relation in range(relations)
        ]
        # By whether an end is a concept: the nodes that it can be, and each node's number among those, or -1.
        self._members = {False: torch.arange(nodes), True: is_concept.nonzero().squeeze(1)}
        self._numbers = {False: torch.arange(nodes), True: torch.where(is_concept, is_concept.cumsum(0) - 1, -1)}
        own = {kind: [r for r, each in enumerate(self._kinds) if each is kind] for kind in Kind}
        parts = {kind: triples[torch.isin(kinds, torch.tensor(own[kind], dtype=torch.long))] for kind in Kind}
        self._graph = TwoViews(nodes, int(is_concept.sum()), {k: self._numbered(k, rows) for k, rows in parts.items()})

    def _numbered(self, kind: Kind, triples: Tensor) -> Tensor:
        heads, tails = (self._numbers[end][triples[:, at]] for end, at in zip(kind.concept_ends, (0, 2), strict=True))
        return torch.stack([heads, triples[:, 1] * (not kind.is_a), tails], dim=1)

    def fit(self, epochs: int, seed: int) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self._model = new_jmoi(self._graph)
            train(self._model, self._graph, sized_for(PLAN, self._graph, epochs))

    @torch.no_grad()
    def __call__(self, nodes: Tensor, relations: Tensor) -> Tensor:
        """Each node's score with every other as its tail, or under an inverse relation as its head. Higher is likelier.

        An end that must be a concept and is none scores -inf.
        """
        scores = torch.full((len(nodes), len(self._numbers[False])), -torch.inf)
        for relation in set(relations.tolist()):
            inverse, number = divmod(relation, len(self._kinds))
            kind, rows = self._kinds[number], (relations == relation).nonzero().squeeze(1)
            given, asked = kind.concept_ends[inverse], kind.concept_ends[1 - inverse]
            rows = rows[self._numbers[given][nodes[rows]] >= 0]
            triples = torch.zeros(len(rows), 3, dtype=torch.long)
            triples[:, 1], triples[:, 2 * inverse] = number * (not kind.is_a), self._numbers[given][nodes[rows]]
            every = torch.arange(len(self._members[asked]))
            if inverse:
                costs = self._model.costs(kind, triples, heads=every).other_heads
            else:
                costs = self._model.costs(kind, triples, tails=every).other_tails
                costs = inherited(costs, self._graph.lineage) if kind.is_a else costs
            scores[rows[:, None], self._members[asked]] = -costs
        return scores
