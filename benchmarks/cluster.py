"""What each kind of shard costs a paper, here and on a Dask cluster, and so when a second machine pays.

    python -m benchmarks.cluster DATA_FOLDER [--corpus en_social]

The cluster is one worker with this machine's cores. Two such machines are taken to need half its time, over a network
as quick as loopback.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.corpora import ABSTRACT, TITLE
from benchmarks.process import seconds
from litkg import api
from litkg.export.snapshot import read_snapshot
from litkg.flows.runtime.client import run_flow
from litkg.ingest.reading import read_files
from litkg.model.keywords.kind import stored_model
from litkg.model.kinds import KEYWORDS
from litkg.runs.folder import open_run
from litkg.runs.scoring import link_inputs, score_shards
from litkg.settings import Settings
from litkg.text.segmentation import segment

FILES = 8
WORKER = ["--no-nanny", "--nthreads=1", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]


def on_a_worker(works, load_model):
    """The seconds in which a worker starts and loads the model, and those of each work."""
    from distributed import Client, LocalCluster
    from prefect import flow

    from litkg.flows.dask import on_cluster

    @flow(name="litkg-benchmark")
    def spread(address: str):
        with on_cluster(address):
            return {name: seconds(work) for name, work in works.items()}

    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster, set_as_default=False) as client,
        subprocess.Popen([sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *WORKER]) as worker,
    ):
        try:
            start = seconds(lambda: client.wait_for_workers(1, timeout=120) or client.run(load_model))
            return start, spread(cluster.scheduler_address)
        finally:
            worker.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    options = parser.parse_args()
    papers = pd.read_csv(options.data / "corpora" / f"{options.corpus}.csv.xz", dtype=str, keep_default_na=False)
    passages = papers.iloc[:, [TITLE, ABSTRACT]].to_numpy().ravel().tolist()
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{number}.csv") for number in range(FILES)]
        for number, file in enumerate(files):
            papers[number::FILES].to_csv(file, index=False)
        settings = Settings(home=Path(scratch, "home"), neo4j_uri=None)
        api.ingest(files, settings=settings)
        run = open_run(settings, api.train(settings=settings).run)
        corpus, _ = read_snapshot(settings.home / "snapshot")
        inputs = link_inputs(corpus, run.path, settings, "en")
        folder, options = inputs.folder, inputs.model
        works = {
            "Reading": lambda: list(read_files(files)),
            "Segmenting": lambda: segment(passages),
            "Scoring": lambda: list(score_shards(inputs, [KEYWORDS])),
        }
        here = {name: seconds(work) for name, work in works.items()}
        start, spread = run_flow(
            settings.home, lambda: lambda: on_a_worker(works, lambda: bool(stored_model(folder, options)))
        )
    print("| Work | In one process, ms a paper | Through Dask |\n| --- | --- | --- |")
    for name in works:
        print(f"| {name} | {1000 * here[name] / len(papers):.2f} | {1000 * spread[name] / len(papers):.2f} |")
    saved = (sum(here.values()) - sum(spread.values()) / 2) / len(papers)
    print(f"\nA worker starts in {start:.1f} s. A second machine saves {1000 * saved:.2f} ms a paper.")
    if saved > 0:
        print(f"It pays from {start / saved:,.0f} papers, and gains a minute from {(start + 60) / saved:,.0f}.")


if __name__ == "__main__":
    main()
