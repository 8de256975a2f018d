import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.example import PAPERS
from litkg.flows import stages
from litkg.flows.enrich import enrich
from litkg.runs.attempts import last_attempt
from litkg.settings import Settings
from tests.flows.helpers import graph_of, quick, write_papers
from tests.neo4j_server import free_port


def litkg(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def assert_one_line(result, cause):
    assert result.exit_code == 1 and not result.stdout
    [line] = result.stderr.splitlines()
    assert line.startswith("error: ") and cause in line


def test_enrich_publishes_and_keeps_the_password_from_prefect(settings, prefect, tmp_path):
    settings = quick(settings)
    state = enrich([write_papers(tmp_path / "papers.csv", 0, 300)], settings=settings, return_state=True)
    summary = state.result()
    status = api.status(settings=settings)
    assert (status.counts["Paper"], status.published_run, status.healthy) == (300, summary.run, True)
    assert status.counts["PREDICTED_KEYWORD"] == summary.publish.keyword_edges > 0
    assert summary.latency_before.p50 > 0 and summary.latency_after.p50 > 0
    stored = prefect.read_flow_run(state.state_details.flow_run_id).model_dump_json().encode()
    assert b"neo4j_uri" in stored
    files = [path.read_bytes() for path in summary.report.parent.rglob("*") if path.is_file()]
    assert not any(b"test-password" in content for content in [stored, *files])


def test_each_stage_is_a_flow(embedded_settings, prefect, tmp_path):
    given = {"settings": quick(embedded_settings)}
    assert stages.ingest([write_papers(tmp_path / "papers.csv", 0, 300)], create=True, **given).new_papers == 300
    run = stages.train(stages.export(**given).path, **given).run
    published = stages.publish(run, **given)
    stages.predict(tmp_path / "sheet.csv", **given)
    assert len(pd.read_csv(tmp_path / "sheet.csv")) == published.keyword_edges > 0
    assert run in stages.report(**given).path.read_text(encoding="utf-8")
    assert stages.latency(quick=True, **given).p95 > 0


def test_a_graph_too_small_to_learn_from_is_still_ingested(cli_env, settings, prefect, tmp_path):
    result = litkg("enrich", write_papers(tmp_path / "few.csv", 0, 3))
    assert result.exit_code == 0 and "Nothing was predicted: " in result.stdout
    status = json.loads(litkg("status", "--json").stdout)
    assert (status["counts"]["Paper"], status["published_run"], status["healthy"]) == (3, None, True)


def test_more_paths_than_prefect_takes_as_parameters(embedded_settings, prefect, tmp_path):
    folder = tmp_path.joinpath(*["a long name" * 20] * 4)
    paths = [write_papers(folder / "first.csv", 0, 1)] * 600 + [write_papers(folder / "last.csv", 1, 3)]
    assert sum(len(str(path)) for path in paths) > 2**19
    assert enrich(paths, settings=quick(embedded_settings)).ingest.new_papers == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "bad.csv"), ("作者,关键词\n张三,电网\n", "title"), ("标题,作者\n", "bad.csv"), ("", "empty")],
)
def test_bad_input_is_one_line_and_changes_nothing(content, cause, embedded_settings, tmp_path, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(embedded_settings.home))
    good, bad = write_papers(tmp_path / "good.csv", 5, 10), tmp_path / "bad.csv"
    if content is not None:
        bad.write_text(content, encoding="utf-8")
    assert_one_line(litkg("enrich", good, bad), cause)
    assert not embedded_settings.home.exists()

    api.ingest([write_papers(tmp_path / "first.csv", 0, 5)])
    before = graph_of(embedded_settings)
    assert_one_line(litkg("enrich", good, bad), cause)
    assert graph_of(embedded_settings) == before


def test_a_neo4j_that_refuses_or_is_not_there_is_one_line(neo4j_settings, tmp_path, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(neo4j_settings.home))
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    for uri, cause in (
        (neo4j_settings.neo4j_uri, "refused the login"),
        (f"bolt://127.0.0.1:{free_port()}", "127.0.0.1"),
    ):
        monkeypatch.setenv("NEO4J_URI", uri)
        assert_one_line(litkg("enrich", write_papers(tmp_path / "papers.csv", 0, 5)), cause)
        status = litkg("status")
        assert status.exit_code == 1 and cause in status.stdout
    assert not neo4j_settings.home.exists()


def test_the_example_does_not_join_real_papers(embedded_settings, tmp_path, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(embedded_settings.home))
    api.ingest([write_papers(tmp_path / "real.csv", 0, 5)])
    assert_one_line(litkg("enrich", "--example"), "holds other papers")


def test_the_command_runs_a_real_flow_quietly_and_keeps_to_its_home(example_run):
    folder, done = example_run
    assert "export LITKG_HOME=.litkg-example" in done.stdout and len(done.stdout.splitlines()) <= 35
    assert not any(noise in done.stderr for noise in ("Traceback", "Warning", "Flow run", "Task run"))
    assert sorted(path.name for path in folder.iterdir()) == [".litkg-example"]  # it was the user's home folder too
    with closing(sqlite3.connect(folder / ".litkg-example" / "prefect" / "prefect.db")) as database:
        assert database.execute("SELECT state_type FROM flow_run").fetchall() == [("COMPLETED",)]
        tasks = {name for (name,) in database.execute("SELECT name FROM task_run WHERE state_type = 'COMPLETED'")}
    assert tasks >= {"ingest", "export", "train and predict", "gate", "publish", "latency after", "report"}


def test_a_prefect_server_that_is_not_there_is_one_line(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    environment = os.environ | {"PREFECT_API_URL": f"http://{address}/api"}
    command = [sys.executable, "-m", "litkg", "nightly"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith(f"error: Prefect's server at {address} failed")
    assert address in last_attempt(Settings(home=tmp_path / ".litkg"), None).detail


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_gives_no_traceback(tmp_path):
    command = [sys.executable, "-m", "litkg", "ingest", "--dry-run", PAPERS]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode and "error: No space left on device" in done.stderr and "Traceback" not in done.stderr
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as piped:
        piped.stdout.close()
        assert "rror" not in piped.stderr.read()


def test_help_and_status_load_no_heavy_library(example_run):
    script = (
        "import sys; from litkg.cli.app import app; heavy = {'pandas', 'prefect', 'torch', 'neo4j'}\n"
        "app(['--help'], standalone_mode=False); assert not (heavy | {'pydantic'}) & set(sys.modules)\n"
        "assert not app(['status'], standalone_mode=False); assert not heavy & set(sys.modules)"
    )
    environment = os.environ | {"LITKG_HOME": str(example_run[0] / ".litkg-example")}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
