"""Class prediction on the paper corpora, beside the majority class and the nearest-neighbour vote.

python -m benchmarks.papers.classes DATA_FOLDER [--corpora zh_mixed en_bci] [--seeds 3]
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from benchmarks.papers.common import logged, print_table
from benchmarks.papers.corpora import ingested
from litkg.model.classes.quality import neighbour_vote_quality
from litkg.model.classes.train import train_class_model
from litkg.model.options import ModelOptions


def compare(table: Path, seeds: int) -> None:
    corpus, rows = ingested(table), []
    for seed in range(seeds):
        started = time.process_time()
        ours, *others = train_class_model(corpus, ModelOptions(seed=seed)).figures
        rows.append(logged(ours.model_dump() | {"CPU seconds": time.process_time() - started}))
        rows += [each.model_dump() for each in others]
    rows.append(neighbour_vote_quality(corpus).model_dump())
    figures = ["hits1", "mrr", "calibration_error", "CPU seconds"]
    print_table(f"{table.name}, {seeds} seeds", pd.DataFrame(rows), ["system", "papers"], figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpora", nargs="+", default=["zh_mixed", "en_bci"])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.corpora:
        compare(arguments.data / "corpora" / f"{name}.csv.xz", arguments.seeds)


if __name__ == "__main__":
    main()
