"""JMOI's tables 3 and 5 to 9, beside TransE and DistMult, with and without the test rows that are also in train.

    python -m benchmarks.papers.jmoi DATA_FOLDER

All instance triples are used where a data set's folder has them (yago_insnet_mini.txt, db_insnet_mini.txt), and the
published tenth otherwise. A seed draws the split as well as the weights.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor

from benchmarks.papers.common import logged, print_table, rank_figures
from benchmarks.papers.jmoi_evaluation import classification_figures, corrupted, link_ranks, thresholds, triple_costs
from benchmarks.papers.two_views import FILES, OneSpace, Split, read_views
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import TwoViewModel
from litkg.model.nn.jmoi.training import TrainingPlan, train
from litkg.model.triples.two_views import INSTANCE_WIDTH, PLAN, new_jmoi, sized_for


@dataclass(frozen=True)
class System:
    plan: TrainingPlan = PLAN
    baseline: str | None = None
    attention: bool = True
    learn_radii: bool = True

    def build(self, graph: TwoViews) -> TwoViewModel:
        if self.baseline:
            return OneSpace(graph, INSTANCE_WIDTH, multiply=self.baseline == "DistMult")
        return new_jmoi(graph, self.attention, self.learn_radii)


_PLAIN = replace(PLAN, entailed_share=0.0)
SYSTEMS = {
    "TransE": System(_PLAIN, "TransE"),
    "DistMult": System(replace(_PLAIN, learning_rate=2.0, instance_learning_rate=0.1), "DistMult"),
    "JMOI, uniform": System(replace(PLAN, adversarial=0.0)),
    "JMOI": System(),
    "JMOI, no attention": System(attention=False),
    "JMOI, fixed radius": System(learn_radii=False),
    "JMOI, no transitivity": System(_PLAIN),
}


def with_false(known: TwoViews, kind: Kind, triples: Tensor) -> tuple[Tensor, Tensor]:
    """The triples and as many false ones, and which are true."""
    return torch.cat([triples, corrupted(known, kind, triples)]), torch.arange(2 * len(triples)) < len(triples)


def measure(system: System, known: TwoViews, seed: int, most_ranked: int) -> Iterator[dict[str, object]]:
    torch.manual_seed(seed)
    split = Split.of(known)
    labelled = {kind: [with_false(known, kind, part[kind]) for part in (split.valid, split.test)] for kind in Kind}
    model = system.build(known)
    train(model, split.train, sized_for(system.plan, split.train))
    lineage = split.train.lineage if system.plan.entailed_share else None
    for kind, ((valid, valid_true), (test, true)) in labelled.items():
        limits = thresholds(triple_costs(model, kind, valid, lineage), valid_true, valid[:, 1], known.relations(kind))
        called = triple_costs(model, kind, test, lineage) < limits[test[:, 1]]
        repeated = split.train.answers(kind, transitive=False)[1].holds(split.test[kind])
        ranks = None if kind.is_a else link_ranks(model, known, kind, split.test[kind][:most_ranked])
        for rows, kept in (("all", torch.ones_like(repeated)), ("not in train", ~repeated)):
            figures = classification_figures(called[kept.repeat(2)], true[kept.repeat(2)])
            if ranks is not None:
                kept_ranks = ranks[kept[:most_ranked]]
                figures |= rank_figures(kept_ranks.ravel()) | {"tail MRR": rank_figures(kept_ranks[:, 1])["MRR"]}
            yield {"kind": kind.value, "test rows": rows, "share of rows": float(kept.double().mean())} | figures


def reproduce(folder: Path, seeds: int, most_ranked: int) -> None:
    known, instance_file = read_views(folder)
    rows = pd.DataFrame(
        logged({"system": name, "seed": seed} | row)
        for name, system in SYSTEMS.items()
        for seed in range(seeds)
        for row in measure(system, known, seed, most_ranked)
    )
    print(f"\n# {folder.name}, {seeds} seeds, instance triples from {instance_file.name}")
    for kind in Kind:
        figures = [] if kind.is_a else ["MRR", "Hits@1", "Hits@10", "tail MRR"]
        figures += ["accuracy", "precision", "recall", "F1", "share of rows"]
        of_kind = rows[rows["kind"] == kind.value].sort_values("test rows", kind="stable")
        print_table(f"{kind.value} triples", of_kind, ["test rows", "system"], figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds YAGO26K-906/ and DB111K-174/")
    parser.add_argument("--datasets", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--ranked", type=int, default=1000, help="the most test rows of a kind in link prediction")
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)  # a softmax's far tail is otherwise many times slower
    for name in arguments.datasets:
        reproduce(arguments.data / name, arguments.seeds, arguments.ranked)


if __name__ == "__main__":
    main()
