"""JOIE's two data sets, split as the JMOI paper says, and the baselines that JMOI is compared with."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from litkg.model.nn.decoders import DistMult
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import NO_NODES, Costs, TwoViewModel, looked_up, node_table, translation_costs

# The ontology, the type links, all instance triples, and the published tenth of them.
FILES = {
    "YAGO26K-906": ("yago_ontonet.txt", "yago_InsType_mini.txt", "yago_insnet_mini.txt", "yago_insnet_test.txt"),
    "DB111K-174": ("db_onto_small_mini.txt", "db_InsType_mini.txt", "db_insnet_mini.txt", "db_insnet_test.txt"),
}


def read_views(folder: Path) -> tuple[TwoViews, Path]:
    """The whole graph, repeated rows included, and the file that its instance triples came from."""
    ontology, types, full, tenth = (folder / name for name in FILES[folder.name])
    instance_file = full if full.exists() else tenth
    concept_rows, type_rows, instance_rows = (
        pd.read_csv(path, sep="\t", names=["head", "relation", "tail"], quoting=3, dtype=str, keep_default_na=False)
        for path in (ontology, types, instance_file)
    )
    instances = pd.Index(pd.concat([instance_rows["head"], instance_rows["tail"], type_rows["head"]]).unique())
    concepts = pd.Index(pd.concat([concept_rows["head"], concept_rows["tail"], type_rows["tail"]]).unique())
    is_a = concept_rows["relation"] == "isa"
    tables = dict(zip(Kind, (instance_rows, concept_rows[~is_a], type_rows, concept_rows[is_a]), strict=True))
    triples = {}
    for kind, rows in tables.items():
        heads, tails = (concepts if concept else instances for concept in kind.concept_ends)
        columns = heads.get_indexer(rows["head"]), pd.factorize(rows["relation"])[0], tails.get_indexer(rows["tail"])
        triples[kind] = torch.stack([torch.tensor(column) for column in columns], dim=1)
    return TwoViews(len(instances), len(concepts), triples), instance_file


@dataclass(frozen=True)
class Split:
    known: TwoViews
    train: TwoViews
    valid: dict[Kind, Tensor]
    test: dict[Kind, Tensor]

    @classmethod
    def of(cls, known: TwoViews) -> "Split":
        """85%, 5% and 10% of each kind's rows, at random."""
        train, valid, test = {}, {}, {}
        for kind, rows in known.triples.items():
            cuts = [round(0.85 * len(rows)), round(0.9 * len(rows))]
            train[kind], valid[kind], test[kind] = rows[torch.randperm(len(rows))].tensor_split(cuts)
        return cls(known, replace(known, triples=train), valid, test)


class OneSpace(TwoViewModel):
    """TransE or DistMult over instances and concepts alike, with instanceOf and subClassOf as ordinary relations."""

    def __init__(self, graph: TwoViews, width: int, multiply: bool) -> None:
        super().__init__()
        self.multiply = multiply
        self.instances, self.concepts = node_table(graph.instances, width, True), node_table(graph.concepts, width)
        start = 5.0 if multiply else 0.0
        self.relations = nn.ParameterDict(
            {kind.name: torch.full((graph.relations(kind), width), start) for kind in Kind}
        )

    def costs(self, kind: Kind, triples: Tensor, heads: Tensor = NO_NODES, tails: Tensor = NO_NODES) -> Costs:
        head_table, tail_table = (self.concepts if concept else self.instances for concept in kind.concept_ends)
        vectors = *looked_up(head_table, triples[:, 0], heads), *looked_up(tail_table, triples[:, 2], tails)
        head, other_heads, tail, other_tails = (normalize(each) if self.multiply else each for each in vectors)
        weights = self.relations[kind.name].index_select(0, triples[:, 1])
        if not self.multiply:
            return translation_costs(head, weights, tail, other_heads, other_tails)
        decoder = DistMult()
        return Costs(
            -decoder.pairs(head, weights, tail),
            -decoder.all_pairs(tail, weights, other_heads),
            -decoder.all_pairs(head, weights, other_tails),
        )
