"""`enrich` in place on a Neo4j graph with labels of its own, beside `enrich` from a file into Neo4j.

    python -m benchmarks.attached DATA_FOLDER [--corpus en_social]

Each way gets a new server. Both see the papers that `benchmarks.quality` leaves.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import read_papers, with_keywords
from benchmarks.process import litkg, timed
from benchmarks.quality import figures, published_proposals, split
from tests.neo4j_server import Neo4jServer

WAYS = ("in place", "from a file")
# By label: the corpus's column, and the edge from the paper.
NEIGHBOURS = {"作者": (1, "署名"), "分类": (2, "属于"), "机构": (3, "来自"), "关键字": (5, "有关键字")}


def load_as_its_owner(server, papers):
    merges = "".join(
        f" FOREACH (name IN [n IN split(row[{column}], ';') WHERE trim(n) <> ''] |"
        f" MERGE (n:{label} {{名称: trim(name)}}) CREATE (p)-[:{edge}]->(n))"
        for label, (column, edge) in NEIGHBOURS.items()
    )
    for label in NEIGHBOURS:
        server.cypher(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.名称 IS UNIQUE")
    rows = papers.assign(number=papers.index).to_numpy().tolist()
    for start in range(0, len(rows), 5000):
        paper = "CREATE (p:论文 {编号: row[-1], 标题: row[0], 摘要: row[4], 年份: row[6]})"
        server.cypher(f"UNWIND $rows AS row {paper}{merges}", rows=rows[start : start + 5000])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    parser.add_argument("--way", action="append", choices=WAYS)
    parser.add_argument("--quality", action="store_true", help="also judge the predicted keywords")
    options = parser.parse_args()
    papers = read_papers(options.data / "corpora" / f"{options.corpus}.csv.xz")
    lists, hidden = split(papers, 0)
    papers = with_keywords(papers, lists)
    print(
        "| Way | `enrich`, s | A night with no change, s | MRR warm / new / Hits@10 | Stages |\n" + "| --- " * 5 + "|"
    )
    for way in options.way or WAYS:
        with tempfile.TemporaryDirectory() as scratch, Neo4jServer(Path(scratch, "neo4j"), small=False) as server:
            folder, access = Path(scratch), {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
            papers.to_csv(folder / "papers.csv", index=False)
            (folder / "inbox").mkdir()
            if way == "in place":
                load_as_its_owner(server, papers)
                (folder / "litkg.toml").write_bytes(
                    timed([sys.executable, "-m", "litkg", "attach"], folder, **access).output
                )
            run = litkg(folder, "enrich", *["papers.csv"] * (way != "in place"), **access)
            night = litkg(folder, "nightly", **access)
            judged = figures(published_proposals(papers, folder, **access), hidden, lists) if options.quality else ()
            quality = " / ".join(f"{value:.3f}" for value in judged)
            print(
                f"| {way} | {run.seconds:.0f} | {night.seconds:.1f} ({night.stages}) | {quality} | {run.stages} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
