"""kill -9 of litkg or of Neo4j in the middle of a write."""

import signal
import subprocess
import sys

import pytest

from litkg import api
from litkg.errors import StoreUnavailable
from litkg.runs import publishing
from litkg.store import Transaction, open_store
from litkg.store.neo4j import backend as server
from tests.runs.library import KNOWN, Library

# A command that writes one paper to a transaction, and dies with the nth transaction that makes edges still open.
DYING = """
import os, signal, sys
from litkg.cli.app import main
from litkg.runs import publishing
from litkg.store import Transaction

publishing.BATCH = 1
left, create = int(sys.argv.pop(1)), Transaction.create_graph

def create_and_die(tx, nodes, edges):
    global left
    create(tx, nodes, edges)
    left -= any(edges.values())
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

Transaction.create_graph = create_and_die
main()
"""
PAPERS = ["Bare", "Solar", "Wind"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")


def die(env, transactions, *command):
    done = subprocess.run([sys.executable, "-c", DYING, str(transactions), *command], env=env, capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr


def rows(name):
    return [(paper, keyword, 0.5) for paper in PAPERS for keyword in (name, "储能")]


def shown(name, run):
    return sorted((*row, run) for row in rows(name))


def runs_by_paper(library, names):
    """Each paper's run, having checked that it shows all of that run and nothing else."""
    predicted = library.predicted()
    runs = {paper: run for paper, _, _, run in predicted}
    assert predicted == [row for paper in PAPERS for row in shown(names[runs[paper]], runs[paper]) if row[0] == paper]
    return sorted(runs.values())


def test_a_killed_publish_and_a_killed_rollback_are_finished(library, cli_env):
    library.publish()
    old, new = library.publish(*rows("old")), library.run(rows("new"))
    die(cli_env, 2, "publish")
    assert runs_by_paper(library, {old: "old", new: "new"}) == [old, old, new]
    assert api.runs(settings=library.settings).unfinished

    library.ingest("other.csv", [("Any later write finishes it", "", "")])
    assert (library.predicted(), library.keywords()) == (shown("new", new), KNOWN | {"new"})

    die(cli_env, 3, "rollback")
    assert runs_by_paper(library, {old: "old", new: "new"}) == [old, old, new]
    assert api.rollback(settings=library.settings).run == old  # and not the one before it
    assert (library.predicted(), library.keywords()) == (shown("old", old), KNOWN | {"old"})


def test_a_killed_review_loses_no_earlier_decision_and_can_be_repeated(library, cli_env):
    library.publish(*rows("new"))
    library.review(("Bare", "new", "reject"))
    before = library.predicted()
    decisions = ("Bare", "new", "accept"), ("Wind", "new", "reject")
    die(cli_env, 1, "review", library.sheet(*decisions))
    assert (library.predicted(), library.edges("REJECTED_KEYWORD")) == (before, [("Bare", "new")])
    library.review(*decisions)
    assert library.edges("REJECTED_KEYWORD") == [("Wind", "new")]
    assert ("Bare", "new", "accepted") in library.edges("HAS_KEYWORD", "source")


def test_neo4j_restarts_during_publish_and_review(neo4j_settings, neo4j_server, monkeypatch):
    library = Library(neo4j_settings)
    old, new = library.publish(*rows("old")), library.run(rows("new"))
    create, mishaps = Transaction.create_graph, []

    def create_and_fail(tx, nodes, edges):
        create(tx, nodes, edges)
        if any(edges.values()) and mishaps:
            mishaps.pop(0)()

    monkeypatch.setattr(Transaction, "create_graph", create_and_fail)
    monkeypatch.setattr(publishing, "BATCH", 1)

    # Down for longer than the driver tries: the command fails, and the next writer finishes its work.
    mishaps += [lambda: None, neo4j_server.kill]
    with monkeypatch.context() as impatient, pytest.raises(StoreUnavailable):
        impatient.setattr(server, "RETRY_SECONDS", 0)
        api.publish(settings=library.settings)
    neo4j_server.start()
    assert runs_by_paper(library, {old: "old", new: "new"}) == [old, old, new]
    with open_store(library.settings, write=True) as store:
        assert publishing.finish_publishing(store, library.settings)
    assert (library.predicted(), library.keywords()) == (shown("new", new), KNOWN | {"new"})

    # Back in time: the transaction is tried again.
    mishaps.append(lambda: (neo4j_server.kill(), neo4j_server.start()))
    library.review(("Bare", "new", "reject"))
    assert not mishaps
    assert library.edges("REJECTED_KEYWORD") == [("Bare", "new")]
    assert library.predicted() == [row for row in shown("new", new) if row[:2] != ("Bare", "new")]
