"""The embedded file after kill -9 at any moment of a commit or a checkpoint."""

import subprocess
import sys
import time

import pytest

from litkg.errors import StoreError
from litkg.store import embedded, open_store

SIZE = 200
WRITER = f"""
import sys
from litkg.settings import Settings
from litkg.store import open_store

def grow(tx):
    done = tx.state("done") or 0
    names = [f"{{done}}_{{n}}" for n in range({SIZE})]
    nodes = {{"Paper": [{{"id": "lkp_" + n}} for n in names], "Author": [{{"id": "lka_" + n}} for n in names]}}
    tx.create_graph(nodes, {{"WROTE": [{{"start": "lka_" + n, "end": "lkp_" + n}} for n in names]}})
    tx.set_state("done", done + 1)
    return done + 1

with open_store(Settings(home=sys.argv[1]), write=True, create=True) as store:
    while True:
        print(done := store.write(grow), flush=True)
        if done % 2:
            store.backend.close()
"""


def test_a_transaction_is_whole_or_absent_and_a_commit_is_kept(embedded_settings):
    for delay in (0.01, 0.05, 0.11, 0.23):
        command = [sys.executable, "-c", WRITER, embedded_settings.home]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            confirmed = writer.stdout.readline()
            time.sleep(delay)
            writer.kill()
            confirmed += writer.stdout.read()
        with open_store(embedded_settings) as store:
            done, counts = store.state("done"), store.counts()
        assert done >= int(confirmed.split()[-1])
        assert [counts["Paper"], counts["Author"], counts["WROTE"]] == [done * SIZE] * 3


def test_a_full_disk_refuses_writes_and_allows_reads(embedded_settings, monkeypatch):
    with open_store(embedded_settings, write=True, create=True) as store:
        monkeypatch.setattr(embedded, "MIN_FREE_BYTES", 1 << 62)
        with pytest.raises(StoreError, match="disk is full"):
            store.write(lambda tx: tx.set_state("x", 1))
        assert store.state("x") is None
    monkeypatch.undo()
    with open_store(embedded_settings, write=True) as store:  # the lease that could not be released is free
        store.write(lambda tx: tx.set_state("x", 1))


def log_size(settings):
    return sum(path.stat().st_size for path in settings.home.glob("*.wal"))


@pytest.mark.parametrize(("keywords", "checkpointed"), [(1, True), (1000, False)])
def test_a_new_hub_brings_a_checkpoint_before_commits_are_slow(embedded_settings, monkeypatch, keywords, checkpointed):
    monkeypatch.setattr(embedded, "IDLE_SECONDS", 10)
    monkeypatch.setattr(embedded, "MIN_COMMIT_SECONDS", 20)
    papers = [{"id": f"lkp_{number}"} for number in range(50_000)]
    nodes = {"Paper": papers, "Keyword": [{"id": f"lkk_{number}"} for number in range(keywords)]}
    edges = [{"start": paper["id"], "end": f"lkk_{number % keywords}"} for number, paper in enumerate(papers)]
    with open_store(embedded_settings, write=True, create=True) as store:
        store.write(lambda tx: tx.create_graph(nodes, {"HAS_KEYWORD": edges}))
        assert (log_size(embedded_settings) < 100_000) == checkpointed
        assert store.counts()["HAS_KEYWORD"] == 50_000


def test_slow_commits_bring_a_checkpoint_and_quick_ones_do_not(embedded_settings, monkeypatch):
    monkeypatch.setattr(embedded, "IDLE_SECONDS", 10)
    with open_store(embedded_settings, write=True, create=True) as store:
        monkeypatch.setattr(embedded, "MIN_COMMIT_SECONDS", 60)
        store.write(lambda tx: tx.set_state("x", "x" * 100_000))
        assert log_size(embedded_settings) > 100_000
        monkeypatch.setattr(store.backend, "_commit_seconds", 61)
        store.write(lambda tx: tx.set_state("y", 1))
        assert log_size(embedded_settings) < 100_000
        assert (len(store.state("x")), store.state("y")) == (100_000, 1)
