"""Whatever stops a night, the next one ends in the graph that an undisturbed one gives, on either store."""

import multiprocessing
import signal
import threading
from pathlib import Path

import pytest

from litkg import api
from litkg.errors import RunError
from litkg.flows.foreground import HEAVY_MODULES
from litkg.flows.nightly import nightly
from litkg.flows.runtime.client import client_of
from litkg.runs import folder
from litkg.settings import Settings
from litkg.store import Store
from tests.flows.helpers import FIRST, decide_two, graph_of, quick, write_papers
from tests.flows.victim import killed_night

# New papers for a night that scores, and for one that trains.
FEW, MANY = 20, 60


def with_work_to_do(settings, papers):
    decide_two(settings)
    write_papers(settings.inbox / "more.csv", FIRST, FIRST + papers)
    return settings


@pytest.fixture(scope="module")
def undisturbed(put_in_service, prefect_server, tmp_path_factory):
    graphs = {}
    for papers, plan in ((FEW, "Scoring"), (MANY, "Training")):
        settings = put_in_service(Settings(home=tmp_path_factory.mktemp("undisturbed") / "home"))
        with client_of(prefect_server):
            assert nightly(with_work_to_do(settings, papers)).plan.startswith(plan)
        graphs[papers] = graph = graph_of(settings)
        assert (len(graph["Paper"]), len(graph["REJECTED_KEYWORD"])) == (FIRST + papers, 1)
        assert sum(("source", "accepted") in edge for edge in graph["HAS_KEYWORD"]) == 1
        assert graph["PREDICTED_KEYWORD"]
    return graphs


@pytest.fixture(scope="module")
def processes():
    """Each victim is forked from one process that has done the imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.flows.victim", *HEAVY_MODULES])
    return context


@pytest.mark.parametrize(
    ("settings", "stage", "transaction", "papers"),
    [
        *((store, "ingest", 2, FEW) for store in ("embedded", "neo4j")),
        *((store, "publish", 4, MANY) for store in ("embedded", "neo4j")),
        # These stages write only files, so one store is enough.
        ("embedded", "export", None, MANY),
        ("embedded", "train and predict", None, MANY),
        ("embedded", "predict", None, FEW),
        ("embedded", "report", None, FEW),
    ],
    indirect=["settings"],
)
def test_kill_9(stage, transaction, papers, service, undisturbed, processes, prefect_server, prefect):
    arguments = (with_work_to_do(service, papers), prefect_server.url(), prefect_server.password, stage, transaction)
    victim = processes.Process(target=killed_night, args=arguments)
    victim.start()
    victim.join()
    assert victim.exitcode == -signal.SIGKILL

    status = api.status(settings=service)
    assert (status.healthy, status.last_run.outcome, status.writer) == (False, "died", None)
    assert (status.accepted, status.rejected, status.publish_unfinished) == (1, 1, stage == "publish")
    assert ("a publish was cut short" in status.text()) == (stage == "publish")
    assert ("the ingest of more.csv was cut short" in status.text()) == (stage == "ingest")

    night = nightly(service)
    assert prefect.read_flow_run(status.last_run.flow_run).state.is_crashed()
    assert night.plan.startswith("Resuming") == (stage in ("publish", "report"))
    assert night.report.is_file()
    assert graph_of(service) == undisturbed[papers]
    assert api.status(settings=service).healthy
    assert not list(folder.runs_folder(service).glob(".r*"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("settings", ["embedded"], indirect=True)
def test_a_full_disk_under_the_run_folder(service, undisturbed, monkeypatch):
    class DraftOnFullDisk(folder.Draft):
        def __init__(self, *fields):
            super().__init__(*fields)
            (self.path / "predictions.parquet").symlink_to("/dev/full")  # every write there fails with ENOSPC

    before, runs = graph_of(with_work_to_do(service, FEW)), folder.run_ids(service)
    with monkeypatch.context() as patch:
        patch.setattr(folder, "Draft", DraftOnFullDisk)
        with pytest.raises(RunError, match="No space left on device"):
            nightly(service)
    assert graph_of(service)["PREDICTED_KEYWORD"] == before["PREDICTED_KEYWORD"]
    assert [path.name for path in folder.runs_folder(service).iterdir()] == runs
    assert "No space left" in api.status(settings=service).last_run.detail

    nightly(service)
    assert graph_of(service) == undisturbed[FEW]


def test_neo4j_restarted_during_a_write(
    put_in_service, neo4j_settings, neo4j_server, prefect, undisturbed, monkeypatch
):
    settings = quick(with_work_to_do(put_in_service(neo4j_settings), FEW), retry_seconds=[1] * 50)
    write, restart = Store.write, threading.Thread(target=neo4j_server.start)

    def write_through_a_power_cut(store, work):
        def cut(tx):
            result = work(tx)
            if restart.ident is None and len(tx.nodes("Paper", properties=[])) > FIRST:
                neo4j_server.kill()
                restart.start()
            return result

        return write(store, cut)

    monkeypatch.setattr(Store, "write", write_through_a_power_cut)
    nightly(settings)
    restart.join()
    assert graph_of(settings) == undisturbed[FEW]
