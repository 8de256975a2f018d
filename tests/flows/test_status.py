"""`litkg status` exits with 1, and says why, when something needs a person."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.runs.attempts import Attempt, Journal, last_attempt
from litkg.runs.timetable import Timetable, expect_nights
from litkg.store import open_store
from tests.flows.helpers import write_papers


def status():
    result = CliRunner().invoke(app, ["status"])
    return result.exit_code, result.stdout


@pytest.fixture
def library(embedded_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "litkg.toml").write_text('home = "home"')
    api.ingest([write_papers(tmp_path / "papers.csv", 0, 3)])
    return embedded_settings


@pytest.mark.parametrize(("state", "work"), [("adding", "ingest"), ("removing", "removal")])
def test_a_half_done_file_is_a_problem_once_nobody_writes(state, work, cli_env, settings, tmp_path):
    api.ingest([write_papers(tmp_path / "papers.csv", 0, 3)])
    with open_store(settings, write=True) as store:
        [source] = store.nodes("LitkgSource", properties=[])
        store.write(lambda tx: tx.update_nodes("LitkgSource", [{"id": source["id"], "state": state}]))
        assert status()[0] == 0
    code, text = status()
    assert code == 1 and f"the {work} of papers.csv was cut short" in text
    api.ingest()
    assert status()[0] == 0


@pytest.mark.parametrize(("line", "cause"), [("misspelt = 1", "unknown setting misspelt"), ("broken =", "litkg.toml")])
def test_a_night_with_bad_settings_is_remembered(line, cause, library, tmp_path):
    Journal(library, Attempt(flow="nightly", run="left-over")).note(outcome="failed")
    (tmp_path / "litkg.toml").write_text(f'{line}\nhome = "home"')
    assert CliRunner().invoke(app, ["nightly"]).exit_code == 1
    (tmp_path / "litkg.toml").write_text('home = "home"')
    code, text = status()
    assert code == 1 and cause in text
    assert last_attempt(library, None).run == "left-over"


def test_nights_that_have_stopped_are_noticed_until_one_runs(library):
    expect_nights(library.home, "0 2 * * *", "Asia/Shanghai")
    assert status()[0] == 0
    file = library.home / "schedule.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"since": "2020-01-01T00:00:00Z"}))
    expect_nights(library.home, "0 2 * * *", "Asia/Shanghai")  # neither a restart
    Journal(library, Attempt(flow="enrich")).note(outcome="succeeded")  # nor a run by hand is a night
    code, text = status()
    assert code == 1 and "one was due at 2020-01-02 02:00 (Asia/Shanghai)" in text
    with open_store(library, write=True):  # a writer excuses a delay, but not one of years
        assert "is stuck, stop it" in status()[1]
    Journal(library, Attempt(flow="nightly")).note(outcome="succeeded")
    assert status()[0] == 0


def test_a_weekend_without_nights_is_no_missed_night():
    friday = datetime(2024, 3, 1, 2, 0, 5, tzinfo=UTC)
    monday = datetime(2024, 3, 4, 2, tzinfo=UTC)
    weekdays = Timetable(cron="0 2 * * 1-5", timezone="UTC", since=friday - timedelta(days=30))
    assert weekdays.missed_night(friday, now=monday + timedelta(minutes=14)) is None
    assert weekdays.missed_night(friday, now=monday + timedelta(minutes=16)) == monday
