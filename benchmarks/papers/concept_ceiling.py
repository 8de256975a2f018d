"""How far equation 10 can go on concept triples: trained on them alone, over margins and ways of sampling.

    python -m benchmarks.papers.concept_ceiling DATA_FOLDER

The last column leaves a query's own concept out of the candidates, which the paper's protocol does not.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import torch

from benchmarks.papers.common import print_table, rank_figures
from benchmarks.papers.jmoi import PLAN, System
from benchmarks.papers.jmoi_evaluation import link_ranks
from benchmarks.papers.two_views import FILES, Split, read_views
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.training import train

KIND = Kind.CONCEPT_RELATION
MARGINS, ADVERSARIAL = (1.0, 5.0), (0.0, 1.0, 5.0)


def measure(known: TwoViews, margin: float, adversarial: float, seed: int) -> dict[str, float]:
    torch.manual_seed(seed)
    split, known = Split.of(known), replace(known, instances=1)
    model, terms = System().build(known), {KIND: replace(PLAN.terms[KIND], margin=margin)}
    train(model, split.train, replace(PLAN, terms=terms, adversarial=adversarial, steps=400))
    loops = torch.tensor([(c, r, c) for c in range(known.concepts) for r in range(known.relations(KIND))])
    with_loops = replace(known, triples={KIND: torch.cat([known.triples[KIND], loops])})
    ranks, lenient = (link_ranks(model, each, KIND, split.test[KIND]).ravel() for each in (known, with_loops))
    return rank_figures(ranks) | {"MRR, own concept left out": rank_figures(lenient)["MRR"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds YAGO26K-906/ and DB111K-174/")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for name in FILES:
        known, _ = read_views(arguments.data / name)
        rows = pd.DataFrame(
            {"margin": margin, "α": adversarial} | measure(known, margin, adversarial, seed)
            for margin, adversarial, seed in product(MARGINS, ADVERSARIAL, range(arguments.seeds))
        )
        print_table(f"{name}, test, {arguments.seeds} seeds", rows, ["margin", "α"], list(rows)[2:])


if __name__ == "__main__":
    main()
