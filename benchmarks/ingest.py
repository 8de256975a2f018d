"""The time and memory of whole `litkg ingest` and `litkg remove` commands, on each store.

    python -m benchmarks.ingest DATA_FOLDER [--corpus en_social] [--store embedded] [--copies 10]

`--copies` makes a larger corpus. Each copy has its own titles, and shares keywords, institutions and authors.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from benchmarks.process import litkg
from litkg.text.spelling import keyword_key
from tests.neo4j_server import Neo4jServer

NEW_PAPERS = 200


def write_files(corpus, copies, folder):
    papers = pd.read_csv(corpus, dtype=str, keep_default_na=False)
    title, keywords = papers.columns[0], papers.columns[5]

    def marked(rows, mark):
        return rows.assign(**{title: rows[title] + mark})

    (folder / "papers").mkdir()
    for copy in range(copies):
        marked(papers, f" ({copy})" if copy else "").to_csv(folder / "papers" / f"{copy}.csv", index=False)
    marked(papers.sample(NEW_PAPERS, random_state=0), " (new)").to_csv(folder / "new.csv", index=False)
    common = papers[keywords].str.split(";").explode().loc[lambda names: names != ""].value_counts().index
    common = common[~common.map(keyword_key).duplicated()][:20]
    pd.DataFrame({"label": common[:10], "replace by": common[10:]}).to_csv(folder / "thesaurus.csv", index=False)


def measure(store, folder):
    environment = {"LITKG_HOME": str(folder / store)}
    with ExitStack() as stack:
        if store == "neo4j":
            server = stack.enter_context(Neo4jServer(Path(tempfile.mkdtemp(dir=folder)), small=False))
            environment |= {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
        for step, arguments in {
            "the corpus": ["ingest", "papers"],
            "the same again": ["ingest", "papers"],
            f"{NEW_PAPERS} new papers": ["ingest", "new.csv"],
            "removing those": ["remove", "new.csv"],
            "a changed thesaurus": ["ingest", "--thesaurus", "thesaurus.csv"],
        }.items():
            run = litkg(folder, *arguments, **environment)
            summary = run.summary
            papers = len(summary.get("papers", ())) + summary.get("new_papers", 0) + summary.get("updated_papers", 0)
            print(f"| {store} | {step} | {papers:,} | {run.seconds:.1f} | {run.megabytes:,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    parser.add_argument("--store", choices=["embedded", "neo4j"], help="default: both")
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_files(options.data / "corpora" / f"{options.corpus}.csv.xz", options.copies, Path(scratch))
        print("| Store | Step | Papers changed | Seconds | Peak MB of litkg |\n| --- | --- | --- | --- | --- |")
        for store in [options.store] if options.store else ["embedded", "neo4j"]:
            measure(store, Path(scratch))


if __name__ == "__main__":
    main()
