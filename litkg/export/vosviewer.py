"""Networks as VOSviewer's map and network files, which are text with tabs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import triu

from litkg.arrays import row_lengths, sparse, with_entries, with_values
from litkg.facts import Facts
from litkg.files import replacing

MOST_ITEMS = 10_000  # the commonest; VOSviewer is slow with more
MOST_ITEMS_A_PAPER = 50  # a paper with more, such as a large collaboration's, links none of them


@dataclass(frozen=True)
class Network:
    items: pd.DataFrame  # the columns of a map file
    links: pd.DataFrame  # the ids of two items, and how many papers they share

    def write(self, map_file: Path, network_file: Path) -> None:
        with replacing(map_file) as items, replacing(network_file) as links:
            self.items.to_csv(items, sep="\t", index=False, float_format="%.2f")
            self.links.to_csv(links, sep="\t", index=False, header=False)


def keyword_network(facts: Facts) -> Network:
    """The authors' and the accepted keywords, linked by the papers that have both."""
    edges = facts.has_keyword[facts.has_keyword["source"] != "indexer"]
    return _network(facts.papers, facts.keywords, edges["paper"], edges["keyword"])


def institution_network(facts: Facts) -> Network:
    """Topmost institutions, linked by the papers that they published together."""
    parents, tops = facts.part_of.drop_duplicates("child").set_index("child")["parent"], facts.published["institution"]
    for _ in range(8):
        tops = tops.map(parents).fillna(tops)
    return _network(facts.papers, facts.institutions, facts.published["paper"], tops)


def _network(papers: pd.DataFrame, nodes: pd.DataFrame, starts: "pd.Series[str]", ends: "pd.Series[str]") -> Network:
    rows, columns = (
        pd.Index(table["id"]).get_indexer(pd.Index(ids)) for table, ids in ((papers, starts), (nodes, ends))
    )
    on_papers = sparse(rows, columns, (len(papers), len(nodes)))
    on_papers = with_values(on_papers, on_papers.data > 0)
    counts = np.bincount(on_papers.indices, minlength=len(nodes))
    chosen = np.argsort(-counts, kind="stable")[: min(MOST_ITEMS, np.count_nonzero(counts))]
    on_papers, years = on_papers[:, chosen], papers["year"].to_numpy(np.float64, na_value=0)
    dated = (years > 0) @ on_papers
    items = {
        "id": np.arange(1, len(chosen) + 1),
        "label": [" ".join(name.split()) for name in nodes["name"].iloc[chosen]],
        "weight<Documents>": counts[chosen],
        "score<Avg. pub. year>": (years @ on_papers) / np.where(dated, dated, np.nan),
    }
    sizes = row_lengths(on_papers)
    linking = with_entries(on_papers, np.repeat(sizes <= MOST_ITEMS_A_PAPER, sizes))
    shared = triu(linking.T @ linking, k=1, format="coo")
    links = pd.DataFrame({"one": shared.row + 1, "other": shared.col + 1, "papers": shared.data.astype(int)})
    return Network(pd.DataFrame(items), links.sort_values(["one", "other"]))
