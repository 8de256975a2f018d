"""A whole `litkg enrich` against Annif's training and suggesting, and the small commands after it.

    python -m benchmarks.enrich DATA_FOLDER --annif PYTHON [--corpus zh_mixed]... [--patience 6]

PYTHON is that of an environment with benchmarks/annif-requirements.txt. Annif's text is segmented before its clock
starts, and it writes nothing; litkg's time includes Prefect, the database and the report.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import rjieba

from benchmarks.corpora import ABSTRACT, CORPORA, TITLE, keyword_lists, read_papers
from benchmarks.process import litkg, timed


def write_for_annif(papers, folder, asked):
    """`asked` are the rows to suggest for. Return the keywords' keys, in the order of Annif's subjects."""

    def words(text):
        return " ".join((text if text.isascii() else " ".join(rjieba.cut(text))).split())

    lists = keyword_lists(papers)
    spellings = {key: name for names in lists for key, name in names.items()}
    uris = {key: f"<urn:keyword:{number}>" for number, key in enumerate(spellings)}
    texts = [words(text) for text in papers.iloc[:, TITLE] + " . " + papers.iloc[:, ABSTRACT]]
    rows = [f"{text}\t{' '.join(uris[name] for name in names)}\n" for text, names in zip(texts, lists, strict=True)]
    files = {
        "subjects.tsv": (f"{uri}\t{words(spellings[key].casefold())}\n" for key, uri in uris.items()),
        "train.tsv": (row for row, names in zip(rows, lists, strict=True) if names),
        "all.tsv": (rows[row] for row in asked),
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(lines), encoding="utf-8")
    return list(uris)


def run_annif(python, folder, *arguments):
    return timed([python.absolute(), Path(__file__).with_name("annif_job.py"), *arguments], folder)


def annif_cells(python, papers, folder, our_seconds, patience):
    write_for_annif(papers, folder, range(len(papers)))
    (folder / "seconds.json").write_text("{}")
    run = run_annif(python, folder, "--patience", str(patience * our_seconds))
    spent = json.loads((folder / "seconds.json").read_text())
    stages = [f"{stage} {seconds:.0f}" for stage, seconds in spent.items()]
    over, stages = ("", stages) if "suggest" in spent else ("over ", [*stages, "stopped"])
    ratio = run.seconds / our_seconds
    return f"{over}{run.seconds:.0f} | {over}{ratio:.1f} | {run.megabytes:,.0f} | {', '.join(stages)}"


def small_commands(folder, papers):
    from litkg import api
    from litkg.settings import Settings

    commands = {
        "--help": ["--help"],
        "status": ["status"],
        "query": ["query", "MATCH (p:Paper) RETURN count(p)"],
        "suggest": ["suggest", "--title", papers.iloc[0, TITLE]],
    }
    seconds = {
        name: statistics.median(timed([sys.executable, "-m", "litkg", *arguments], folder).seconds for _ in range(3))
        for name, arguments in commands.items()
    }
    suggester = api.Suggester(settings=Settings(home=folder / ".litkg", neo4j_uri=None))
    some = [api.Manuscript(row[TITLE], row[ABSTRACT]) for row in papers.sample(200, random_state=0).to_numpy()]
    per_paper = []
    for batches in ([some[:1]], [[paper] for paper in some[:50]], [some]):
        started = time.perf_counter()
        count = sum(len(suggester.suggest(batch)) for batch in batches)
        per_paper.append(1000 * (time.perf_counter() - started) / count)
    listed = ", ".join(f"`{name}` {spent:.2f} s" for name, spent in seconds.items())
    return f"{listed}; from Python {per_paper[1]:.0f} ms a paper one by one, {per_paper[2]:.1f} ms in a batch of 200"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--annif", type=Path, help="without it, litkg runs alone")
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    parser.add_argument("--patience", type=float, default=0, help="stop Annif at so many times litkg's time")
    options, notes = parser.parse_args(), []
    print("| Corpus | System | Seconds | Ratio | Peak MB | Stages of a second or more |\n" + "| --- " * 6 + "|")
    for corpus in options.corpus or CORPORA:
        papers = read_papers(options.data / "corpora" / f"{corpus}.csv.xz")
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            papers.to_csv(folder / "papers.csv", index=False)
            ours = litkg(folder, "enrich", "papers.csv")
            print(f"| {corpus} | litkg | {ours.seconds:.0f} | | {ours.megabytes:,.0f} | {ours.stages} |", flush=True)
            notes.append(f"{corpus}: {small_commands(folder, papers)}")
            if options.annif:
                cells = annif_cells(options.annif, papers, folder, ours.seconds, options.patience)
                print(f"| {corpus} | Annif | {cells} |", flush=True)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
