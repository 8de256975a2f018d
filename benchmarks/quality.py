"""How well litkg and Annif find keywords that were hidden from them.

    python -m benchmarks.quality DATA_FOLDER [--annif PYTHON] [--corpus zh_mixed]... [--seed 0]

15% of the papers lose one keyword (warm), and another 10% lose all (new). Both systems get the same papers, but Annif
reads only their titles and abstracts, and cannot propose a keyword that no paper has. Its two models are mixed with
whichever of five weights does best on the hidden keywords.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import ABSTRACT, CORPORA, keyword_lists, read_papers, rows_by_title, with_keywords
from benchmarks.enrich import run_annif, write_for_annif
from benchmarks.process import litkg
from litkg.text.spelling import keyword_key

DEPTH = 100


def split(papers, seed):
    """Each paper's remaining keywords, and a table of the hidden ones."""
    random, lists, hidden = np.random.default_rng(seed), keyword_lists(papers), []
    for row, (names, lot) in enumerate(zip(lists, random.random(len(lists)), strict=True)):
        case = "warm" if lot < 0.15 and len(names) > 1 else "new" if lot > 0.9 else None
        for key in {"warm": lambda n: [random.choice(list(n))], "new": list, None: lambda _: []}[case](names):
            hidden.append((row, str(key), case))
            del names[key]
    return lists, pd.DataFrame(hidden, columns=["row", "key", "case"])


def ranks(proposed, hidden):
    """The rank of each hidden keyword among its paper's proposals, not counting its other hidden ones."""
    proposed = proposed.sort_values("score", ascending=False, kind="stable").drop_duplicates(["row", "key"])
    proposed = proposed.groupby("row").head(DEPTH).merge(hidden, how="left")
    proposed["rank"] = proposed["case"].isna().groupby(proposed["row"]).cumsum() + 1
    return hidden.merge(proposed, how="left").fillna({"rank": np.inf})


def figures(proposed, hidden, lists):
    """MRR warm and new over the keywords that some paper still has, and Hits@10 warm over all."""
    proposed = proposed[proposed["row"].isin(hidden["row"])]
    proposed = proposed[[key not in lists[row] for row, key in zip(proposed["row"], proposed["key"], strict=True)]]
    visible = {key for names in lists for key in names}
    known = ranks(proposed[proposed["key"].isin(visible)], hidden[hidden["key"].isin(visible)])
    mrr, every = (1 / known["rank"]).groupby(known["case"]).mean(), ranks(proposed, hidden)
    return mrr["warm"], mrr["new"], (every.loc[every["case"] == "warm", "rank"] <= 10).mean()


def published_proposals(papers, folder, **variables):
    litkg(folder, "predict", "--top", DEPTH, "--min-probability", 0, "--out", "proposed.csv", **variables)
    sheet = pd.read_csv(folder / "proposed.csv", keep_default_na=False, dtype={"title": str, "keyword": str})
    titles, names = sheet["title"].unique(), sheet["keyword"].unique()
    rows, keys = dict(zip(titles, rows_by_title(papers)(titles), strict=True)), {n: keyword_key(n) for n in names}
    return pd.DataFrame(
        {"row": sheet["title"].map(rows), "key": sheet["keyword"].map(keys), "score": sheet["probability"]}
    )


def annif_proposals(python, papers, rows, folder):
    """One table for each weight of the mix."""
    keys = write_for_annif(papers, folder, rows)
    run_annif(python, folder, "--scores")
    scores = pd.read_csv(folder / "scores.csv").pivot_table("score", ["paper", "subject"], "model", fill_value=0)
    papers, subjects = (scores.index.get_level_values(level) for level in (0, 1))
    table = pd.DataFrame({"row": rows[papers], "key": np.array(keys, object)[subjects]})
    for weight in (0.1, 0.3, 0.5, 0.7, 0.9):
        yield table.assign(score=(weight * scores["omikuji"] + (1 - weight) * scores["mllm"]).to_numpy())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--annif", type=Path, help="without it, litkg runs alone")
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    parser.add_argument("--no-abstracts", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Corpus | System | MRR warm | MRR new | Hits@10 warm, all keywords |\n" + "| --- " * 5 + "|")
    for corpus in options.corpus or CORPORA:
        papers = read_papers(options.data / "corpora" / f"{corpus}.csv.xz")
        lists, hidden = split(papers, options.seed)
        papers = with_keywords(papers, lists)
        if options.no_abstracts:
            papers.iloc[:, ABSTRACT] = ""
        with tempfile.TemporaryDirectory() as scratch:
            papers.to_csv(Path(scratch, "papers.csv"), index=False)
            litkg(scratch, "enrich", "papers.csv")
            results = {"litkg": figures(published_proposals(papers, Path(scratch)), hidden, lists)}
            if options.annif:
                mixes = annif_proposals(options.annif, papers, hidden["row"].unique(), Path(scratch))
                results["Annif"] = max((figures(mix, hidden, lists) for mix in mixes), key=sum)
        for system, row in results.items():
            print(f"| {corpus} | {system} | {' | '.join(f'{value:.3f}' for value in row)} |", flush=True)


if __name__ == "__main__":
    main()
