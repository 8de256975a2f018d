"""The time of `search`, as a command and from a Library.

    python -m benchmarks.search DATA_FOLDER [--corpus en_social]

Half of the texts are keywords, drawn as often as papers have them. The others are the first three words of titles.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.corpora import TITLE, keyword_lists, read_papers
from benchmarks.process import litkg, seconds
from litkg import Library


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    options, random = parser.parse_args(), np.random.default_rng(0)
    path = options.data.absolute() / "corpora" / f"{options.corpus}.csv.xz"
    papers = read_papers(path)
    texts = random.choice([name for names in keyword_lists(papers) for name in names.values()], 200).tolist()
    texts += [" ".join(title.split()[:3]) for title in random.choice(papers.iloc[:, TITLE], 200)]
    with tempfile.TemporaryDirectory() as scratch:
        run = litkg(scratch, "enrich", path)
        print(f"enrich: {run.seconds:.0f} s, {run.megabytes:,.0f} MB ({run.stages})")
        print(f"command: median {statistics.median(litkg(scratch, 'search', t).seconds for t in texts[::40]):.2f} s")
        with Library(home=Path(scratch, ".litkg"), neo4j_uri=None) as library:
            library.search("opens the index")
            spent = [1000 * seconds(lambda text=text: library.search(text)) for text in texts]
    print("Library: median {:.1f} ms, p95 {:.1f} ms, slowest {:.1f} ms".format(*np.percentile(spent, [50, 95, 100])))


if __name__ == "__main__":
    main()
