"""The institutions with which one may publish for the first time, and the evidence for each."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Floats,
    entries,
    entry_rows,
    row_lengths,
    scale_rows,
    sparse,
    strongest,
    unit_rows,
    with_entries,
    with_values,
)
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.institutions.network import Placed
from litkg.model.institutions.ranker import GRAPH_MODEL, Pairs
from litkg.model.keywords.index import top_product
from litkg.model.lexicon.meanings import row_products

LEAST_PAPERS = 5
_HALF_LIFE = 3  # years
# Bounds that keep the cost per institution constant: no step compares all pairs.
_MOST_LINKS, _BUSIEST = 150, 25
_CANDIDATES = {"recent_paths": 60, "adamic_adar": 30, "full": 15, "surname": 15, "text": 15, "name": 8}


def collaborations(graph: InstitutionGraph, weights: Floats | None = None) -> csr_array:
    """For each two institutions, the number of their papers, or the sum of those papers' weights."""
    both = csr_array((graph.published if weights is None else graph.weighted(weights)).T @ graph.published)
    return with_entries(both, both.indices != entry_rows(both))


def partner_candidates(graph: InstitutionGraph, placed: Placed | None) -> Pairs:
    """Both have enough papers in `graph`, and none together. A pair's evidence does not depend on its direction."""
    sizes, together = graph.sizes, collaborations(graph)
    eligible = sizes >= LEAST_PAPERS
    years = graph.years[row_lengths(graph.published) > 0]
    age = np.nan_to_num(np.nanmax(years, initial=0) - graph.years, nan=_HALF_LIFE).clip(0)
    recency = 0.5 ** (age / _HALF_LIFE)
    profiles = _profiles(graph, together, recency, eligible)
    output = recency @ graph.published

    starts, busiest = np.flatnonzero(eligible), np.argsort(-output * eligible, kind="stable")[:_BUSIEST]
    chosen = sparse(starts.repeat(len(busiest)), np.tile(busiest, len(starts)), together.shape)
    for name, count in _CANDIDATES.items():
        postings = strongest(csr_array(profiles[name].T), _MOST_LINKS)
        chosen = chosen + strongest(_new(top_product(profiles[name], postings, 4 * count), together), count)
    chosen = _new(with_entries(chosen, eligible[chosen.indices]), together).sorted_indices()
    rows, ends = entry_rows(chosen), chosen.indices

    columns = {name: row_products(own, rows, own, ends) for name, own in profiles.items()}
    teams = row_lengths(graph.published)
    of_one = {
        "size": sizes,
        "output": output,
        "last_output": (age < 1) @ graph.published,
        "partners": row_lengths(together),
        "recent_partners": (recency * (teams - 1).clip(0)) @ graph.published,
        "shared_papers": (teams > 1) @ graph.published / sizes.clip(1),
        "freshness": output / sizes.clip(1),
    }
    for name, values in of_one.items():
        one, other = values[rows], values[ends]
        columns |= {f"{name}_less": np.minimum(one, other), f"{name}_more": np.maximum(one, other)}
    columns["outputs"] = of_one["recent_partners"][rows] * of_one["recent_partners"][ends]
    regions = pd.factorize(graph.institutions["region"].where(graph.institutions["region"] != ""))[0]
    columns["same_region"] = (regions[rows] == regions[ends]) & (regions[rows] >= 0)
    if placed:
        columns[GRAPH_MODEL] = placed.similarity(placed.institutions, rows, ends)
    columns["shared_partners"] = row_products(binary := with_values(together, together.data > 0), rows, binary, ends)
    return Pairs(rows, ends, pd.DataFrame(columns))


def _new(pairs: csr_array, together: csr_array) -> csr_array:
    rows = entry_rows(pairs)
    return with_entries(pairs, (rows != pairs.indices) & (entries(together, rows, pairs.indices) == 0))


def _profiles(
    graph: InstitutionGraph, together: csr_array, recency: Floats, eligible: np.ndarray
) -> dict[str, csr_array]:
    """Rows whose products are evidence. Only the eligible institutions have one."""
    degrees, recent = (
        row_lengths(together),
        collaborations(graph, recency / row_lengths(graph.published).clip(1) ** 0.5),
    )
    lately = csr_array(scale_rows(csr_array(graph.weighted(recency).T), eligible))
    lately.eliminate_zeros()

    def through(links: csr_array, values: Floats, middle: Floats) -> csr_array:
        kept = with_values(links, values * np.sqrt(middle[links.indices]))
        return with_entries(kept, eligible[entry_rows(kept)])

    def typical(links: csr_array) -> csr_array:
        """TF-IDF, with an institution for a document."""
        counts = top_product(lately, links, 2 * _MOST_LINKS)
        rarity = np.log((eligible.sum() + 1) / np.bincount(counts.indices, minlength=counts.shape[1]).clip(1))
        return unit_rows(strongest(with_values(counts, np.sqrt(counts.data) * rarity[counts.indices]), _MOST_LINKS))

    near = unit_rows(with_values(recent, np.sqrt(recent.data)))
    people = csr_array(lately @ graph.names["start"])
    spread = np.bincount(people.indices, minlength=people.shape[1]).clip(1)
    return {
        "adamic_adar": through(together, np.ones(together.nnz), 1 / np.log(degrees + 1.0).clip(0.5)),
        "recent_paths": through(recent, np.sqrt(recent.data), 1 / np.sqrt(degrees + 1.0)),
        "circles": unit_rows(top_product(through(near, near.data, np.ones(len(degrees))), strongest(near, 50), 100)),
        "full": with_values(people, np.sqrt(people.data.clip(max=2) / spread[people.indices])),
        "surname": typical(graph.names["surname"]),
        "ending": typical(graph.names["ending"]),
        "text": typical(graph.terms),
        "name": _name_words(graph.institutions["name"], eligible),
    }


def _name_words(names: "pd.Series[str]", eligible: np.ndarray) -> csr_array:
    """A shared rare word, such as a city's name, shows that two institutions are neighbours."""
    words = names[eligible].str.lower().str.findall(r"[a-z]+|[^\W\da-z]{2}").explode().dropna()
    numbers, distinct = pd.factorize(words)
    rarity = np.log((eligible.sum() + 1) / np.bincount(numbers))[numbers]
    return unit_rows(sparse(words.index.to_numpy(), numbers, (len(names), len(distinct) + 1), rarity))
