"""`litkg enrich` on synthetic corpora of growing size, and the named queries on the largest.

    python -m benchmarks.scale [SERIES...] [--neo4j] [--night]

A corpus of the series `abstracts` or `titles` has one keyword on half of its papers. That of `no-hub` has none.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.process import litkg, timed
from benchmarks.synthetic import papers, write_corpus
from tests.neo4j_server import Neo4jServer

SERIES = {"titles": [100_000, 1_000_000], "no-hub": [100_000], "abstracts": [30_000, 300_000]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("series", nargs="*", default=list(SERIES), help=f"default: {' '.join(SERIES)}")
    parser.add_argument("--papers", type=int, nargs="+", help="other sizes than each series' own")
    parser.add_argument("--samples", type=int, default=40, help="subjects for each named query")
    parser.add_argument("--neo4j", action="store_true", help="on a new server, with 4 GB each of heap and page cache")
    parser.add_argument("--night", action="store_true", help="also time a night with 200 new papers, and one with none")
    options, firsts, latencies = parser.parse_args(), {}, ""
    if unknown := set(options.series) - set(SERIES):
        parser.error(f"no such series: {', '.join(sorted(unknown))}")
    corpora = [(series, count) for series in options.series for count in options.papers or SERIES[series]]
    print("| Series | Papers | Keywords | Seconds | Ratio | Peak MB | Stages of a second or more |")
    print("| --- " * 7 + "|")
    for series, count in corpora:
        with ExitStack() as stack:
            folder, access = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
            if options.neo4j:
                server = stack.enter_context(Neo4jServer(folder / "neo4j", small=False, heap="4g", page_cache="4g"))
                access = {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
            write_corpus(folder / "papers", count, abstracts=series == "abstracts", hub=series != "no-hub")
            run = litkg(folder, "enrich", "papers", **access)
            ratio = run.seconds / firsts.setdefault(series, run.seconds)
            (counted,) = litkg(folder, "query", "MATCH (k:Keyword) RETURN count(k) AS keywords", **access).summary
            figures = f"{run.seconds:.0f} | {ratio:.1f} | {run.megabytes:,.0f}"
            print(f"| {series} | {count:,} | {counted['keywords']:,} | {figures} | {run.stages} |", flush=True)
            if options.night:
                (folder / "inbox").mkdir()
                papers(200, count, series == "abstracts", series != "no-hub").to_csv(
                    folder / "inbox/new.csv", index=False
                )
                for name in ("a night with 200 more", "a night with none"):
                    night = litkg(folder, "nightly", LITKG_NIGHTLY__SETTLE_SECONDS="0", **access)
                    print(
                        f"| | {name} | | {night.seconds:.0f} | | {night.megabytes:,.0f} | {night.stages} |", flush=True
                    )
            if not latencies and count == max(size for _, size in corpora):
                latency = [sys.executable, "-m", "litkg", "latency", "--samples", str(options.samples)]
                latencies = timed(latency, folder, **access).output.decode()
    print(f"\n{latencies}")


if __name__ == "__main__":
    main()
