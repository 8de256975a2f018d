from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litkg import api
from litkg.errors import InputError
from litkg.example import PAPERS
from litkg.model.options import ModelOptions
from litkg.queries.catalogue import NAMES
from litkg.queries.rehearsal import rehearse
from litkg.queries.timing import percentile, sample_subjects
from litkg.store import open_store
from tests.queries.graph import Graph, small_graph

GRAPH = small_graph()
COUNT = "MATCH ()-[e:PREDICTED_KEYWORD]->() RETURN count(e)"


@settings(derandomize=True)
@given(st.lists(st.integers(0, 1000), min_size=1, max_size=300), st.sampled_from([50, 95, 99, 100]))
def test_percentiles_are_numpys(times, percent):
    assert percentile(times, percent) == np.percentile(times, percent, method="inverted_cdf")


def test_every_query_is_timed(loaded):
    summary = api.latency(samples=4, settings=loaded)
    assert list(summary.queries) == list(NAMES)
    assert (summary.samples, summary.predicted_edges) == (4 * len(NAMES), len(GRAPH.edges["PREDICTED_KEYWORD"]))
    assert summary.slowest == max(times.slowest for times in summary.queries.values()) > 0
    assert [line.split()[0] for line in summary.lines()[2:-3]] == list(NAMES)


def test_subjects_vary_and_start_with_the_hubs(loaded):
    with open_store(loaded) as store:
        keywords = [each["keyword"] for each in sample_subjects(store, 20, {"keyword"})["keyword"]]
    degrees = Counter(end for _, end in GRAPH.pairs("HAS_KEYWORD"))
    assert [degrees[hub] for hub in keywords[:2]] == sorted(degrees.values(), reverse=True)[:2]
    assert len(keywords) == 20
    assert len(set(keywords)) > 5


def test_trial_edges_replace_the_published_ones_and_nobody_else_sees_them(loaded):
    edges = [edge | {"probability": 0.9, "run": "trial", "why": ""} for edge in GRAPH.edges["PREDICTED_KEYWORD"][:7]]
    seen = []
    with open_store(loaded) as store:

        def everything():
            return store.query("MATCH ()-[e]->() RETURN count(e)")[1], store.query(COUNT)[1]

        before = everything()
        rehearse(store, edges, [0, 2, 7], lambda size, ask: seen.append((size, ask(COUNT, {})[1][0][0], everything())))
        assert seen == [(size, size, before) for size in (0, 2, 7)]
        assert everything() == before


def test_a_graph_of_titles_alone_is_timed_where_it_can_be(embedded_settings):
    Graph({}, {}).save(embedded_settings)
    with pytest.raises(InputError, match="no papers"):
        api.latency(settings=embedded_settings)
    Graph({"Paper": [{"id": "lkp_1", "title": "a"}]}, {}).save(embedded_settings)
    assert list(api.latency(quick=True, settings=embedded_settings).queries) == ["paper-keywords"]


def test_the_sweep_tries_each_decoder_and_keeps_nothing(embedded_settings):
    small = embedded_settings.model_copy(update={"model": ModelOptions(width=16, max_epochs=1)})
    api.ingest(PAPERS, settings=small)
    summary = api.latency_sweep(sizes=[50, 1000], samples=1, settings=small)
    assert [(row.decoder, row.predicted_edges) for row in summary.rows] == [
        (decoder, size) for decoder in ("cos-distmult", "distmult") for size in (50, 1000)
    ]
    assert {row.samples for row in summary.rows} == {13}  # every named query but search
    assert api.query(f"{COUNT} AS n", settings=small).rows == [{"n": 0}]
    assert api.runs(settings=small).runs == []
