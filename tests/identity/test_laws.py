"""What holds for any files: the graph follows from which records there are, however they came."""

from contextlib import contextmanager
from unittest.mock import patch

import hypothesis
import pytest
from hypothesis import strategies as st

from litkg import api
from litkg.ingest.sync import batching
from litkg.settings import Settings
from litkg.store import open_store
from tests.identity.library import NODES, Library


def joined(*values):
    return st.lists(st.sampled_from(values), max_size=3, unique=True).map(";".join)


# Few values, so that records collide in every way.
PAPERS = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["Editorial", "EDITORIAL", "电网", "電網", "Dams", "Wind"]),
        "authors": joined("王伟", "李娜", "Smith, J.", "Smith, John"),
        "institution": joined("浙江大学", "浙江大学电气工程学院", "清华大学"),
        "keywords": joined("grid", "Grids", "PV", "solar", "研究"),
        "classification": joined("TM73", "TM7", "Optics"),
        "abstract": st.sampled_from(["", "", "On grids.", "On dams."]),
        "date": st.sampled_from(["", "2020", "2020-05", "2021"]),
        "doi": st.sampled_from(["", "", "", "10.1000/a", "10.1000/b"]),
    }
)
FILES = st.lists(st.lists(PAPERS, min_size=2, max_size=6), min_size=3, max_size=3)
THESAURUS = "PV,solar\n研究,\n"


def examples(count):
    return hypothesis.settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )


@pytest.fixture
def reference(tmp_path):
    return Library(Settings(home=tmp_path / "reference"), tmp_path / "files")


@contextmanager
def emptied(library):
    with open_store(library.settings, write=True, create=True) as store:
        labels = [label for label in NODES if label not in ("LitkgState", "LitkgLease")]
        store.write(lambda tx: [tx.run(f"MATCH (n:{label}) DETACH DELETE n") for label in labels])
        yield


def written(library, files):
    return [library.file(f"{number}.csv", papers) for number, papers in enumerate(files)]


@examples(6)
@hypothesis.given(FILES, st.permutations(range(3)))
def test_order_batches_and_repeats_make_no_difference(embedded, reference, files, order):
    paths = written(embedded, files)
    with emptied(reference):
        summary = api.ingest(paths, settings=reference.settings)
        assert summary.new_papers == len(reference.nodes("Paper")) == summary.records - summary.duplicates
        expected = reference.shape()
    with emptied(embedded):
        with patch.dict(batching.SIZES, embedded=4):
            for number in order:
                api.ingest(paths[number], settings=embedded.settings)
        assert embedded.shape() == expected
        once = embedded.everything()
        again = api.ingest(paths, settings=embedded.settings)
        assert (again.new_papers, again.updated_papers, embedded.everything()) == (0, 0, once)


@examples(6)
@hypothesis.given(FILES)
def test_removing_a_file_and_undoing_a_thesaurus_restore_the_graph(embedded, files):
    *kept, extra = written(embedded, files)
    with emptied(embedded):
        api.ingest(kept, settings=embedded.settings)
        before = embedded.shape()
        api.ingest(extra, settings=embedded.settings)
        embedded.set_rules("thesaurus", THESAURUS)
        api.remove(extra, settings=embedded.settings)
        embedded.set_rules("thesaurus", "")
        assert embedded.shape() == before
        api.remove(kept, settings=embedded.settings)
        assert not any(embedded.everything().values())


@examples(3)
@hypothesis.given(FILES)
def test_both_stores_give_the_same_graph(neo4j_settings, reference, files):
    graphs = []
    for library in (reference, Library(neo4j_settings, reference.folder)):
        paths = written(library, files)
        with emptied(library):
            api.ingest(paths[:2], settings=library.settings)
            api.ingest(paths[2], settings=library.settings)
            api.remove(paths[0], settings=library.settings)
            graphs.append(library.everything())
    assert graphs[0] == graphs[1]
