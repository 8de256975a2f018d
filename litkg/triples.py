"""Train and score your own triples. docs/triples.md shows how."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from pydantic import ValidationError
from torch import Tensor

from litkg.arrays import Floats
from litkg.errors import InputError
from litkg.ingest.tables import read_table
from litkg.model.metrics.ranks import hits, mrr
from litkg.model.nn.jmoi.answers import Answers
from litkg.model.triples.ranking import QUERIES_PER_BLOCK, tail_ranks, with_inverses
from litkg.model.triples.training import TripleModel, TripleOptions, train
from litkg.model.triples.two_views import JmoiScorer

Triples = Path | str | pd.DataFrame | Iterable[tuple[Any, Any, Any]]
COLUMNS = ["head", "relation", "tail"]


@dataclass(frozen=True)
class TrainedTriples:
    """Scores order the answers to one question, and are no probabilities. Higher is likelier."""

    nodes: "pd.Index[str]"
    relations: "pd.Index[str]"
    _triples: Tensor
    _scores: Callable[[Tensor, Tensor], Tensor]

    def score(self, triples: Triples) -> Floats:
        """A score for each triple."""
        blocks = torch.split(self._numbered(triples), QUERIES_PER_BLOCK)
        return torch.cat([self._scores(*rows.T[:2]).gather(1, rows[:, 2:])[:, 0] for rows in blocks]).numpy()

    def predict(
        self, *, relation: str, head: str | None = None, tail: str | None = None, top: int = 10
    ) -> pd.DataFrame:
        """The likeliest new triples with this head, or with this tail, and their scores."""
        if (head is None) == (tail is None):
            raise InputError("give either a head or a tail")
        given, asked = (head, "tail") if tail is None else (tail, "head")
        node, kind, _ = self._numbered([(given, relation, given)]).T
        kind = kind + len(self.relations) * (asked == "head")
        scores = self._scores(node, kind)
        scores[self._answers().of(node, kind)] = -torch.inf
        best = scores[0].topk(min(top, int(scores.isfinite().sum())))
        found = {"head": head, "relation": relation, "tail": tail, "score": best.values.numpy()}
        return pd.DataFrame(found | {asked: self.nodes[best.indices.numpy()]})

    def evaluate(self, test: Triples, *also_true: Triples) -> dict[str, float]:
        """Filtered MRR and Hits@k over both ends of the test triples. `also_true` are filtered out too."""
        tested = self._numbered(test)
        answers = self._answers(tested, *map(self._numbered, also_true))
        try:
            ranks = tail_ranks(self._scores, with_inverses(tested, len(self.relations)), answers).numpy()
        except ValueError:
            raise InputError("a test triple has a node for a concept that was none in training") from None
        return {"mrr": mrr(ranks), **{f"hits{depth}": hits(ranks, depth) for depth in (1, 3, 10)}}

    def _answers(self, *others: Tensor) -> Answers:
        return Answers(with_inverses(torch.cat([self._triples, *others]), len(self.relations)), len(self.nodes))

    def _numbered(self, triples: Triples) -> Tensor:
        return _numbered(read_triples(triples), self.nodes, self.relations)


def train_rgcn(triples: Triples, **options: Any) -> TrainedTriples:
    """Train an R-GCN with the `decoder` "cos-distmult" or "distmult". `TripleOptions` has the other options."""
    try:
        chosen = TripleOptions(**options)
    except ValidationError as error:
        raise InputError(f"option {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    nodes, relations, numbered = _vocabulary(triples)
    model = TripleModel(numbered, len(nodes), len(relations), chosen)
    for _ in train(model):
        pass
    return TrainedTriples(nodes, relations, numbered, model.scorer())


def train_jmoi(
    triples: Triples, *, instance_of: str, subclass_of: str | None = None, epochs: int = 4, seed: int = 0
) -> TrainedTriples:
    """Train JMOI. `instance_of` names the relation from instances to concepts, and `subclass_of` that to parents."""
    nodes, relations, numbered = _vocabulary(triples)
    for name in filter(None, (instance_of, subclass_of)):
        if name not in relations:
            raise InputError(f"no triple has the relation {name!r}")
    is_a = relations.get_indexer(pd.Index([instance_of, subclass_of or ""])).tolist()
    scorer = JmoiScorer(numbered, len(nodes), len(relations), *is_a)
    scorer.fit(epochs, seed)
    return TrainedTriples(nodes, relations, numbered, scorer)


def read_triples(triples: Triples) -> pd.DataFrame:
    """The columns head, relation and tail, as text. Without those headers they are the table's three, in that order."""
    source = str(triples) if isinstance(triples, Path | str) else "the table"
    if isinstance(triples, Path | str):
        rows = dict(read_table(Path(triples)))
        table = pd.DataFrame(list(rows.values()), index=list(rows))
        if len(table) and set(COLUMNS) <= set(header := [str(cell).lower() for cell in table.iloc[0]]):
            table = table[1:].set_axis(header, axis=1)
    else:
        table = pd.DataFrame(triples)
    if table.empty or (not set(COLUMNS) <= set(table) and table.shape[1] != len(COLUMNS)):
        raise InputError(f"{source} needs rows with three columns: head, relation and tail")
    table = (table[COLUMNS] if set(COLUMNS) <= set(table) else table.set_axis(COLUMNS, axis=1)).astype("str").fillna("")
    if (incomplete := (table == "").any(axis=1)).any():
        raise InputError(f"{source}, row {incomplete.idxmax()}: a head, relation or tail is empty")
    return table


def _vocabulary(triples: Triples) -> tuple["pd.Index[str]", "pd.Index[str]", Tensor]:
    table = read_triples(triples).drop_duplicates()
    nodes, relations = (
        pd.Index(pd.concat([table["head"], table["tail"]]).unique()),
        pd.Index(table["relation"].unique()),
    )
    return nodes, relations, _numbered(table, nodes, relations)


def _numbered(table: pd.DataFrame, nodes: "pd.Index[str]", relations: "pd.Index[str]") -> Tensor:
    columns = []
    for name, known in zip(COLUMNS, (nodes, relations, nodes), strict=True):
        columns.append(known.get_indexer(pd.Index(table[name])))
        if (columns[-1] < 0).any():
            raise InputError(
                f"the {name} {table[name].iloc[columns[-1].argmin()]!r} is in no triple that was learnt from"
            )
    return torch.from_numpy(np.stack(columns, axis=1).astype(np.int64))
