"""R-GCN with DistMult and with COS-DistMult on WN18, FB15k-237 and papers, and the conjecture on score spread.

    python -m benchmarks.papers.cos_distmult DATA_FOLDER [--corpus PAPERS.csv]

Both get short runs at the same rates. Its best setting on validation triples is then trained for longer with
each seed, and only those runs see the test triples.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import pandas as pd
import torch

from benchmarks.papers.common import Benchmark, logged, print_table, rank_figures
from litkg.model.nn.decoders import decoder_named
from litkg.model.nn.jmoi.answers import Answers
from litkg.model.options import BUILT_IN_DECODERS
from litkg.model.triples.ranking import tail_ranks, with_inverses
from litkg.model.triples.training import TripleModel, TripleOptions, train

SETTINGS = {
    "WN18": TripleOptions(width=128, epochs=10, cubic_penalty=0.002, edge_dropout=0.65),
    "FB15k-237": TripleOptions(width=192, epochs=6, cubic_penalty=0.035),
}
TRIAL_EPOCHS = {"WN18": 4, "FB15k-237": 2}
LEARNING_RATES = {"WN18": (0.2, 0.3), "FB15k-237": (0.1, 0.2)}
SHIFTS = {"distmult": (0,), "cos-distmult": (0, 12)}
VALIDATION_TRIPLES = 2000


def replace(options: TripleOptions, **changes) -> TripleOptions:
    return options.model_copy(update=changes)


def measure(data: Benchmark, options: TripleOptions, triples: torch.Tensor) -> dict[str, float]:
    """Train, then rank both ends of these triples."""
    started = time.process_time()
    model = TripleModel(data.train, data.nodes, data.relations, options)
    for _ in train(model):
        pass
    seconds = time.process_time() - started
    queries = with_inverses(triples, data.relations)
    ranks = tail_ranks(model.scorer(), queries, Answers(with_inverses(data.known, data.relations), data.nodes))
    return rank_figures(ranks) | spreads(model, queries[:: max(1, len(queries) // 200)]) | {"CPU seconds": seconds}


@torch.no_grad()
def spreads(model: TripleModel, queries: torch.Tensor) -> dict[str, float]:
    """Standard deviations over a query's candidates. The last is the ratio of the two sides of the paper's (3)."""
    heads, relations, _ = queries.T
    vectors = model.encode()
    asked = vectors[heads], model.relations[relations], vectors
    scores = {name: decoder_named(name, model.options.shift).all_pairs(*asked) for name in BUILT_IN_DECODERS}
    spread = {name: float(each.std(1).mean()) for name, each in scores.items()}
    return {
        "score spread": spread[model.options.decoder],
        "sigmoid spread": float(scores[model.options.decoder].sigmoid().std(1).mean()),
        "std(g cos) / std(g)": spread["cos-distmult"] / spread["distmult"],
    }


def reproduce(folder: Path, name: str, seeds: int) -> None:
    data = Benchmark.read(folder / name)
    order = torch.randperm(len(data.valid), generator=torch.Generator().manual_seed(0))
    trials, finals = [], []
    for decoder in BUILT_IN_DECODERS:
        scored = {}
        for shift, rate in product(SHIFTS[decoder], LEARNING_RATES[name]):
            options = replace(SETTINGS[name], decoder=decoder, shift=shift, learning_rate=rate)
            figures = measure(data, replace(options, epochs=TRIAL_EPOCHS[name]), data.valid[order[:VALIDATION_TRIPLES]])
            trials.append(logged(_setting(options) | figures))
            scored[options] = figures["MRR"]
        best = max(scored, key=scored.__getitem__)
        for seed in range(seeds):
            finals.append(logged(_setting(best) | measure(data, replace(best, seed=seed), data.test)))
    by, grid = list(_setting(SETTINGS[name])), pd.DataFrame(trials)
    print_table(f"{name}, validation", grid, by, ["MRR", "score spread", "sigmoid spread", "std(g cos) / std(g)"])
    for spread in ("score spread", "sigmoid spread"):
        print(f"\nSpearman's correlation of {spread} with MRR: {grid[spread].corr(grid['MRR'], 'spearman'):.2f}")
    print_table(f"{name}, test, {seeds} seeds", pd.DataFrame(finals), by, list(finals[0])[len(by) :])


def on_papers(table: Path, seeds: int) -> None:
    """The product's graph model, with no ranker, on the edges that `litkg evaluate` tests."""
    from benchmarks.papers.corpora import ingested
    from litkg.model.keywords import measuring
    from litkg.model.keywords.trainer import fitted_trainer
    from litkg.model.options import ModelOptions

    corpus, rows = ingested(table), []
    for decoder, seed in product(BUILT_IN_DECODERS, range(seeds)):
        trainer = fitted_trainer(corpus, ModelOptions(decoder=decoder, seed=seed))
        quality = measuring.measure(trainer, trainer.fit_ranker(with_ranker=False)).figures.quality
        rows += [logged({"decoder": decoder} | row.model_dump()) for row in quality if row.system == "graph model"]
    print_table(f"{table.name}, {seeds} seeds", pd.DataFrame(rows), ["decoder", "case"], ["mrr", "hits1", "hits10"])


def _setting(options: TripleOptions) -> dict[str, object]:
    return {"decoder": options.decoder, "shift": options.shift, "learning rate": options.learning_rate}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds WN18/ and FB15k-237/")
    parser.add_argument("--datasets", nargs="*", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--corpus", type=Path, help="a table of papers to compare the decoders on too")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)  # a softmax's far tail is otherwise many times slower
    for name in arguments.datasets:
        reproduce(arguments.data, name, arguments.seeds)
    if arguments.corpus:
        on_papers(arguments.corpus, arguments.seeds)


if __name__ == "__main__":
    main()
