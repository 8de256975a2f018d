"""Papers' institutions and institutions' partners, on an invented world whose rules are known."""

from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from litkg.arrays import entry_rows, sparse
from litkg.export.corpus import corpus_of
from litkg.model.data.corpus import draws
from litkg.model.institutions import partners, ranker
from litkg.model.institutions.affiliations import find_affiliations
from litkg.model.institutions.found import quality_of
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.institutions.partner_evidence import collaborations, partner_candidates
from litkg.model.links import Cutoff
from litkg.model.options import ModelOptions
from tests.model.papers import facts_with

PAPERS, PLACES, COUNTRIES = 1500, 150, 5
WITH_NETWORK = ModelOptions(institutions={"graph_model": True, "epochs": 1, "trees": 30})


@cache
def world():
    """Each institution has five authors, and works with others of its country. A tenth of the papers name none."""
    random, published, wrote, truth = np.random.default_rng(0), [], [], {}
    for n in range(PAPERS):
        first = random.integers(PLACES)
        places = {first, *([(first + COUNTRIES * random.integers(30)) % PLACES] if random.random() < 0.5 else [])}
        truth[f"p{n}"] = {f"i{place}" for place in places}
        published += [(f"unit{place}", f"p{n}") for place in places if n % 10]
        wrote += [(f"a{place}x{random.integers(5)} {n}", f"p{n}") for place in places]  # a node for each mention
    names = [f"{kind}{place}" for kind in ("i", "unit") for place in range(PLACES)]
    authors = pd.DataFrame({"id": [author for author, _ in wrote]})
    facts = facts_with(
        papers=pd.DataFrame({"id": list(truth), "title": "a study", "abstract": "", "year": np.arange(PAPERS) // 150}),
        institutions=pd.DataFrame({"id": names, "name": names, "region": "", "kind": ""}),
        part_of=pd.DataFrame({"child": names[PLACES:], "parent": names[:PLACES]}),
        published=pd.DataFrame(published, columns=["institution", "paper"]),
        wrote=pd.DataFrame(wrote, columns=["author", "paper"]),
    )
    facts = replace(facts, authors=authors.assign(name=authors["id"].str.split().str[0] + ", Kim"))
    return InstitutionGraph.of(corpus_of(facts)), truth


def test_a_paper_gets_the_topmost_institutions_of_its_authors_namesakes():
    graph, truth = world()
    links = find_affiliations(graph, ModelOptions(), Cutoff(5, 0.5), "en").links
    papers, places = graph.ids.array[links["start"]], graph.institutions["id"].array[links["end"]]
    right = [place in truth[paper] for paper, place in zip(papers, places, strict=True)]
    assert set(papers) <= {f"p{n}" for n in range(0, PAPERS, 10)} and len(set(papers)) > 110
    assert np.mean(right) > 0.85 and abs(np.mean(right) - links["probability"].mean()) < 0.08
    assert links["why"].str.contains("of its authors published there under the same name").mean() > 0.95


def test_partners_are_ten_new_ones_of_the_same_country_and_none_that_was_decided():
    graph, _ = world()
    found = partners.find_partners(graph, ModelOptions(), 10, [], "en")
    ids, links = graph.institutions["id"], found.links
    country = ids.str[1:].astype(int).to_numpy() % COUNTRIES
    assert (country[links["start"]] == country[links["end"]]).mean() > 0.8
    assert set(links["start"]) == set(np.flatnonzero(graph.sizes >= 5)) and set(links.groupby("start").size()) == {10}
    assert not collaborations(graph)[links["start"].to_numpy(), links["end"].to_numpy()].any()
    start, end = links[["start", "end"]].iloc[0]
    later = partners.find_partners(graph, ModelOptions(), 10, [(ids[end], ids[start])], "en").links
    assert later.query("start == @start and end == @end").empty and len(later) == len(links)


def test_the_evidence_of_shared_partners_is_that_of_networkx():
    graph, _ = world()
    pairs = partner_candidates(graph, None).rows(np.arange(0, 3000, 7))
    network = nx.from_scipy_sparse_array(collaborations(graph))
    shared = [list(nx.common_neighbors(network, a, b)) for a, b in zip(pairs.starts, pairs.ends, strict=True)]
    assert pairs.evidence["shared_partners"].tolist() == list(map(len, shared))
    expected = [sum(1 / np.log(network.degree(node) + 1) for node in own) for own in shared]
    assert pairs.evidence["adamic_adar"].tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["affiliations", "partners"])
def test_other_hidden_or_future_edges_leave_all_evidence_as_it_was(kind, monkeypatch):
    graph, _ = world()
    hidden = draws(graph.ids, "affiliation") < 0.25 if kind == "affiliations" else graph.years >= 8
    rows, columns = entry_rows(graph.published), graph.published.indices
    moved = np.where(hidden[rows] & (rows % 3 == 0), (columns + COUNTRIES) % PLACES, columns)
    seen, learn = [], ranker.LinkRanker.__init__

    def watched(self, pairs, right, *more):
        seen.append((pairs.evidence, right))
        learn(self, pairs, right, *more)

    monkeypatch.setattr(ranker.LinkRanker, "__init__", watched)
    for each in (graph, replace(graph, published=sparse(rows, moved, graph.published.shape))):
        if kind == "affiliations":
            find_affiliations(each, WITH_NETWORK, Cutoff(1, 0.5), "en")
        else:
            partners.find_partners(each, WITH_NETWORK, 10, [], "en")
    (before, answers), (after, other_answers) = seen
    pd.testing.assert_frame_equal(before, after, atol=1e-4)  # threads add in any order
    assert before["graph_model"].std() > 0 and (answers != other_answers).any()


def test_a_small_or_undated_graph_gets_no_links():
    graph, _ = world()
    few = graph.without_institutions(np.arange(PAPERS) >= 40)
    assert find_affiliations(few, ModelOptions(), Cutoff(5, 0.2), "en") is None
    for each in (few, replace(graph, years=graph.years * np.nan), replace(graph, years=graph.years * 0)):
        assert partners.find_partners(each, ModelOptions(), 10, [], "en") is None


def test_figures_by_hand():
    ranks = pd.DataFrame({"start": [0, 0, 1, 2], "end": [1, 2, 0, 0], "rank": [1, 2, np.inf, 1.5]})
    [ours] = quality_of("affiliations", ranks, np.array([0.1, 0.4, 0.8]), np.array([True, False, True]))
    first = (1 + 1 / np.log2(4)) / (1 + 1 / np.log2(3))
    assert (ours.nodes, ours.hits1, ours.ndcg10) == pytest.approx((3, 0.5, (first + 1 / np.log2(2.5)) / 3))
    assert (ours.claimed, ours.observed) == pytest.approx((0.6, 0.5))
