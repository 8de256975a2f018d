"""The time and memory of writing records in each format, from a synthetic corpus with abstracts.

python -m benchmarks.records [--papers 300000] [--format ris]... [--folder FOLDER]

FOLDER keeps the corpus and its graph for the next run.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.process import litkg
from benchmarks.synthetic import write_corpus
from litkg.export.records.writers import FORMATS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--papers", type=int, default=300_000)
    parser.add_argument("--format", action="append", choices=FORMATS)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    print("| Format | Papers | Seconds | Peak MB | File, MB |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / "papers").exists():
            folder.mkdir(exist_ok=True)
            write_corpus(folder / "papers", options.papers, abstracts=True, hub=True)
            litkg(folder, "ingest", "papers")
        for name in options.format or FORMATS:
            out = Path(scratch, f"{name}{FORMATS[name].suffix}")
            run = litkg(folder, "export", "--format", name, "--out", out)
            cells = f"{run.seconds:.0f} | {run.megabytes:,.0f} | {out.stat().st_size / 1e6:,.0f}"
            print(f"| {name} | {run.summary['papers']:,} | {cells} |", flush=True)
            out.unlink()


if __name__ == "__main__":
    main()
