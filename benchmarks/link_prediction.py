"""litkg against PyKEEN on FB15k-237: filtered evaluation of the same embeddings, and the time to reach MRR 0.24.

    python -m benchmarks.link_prediction KG_FOLDER [--triples 1000] [--patience 10] [--json]

Run it in the peers' environment (benchmarks/peers-requirements.txt). Evaluating is not counted as training time.
"""

import argparse
import contextlib
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import RGCN, DistMult
from pykeen.training import SLCWATrainingLoop, TrainingCallback
from pykeen.triples import CoreTriplesFactory

from benchmarks.papers.common import Benchmark
from benchmarks.papers.cos_distmult import SETTINGS
from benchmarks.triples.ranking import tail_ranks, with_inverses
from benchmarks.triples.training import TripleModel, train
from litkg.model.metrics.ranks import mrr
from litkg.model.nn.decoders import DECODERS
from litkg.model.nn.jmoi.answers import Answers

GOAL = 0.24
VALIDATION_TRIPLES = 1000
OPTIONS = replace(SETTINGS["FB15k-237"], epochs=2)


def litkg_ranks(score, data, triples):
    """The tails' ranks, then the heads'."""
    answers = Answers(with_inverses(data.known, data.relations), data.nodes)
    return tail_ranks(score, with_inverses(triples, data.relations), answers).numpy()


def pykeen_ranks(model, data, triples):
    evaluator = RankBasedEvaluator(clear_on_finalize=False)
    evaluator.evaluate(model, triples, batch_size=32, additional_filter_triples=[data.known], use_tqdm=False)
    return np.concatenate([part for side in ("tail", "head") for part in evaluator.ranks[side, "realistic"]])


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def train_litkg(data, valid):
    """The model, its training time and its MRR after the first epoch that reaches the goal, or after the last."""
    model, seconds = timed(TripleModel, data.train, data.nodes, data.relations, OPTIONS)
    epochs = train(model)
    for _ in range(OPTIONS.epochs):
        seconds += timed(next, epochs)[1]
        if (reached := mrr(litkg_ranks(model.scorer(), data, valid))) >= GOAL:
            break
    return model, seconds, reached


class Deadline(TrainingCallback):
    def __init__(self, seconds):
        super().__init__()
        self.end, self.steps = time.perf_counter() + seconds, 0

    def pre_batch(self, **_):
        if time.perf_counter() > self.end:
            raise TimeoutError
        self.steps += 1


def train_pykeen(factory, seconds):
    """The R-GCN paper's block model, batch and rate, but as narrow and shallow as litkg's, which makes it faster."""
    blocks = {"decomposition": "block", "decomposition_kwargs": {"num_blocks": OPTIONS.width // 4}}
    model = RGCN(triples_factory=factory, embedding_dim=OPTIONS.width, num_layers=1, random_seed=0, **blocks)
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=factory,
        optimizer_kwargs={"lr": 0.01},
        negative_sampler_kwargs={"num_negs_per_pos": 10},
        automatic_memory_optimization=False,
    )
    deadline = Deadline(seconds)
    with contextlib.suppress(TimeoutError):
        loop.train(factory, num_epochs=10**6, batch_size=30_000, callbacks=[deadline], use_tqdm=False, pin_memory=False)
    return model, deadline.steps


@torch.no_grad()
def compare_evaluation(model, data, factory, triples):
    # In sixteenths every product and sum is exact in float32, so ranks cannot differ by the order of rounding.
    vectors, weights = ((16 * each).round() / 16 for each in (model.encode(), model.relations[: data.relations]))
    peer = DistMult(triples_factory=factory, embedding_dim=OPTIONS.width, regularizer=None, random_seed=0)
    for (representation,), values in ((peer.entity_representations, vectors), (peer.relation_representations, weights)):
        next(representation.parameters()).copy_(values)

    def score(heads, relations):
        return DECODERS["distmult"].all_pairs(vectors[heads], weights[relations % data.relations], vectors)

    (ours, seconds), (theirs, peer_seconds) = (
        timed(litkg_ranks, score, data, triples),
        timed(pykeen_ranks, peer, data, triples),
    )
    same = int((ours == theirs).sum())
    return {"litkg": seconds, "PyKEEN": peer_seconds, "ratio": peer_seconds / seconds, "ranks": len(ours), "same": same}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds FB15k-237/")
    parser.add_argument("--triples", type=int, default=1000, help="test triples to evaluate, of 20,466")
    parser.add_argument("--patience", type=float, default=10, help="PyKEEN trains so many times as long as litkg")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    data = Benchmark.read(arguments.data / "FB15k-237")
    valid = data.valid[torch.randperm(len(data.valid), generator=torch.Generator().manual_seed(0))[:VALIDATION_TRIPLES]]
    factory = CoreTriplesFactory(data.train, data.nodes, data.relations)
    model, seconds, reached = train_litkg(data, valid)
    evaluation = compare_evaluation(model, data, factory, data.test[: arguments.triples])
    (peer, steps), peer_seconds = timed(train_pykeen, factory, arguments.patience * seconds)
    training = {
        "litkg": {"seconds": seconds, "mrr": reached},
        "PyKEEN": {"seconds": peer_seconds, "mrr": mrr(pykeen_ranks(peer, data, valid)), "steps": steps},
    }
    decided = reached >= GOAL > training["PyKEEN"]["mrr"]
    least_ratio = peer_seconds / seconds if decided else None
    if arguments.json:
        print(json.dumps({"evaluation": evaluation, "training": training, "training_ratio_at_least": least_ratio}))
        return
    line = "Evaluation: litkg {litkg:.1f} s, PyKEEN {PyKEEN:.1f} s, {ratio:.1f}x; {same:,} of {ranks:,} ranks the same"
    print(line.format(**evaluation))
    for name, each in training.items():
        print(f"Training: {name} has validation MRR {each['mrr']:.3f} after {each['seconds']:.1f} s")
    print(f"Time to MRR {GOAL}: " + (f"litkg is more than {least_ratio:.1f}x as fast" if decided else "not decided"))


if __name__ == "__main__":
    main()
