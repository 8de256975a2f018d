"""`litkg enrich` on synthetic corpora of growing size, and the named queries on the largest.

    python -m benchmarks.scale [SERIES...]

A corpus of the series `abstracts` or `titles` has one keyword on half of its papers. That of `no-hub` has none.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.process import litkg, timed
from benchmarks.synthetic import write_corpus

SERIES = {"titles": [100_000, 1_000_000], "no-hub": [100_000], "abstracts": [30_000, 300_000]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("series", nargs="*", default=list(SERIES), help=f"default: {' '.join(SERIES)}")
    parser.add_argument("--papers", type=int, nargs="+", help="other sizes than each series' own")
    parser.add_argument("--samples", type=int, default=40, help="subjects for each named query")
    options, firsts, latencies = parser.parse_args(), {}, ""
    if unknown := set(options.series) - set(SERIES):
        parser.error(f"no such series: {', '.join(sorted(unknown))}")
    corpora = [(series, count) for series in options.series for count in options.papers or SERIES[series]]
    print("| Series | Papers | Keywords | Seconds | Ratio | Peak MB | Stages of a second or more |")
    print("| --- " * 7 + "|")
    for series, count in corpora:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_corpus(folder / "papers", count, abstracts=series == "abstracts", hub=series != "no-hub")
            run = litkg(folder, "enrich", "papers")
            ratio = run.seconds / firsts.setdefault(series, run.seconds)
            (counted,) = litkg(folder, "query", "MATCH (k:Keyword) RETURN count(k) AS keywords").summary
            figures = f"{run.seconds:.0f} | {ratio:.1f} | {run.megabytes:,.0f}"
            print(f"| {series} | {count:,} | {counted['keywords']:,} | {figures} | {run.stages} |", flush=True)
            if not latencies and count == max(size for _, size in corpora):
                latency = [sys.executable, "-m", "litkg", "latency", "--samples", str(options.samples)]
                latencies = timed(latency, folder).output.decode()
    print(f"\n{latencies}")


if __name__ == "__main__":
    main()
