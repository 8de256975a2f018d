import os
import shutil
import threading

import pandas as pd
import pytest
from prefect import flow
from prefect.client.schemas.filters import ArtifactFilter

from litkg import api
from litkg.errors import GateError, InputError, RunError, StoreBusy, StoreUnavailable
from litkg.flows import foreground
from litkg.flows.nightly import nightly
from litkg.flows.tasks import Stages
from litkg.runs import quiet
from litkg.runs.folder import open_run, run_ids, runs_folder
from litkg.store import NoGraph, open_store
from tests.flows.helpers import FIRST, decide_two, graph_of, quick, write_papers


def model_in_use(settings):
    return open_run(settings, api.status(settings=settings).published_run).manifest.model_run


def test_nights_do_nothing_or_score_as_the_facts_change(service):
    [first] = run_ids(service)
    assert nightly(service).plan == f"Nothing to do: the facts are those that run {first} saw"

    write_papers(service.inbox / "monday.csv", FIRST, FIRST + 20)
    before = graph_of(service)
    monday = nightly(service)
    assert monday.plan.startswith("Scoring") and monday.ingest.ingest.new_papers == 20
    assert model_in_use(service) == first
    for edge in ("PREDICTED_KEYWORD", "PREDICTED_TOPIC"):
        runs = [row["run"] for row in api.query(f"MATCH ()-[e:{edge}]->() RETURN e.run AS run", settings=service).rows]
        assert 0 < runs.count(monday.run) < runs.count(first)
    new_papers = {dict(node)["id"] for node in graph_of(service)["Paper"] if node not in before["Paper"]}
    assert new_papers & {dict(edge)["start"] for edge in graph_of(service)["PREDICTED_KEYWORD"]}

    shutil.copy(service.inbox / "monday.csv", service.inbox / "monday again.csv")
    tuesday = nightly(service)
    assert (tuesday.ingest.new_files, tuesday.run) == ([], None)

    api.query("MATCH (:Paper)-[e:HAS_KEYWORD]->() WITH e LIMIT 1 DELETE e", write=True, settings=service)
    assert nightly(service).plan.startswith("Scoring")

    api.remove([service.inbox / "monday.csv"], settings=service)
    assert nightly(service).ingest.new_files == []
    assert len(graph_of(service)["Paper"]) == FIRST


def test_a_night_puts_back_the_published_links_that_other_commands_took_out(service, tmp_path):
    def predicted():
        return {kind: rows for kind, rows in graph_of(service).items() if kind.startswith("PREDICTED_")}

    before, papers = predicted(), write_papers(tmp_path / "first.csv", 0, FIRST)
    api.remove([papers], settings=service)
    api.ingest([papers], settings=service)
    assert before["PREDICTED_KEYWORD"] and not predicted()["PREDICTED_KEYWORD"]
    night = nightly(service)
    assert night.plan.startswith("Nothing to do") and "Put back the published links" in night.text()
    assert predicted() == before

    names = "MATCH (:Paper)-[:PREDICTED_KEYWORD]->(k:Keyword)<-[:HAS_KEYWORD]-() RETURN min(k.name) AS name"
    thesaurus = tmp_path / "thesaurus.csv"
    for line in (f"{api.query(names, settings=service).rows[0]['name']},another name\n", ""):
        thesaurus.write_text(f"label,replace by\n{line}", encoding="utf-8")
        api.ingest([], settings=service.model_copy(update={"thesaurus": thesaurus}))
    assert predicted() != before
    assert nightly(service).run is None and predicted() == before


def test_a_night_is_cut_short_only_while_nothing_changes(service, neo4j_server, tmp_path, monkeypatch):
    def is_quiet(settings=service):
        with open_store(settings) as store:
            return quiet.is_quiet(store, settings)

    assert not is_quiet() and nightly(service).plan != quiet.REASON == nightly(service).plan
    with monkeypatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PREFECT_")]:
            patch.delenv(name)
        patch.setenv("HOME", str(tmp_path))
        assert foreground.nightly(lambda: service).plan == quiet.REASON
    assert not (service.home / "prefect").exists()
    assert api.status(settings=service).last_run.detail == quiet.REASON

    assert not is_quiet(service.model_copy(update={"max_per_paper": 2}))
    new = write_papers(service.inbox / "new.csv", FIRST, FIRST + 1)
    assert not is_quiet()
    new.unlink()
    for change, undo in [
        ("MATCH (n:Paper) WITH n ORDER BY n.id LIMIT 1 SET n.doi = 'x'", "MATCH (n:Paper {doi: 'x'}) SET n.doi = null"),
        ("MATCH ()-[e:PREDICTED_KEYWORD]->() WITH e LIMIT 1 SET e.probability = 0.01", None),
    ]:
        assert is_quiet()
        if not service.neo4j_uri:
            api.query(change, write=True, settings=service)
            assert not is_quiet()
            break
        neo4j_server.cypher(change)
        assert not is_quiet()
        if undo:
            neo4j_server.cypher(undo)


def test_a_model_that_was_rolled_back_does_not_return(embedded_service):
    settings = embedded_service
    first = model_in_use(settings)
    write_papers(settings.inbox / "many.csv", FIRST, FIRST + 100)
    assert nightly(settings).run == model_in_use(settings) != first
    api.rollback(settings=settings)
    assert "rolled back" in nightly(settings).plan
    assert model_in_use(settings) == first
    assert nightly(settings).run is None


def test_a_worse_run_fails_the_flow_and_leaves_the_old_edges(embedded_service, prefect):
    settings = embedded_service
    [first] = run_ids(settings)
    # A published run that is never wrong, and a change of settings that calls for training.
    ranks = runs_folder(settings) / first / "heldout.parquet"
    pd.read_parquet(ranks).assign(rank=1.0).to_parquet(ranks)
    changed = settings.model_copy(update={"model": settings.model.model_copy(update={"seed": 1})})
    before = graph_of(settings)

    state = nightly(changed, return_state=True)
    assert state.is_failed() and "clearly worse than the published run" in state.message
    of_run = ArtifactFilter(flow_run_id={"any_": [state.state_details.flow_run_id]}, type={"any_": ["markdown"]})
    [artifact] = prefect.read_artifacts(artifact_filter=of_run)
    assert "Refused" in artifact.data and "| litkg | warm |" in artifact.data
    status = api.status(settings=settings)
    assert (status.healthy, status.published_run, graph_of(settings)) == (False, first, before)
    refused = status.last_run.run
    assert (runs_folder(settings) / refused / "report.html").is_file()

    with pytest.raises(GateError, match=refused):  # without training it again
        nightly(changed)
    api.publish(refused, force=True, settings=changed)
    nightly(changed)
    assert api.status(settings=settings).healthy and model_in_use(settings) == refused


def test_a_bad_or_growing_file_holds_up_no_other(embedded_service):
    settings = quick(embedded_service, settle_seconds=0.5)
    good = write_papers(settings.inbox / "sub" / "good.csv", FIRST, FIRST + 5)
    (settings.inbox / os.fsdecode(b"\xbb\xb5bad.csv")).write_text("a,b\n1,2\n")  # named in GBK, as from a zip file
    bad = settings.inbox / r"\xbb\xb5bad.csv"
    growing = write_papers(settings.inbox / "growing.csv", FIRST + 5, FIRST + 10)
    copied = threading.Event()

    def copy_slowly():
        while not copied.wait(0.01):
            with growing.open("a") as file:
                file.write("\n")

    copier = threading.Thread(target=copy_slowly)
    copier.start()
    try:
        inbox = nightly(settings).ingest
    finally:
        copied.set()
        copier.join()
    assert (inbox.new_files, inbox.still_copying, list(inbox.unreadable)) == ([good], [growing], [bad])
    status = api.status(settings=settings)
    assert status.healthy and "bad.csv" in status.last_run.detail and status.counts["Paper"] == FIRST + 5
    assert api.ingest_inbox(settings=settings).new_files == [growing]


def test_a_night_never_creates_a_store(settings, prefect):
    settings = quick(settings)
    write_papers(settings.inbox / "papers.csv", 0, 5)
    for _ in range(2):
        with pytest.raises(NoGraph):
            nightly(settings)
    assert api.status(settings=settings).last_run.outcome == "failed"


def test_a_second_machine_sees_the_lease_the_last_run_and_the_missing_folder(put_in_service, neo4j_settings, prefect):
    here = put_in_service(neo4j_settings)
    there = here.model_copy(update={"home": here.home.with_name("elsewhere")})
    with open_store(here, write=True), pytest.raises(StoreBusy):
        nightly(there)
    with pytest.raises(RunError, match="lacks the folder of the published run"):
        nightly(there)
    assert "lacks the folder" in api.status(settings=here).last_run.detail
    assert "this machine lacks its folder" in api.status(settings=there).text()


def test_status_gives_the_share_of_accepted_predictions(embedded_service):
    decide_two(embedded_service)
    assert "Reviewed: 2 predictions, 50% accepted" in api.status(settings=embedded_service).lines()


@pytest.mark.parametrize(("error", "calls"), [(StoreUnavailable, 3), (InputError, 1), (StoreBusy, 1)])
def test_a_task_is_tried_again_only_after_an_outage(error, calls, embedded_settings, prefect):
    made = []

    def fail():
        made.append(error)
        raise error("no")

    stages = Stages(quick(embedded_settings, retry_seconds=[0, 0]))
    with pytest.raises(error):
        flow(lambda: stages.run("stage", fail), name="retries")()
    assert len(made) == calls
