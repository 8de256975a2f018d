"""Annif's side of `benchmarks.enrich` and `benchmarks.quality`: train Omikuji and MLLM, then suggest, on every core.

It runs in Annif's environment, in a folder with subjects.tsv, train.tsv and all.tsv, and notes each stage's seconds
in seconds.json.
"""

import argparse
import csv
import json
import multiprocessing
import os
import threading
import time
from pathlib import Path

PROJECTS = """
[DEFAULT]
language = en
vocab = keywords
analyzer = simple(token_min_length=1)
[omikuji]
backend = omikuji
cluster_k = 100
max_depth = 3
ngram = 2
[mllm]
backend = mllm
[both]
backend = ensemble
sources = omikuji,mllm
"""


def give_up():
    for worker in multiprocessing.active_children():
        worker.terminate()
    os._exit(0)


def write_scores(registry, lines):
    from annif.corpus import Document

    with Path("scores.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["model", "paper", "subject", "score"])
        for model in ("omikuji", "mllm"):
            for start in range(0, len(lines), 32):
                documents = [Document(text=line.split("\t")[0]) for line in lines[start : start + 32]]
                for paper, found in enumerate(registry.get_project(model).suggest(documents), start):
                    table.writerows((model, paper, each.subject_id, each.score) for each in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patience", type=float, default=0, help="the seconds after which it gives up")
    parser.add_argument("--scores", action="store_true", help="write each model's best 100 to scores.csv")
    options = parser.parse_args()
    if options.patience:
        timer = threading.Timer(options.patience, give_up)
        timer.daemon = True
        timer.start()
    Path("projects.cfg").write_text(PROJECTS)
    # Annif would download NLTK's sentence model, which text that is already segmented does not need.
    punkt = Path("nltk/tokenizers/punkt_tab/english")
    punkt.mkdir(parents=True)
    for name in ("collocations.tab", "sent_starters.txt", "abbrev_types.txt", "ortho_context.tab"):
        (punkt / name).touch()
    os.environ["NLTK_DATA"] = "nltk"
    from annif.corpus import DocumentFileTSV
    from annif.parallel import ProjectSuggestMap, get_pool
    from annif.registry import AnnifRegistry
    from annif.vocab import VocabFileTSV

    registry, seconds, jobs = AnnifRegistry("projects.cfg", "data", False), {}, len(os.sched_getaffinity(0))
    both = registry.get_project("both")
    both.vocab.load_vocabulary(VocabFileTSV("subjects.tsv", "en"))
    for name in ("omikuji", "mllm"):
        started = time.perf_counter()
        registry.get_project(name).train(DocumentFileTSV("train.tsv", both.subjects), jobs=jobs)
        seconds[name] = time.perf_counter() - started
        Path("seconds.json").write_text(json.dumps(seconds))
    started = time.perf_counter()
    both.initialize(parallel=True)
    if options.scores:
        return write_scores(registry, Path("all.tsv").read_text(encoding="utf-8").split("\n")[:-1])
    suggest = ProjectSuggestMap(registry, ["both"], None, limit=10, threshold=0).suggest_batch
    with get_pool(jobs)[1](jobs) as pool:
        batches = pool.imap_unordered(
            suggest, DocumentFileTSV("all.tsv", both.subjects, require_subjects=False).doc_batches
        )
        if not sum(found["both"].array.nnz for found, _ in batches):
            raise SystemExit("Annif suggested nothing")
    seconds["suggest"] = time.perf_counter() - started
    Path("seconds.json").write_text(json.dumps(seconds))
    return None


if __name__ == "__main__":
    main()
