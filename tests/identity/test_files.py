"""Ingesting, replacing and removing files, as the commands do it."""

import csv
import json
import os
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.errors import InputError
from litkg.ingest.record import Record
from litkg.ingest.sync import batching
from litkg.ingest.sync.entries import entry_of
from litkg.store import open_store
from litkg.store.records import known_digests
from tests.identity.library import Library, paper

A, B, C = (paper(title, "张三;李四", f"grid;{title} thing", institution="浙江大学") for title in ("Arc", "Bus", "Coil"))


def titles(library):
    return library.column("MATCH (p:Paper) RETURN p.title")


@pytest.fixture
def litkg(embedded, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(embedded.settings.home))
    return lambda *args: CliRunner().invoke(app, list(map(str, args)))


def test_the_summary_accounts_for_every_record(embedded, litkg):
    path = embedded.folder / "a.csv"
    path.parent.mkdir()
    path.write_text("title,Tags,shelf\nArc,grid,1\nArc,dam,2\n,=lost,3\nBus,,4\n", encoding="utf-8")
    summary = json.loads(litkg("ingest", path, "--column", "keywords=Tags", "--json").stdout)

    assert [summary[name] for name in ("records", "new_papers", "duplicates", "rejected")] == [4, 2, 1, 1]
    assert summary["unused_columns"] == ["shelf"]
    with open(summary["rejects_file"], encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        [reject] = csv.DictReader(file)
    assert (reject["source"], reject["row"], json.loads(reject["record"])["Tags"]) == (str(path), "4", "=lost")
    assert "title" in reject["reason"]

    # Without the flag the file stays as it was read, and with another it is read anew.
    litkg("ingest", path)
    assert embedded.names("Keyword") == ["dam", "grid"]
    litkg("ingest", path, "--column", "venue=Tags")
    assert embedded.names("Keyword") == []


def test_nothing_is_written_by_a_dry_run_or_when_a_file_cannot_be_read(embedded, litkg):
    good, bad = embedded.file("a.csv", [A]), embedded.folder / "b.csv"
    bad.write_text("colour,size\nred,1\n")
    shown = litkg("ingest", good, "--dry-run").stdout
    assert "keywords from keywords" in shown
    assert "grid | Arc thing" in shown
    for args, cause in [([bad], "b.csv"), (["--column", "keywords=Tgas"], "Tgas"), (["--column", "x"], "FIELD=HEADER")]:
        result = litkg("ingest", good, *args)
        assert result.exit_code == 1
        assert cause in result.stderr
    assert not embedded.settings.home.exists()


def test_removing_a_file_keeps_what_others_gave(library):
    library.ingest("a.csv", A, B)
    before = library.everything()
    library.ingest("b.csv", B, B | {"keywords": "extra", "date": "2020"}, C)
    both = library.everything()

    planned = library.remove("b.csv", dry_run=True)
    assert library.everything() == both
    (library.folder / "b.csv").unlink()
    done = api.remove("b.csv", settings=library.settings)
    assert (list(done.papers.values()), done.kept_papers) == (["Coil"], 1)
    assert planned.model_copy(update={"dry_run": False}) == done
    assert library.everything() == before
    with open_store(library.settings) as store:
        assert len(known_digests(store)) == 2  # or the nightly flow would bring it back


def test_a_changed_file_adds_unless_it_replaces(embedded):
    embedded.ingest("a.csv", A, B)
    arc = embedded.id_of("Arc")
    corrected = A | {"keywords": "grid"}
    assert "--replace" in embedded.ingest("a.csv", corrected, C).text()
    assert (titles(embedded), len(embedded.names("Keyword"))) == (["Arc", "Bus", "Coil"], 4)

    assert embedded.ingest("a.csv", corrected, C, replace=True).removed_papers == 1
    assert (titles(embedded), embedded.names("Keyword")) == (["Arc", "Coil"], ["Coil thing", "grid"])
    assert embedded.id_of("Arc") == arc


def test_a_name_of_several_files_or_papers_is_refused(embedded, litkg):
    embedded.ingest("2020/a.csv", A | {"date": "2020"})
    embedded.ingest("2021/a.csv", A | {"date": "2021"})
    embedded.ingest("b.csv", B)
    with pytest.raises(InputError, match="names 2 stored files"):
        api.remove("a.csv", settings=embedded.settings)
    with pytest.raises(InputError, match="2 papers have the title"):
        embedded.remove(papers="arc")
    with pytest.raises(InputError, match="not a file that the graph holds"):
        embedded.remove("b.csv", "c.csv")
    assert len(titles(embedded)) == 3

    embedded.remove("2020")
    listed = json.loads(litkg("remove", "--list", "--json").stdout)["files"]
    assert litkg("remove", *(file["id"] for file in listed)).stdout.startswith("Removed 2 files and 2 papers.")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8(embedded):
    name = os.fsdecode("电网.csv".encode("gbk"))
    summary = embedded.ingest(name, A, paper("", keywords="lost"))
    assert json.loads(summary.model_dump_json())["new_papers"] == 1
    assert list(embedded.remove(name).papers.values()) == ["Arc"]


def test_long_records_make_smaller_transactions():
    entries = [entry_of(Record(1, {"CR": "x" * length}, "Arc")) for length in (10, 10, 10, 10_000, 10, 10)]
    assert [len(batch) for batch in batching.batches(entries, 3, batching.record_weight)] == [3, 1, 2]


def test_embedded_transactions_grow_with_the_graph_up_to_a_bound(embedded, monkeypatch, caplog):
    monkeypatch.setitem(batching.SIZES, "embedded", 1)
    monkeypatch.setattr(batching, "GROWING_FROM", 1)
    with caplog.at_level("INFO", "litkg"):
        embedded.ingest("a.csv", *(A | {"title": f"Arc {number}"} for number in range(21)))
    stored = [record.args[0] for record in caplog.records if record.msg.startswith("Stored")]
    assert stored == ["1", "2", "4", "8", "14", "20", "21"]
    assert len(titles(embedded)) == 21


def test_a_removed_paper_stays_out_until_it_is_restored(embedded):
    papers = [A | {"doi": "10.1000/a"}, B, C]
    embedded.ingest("a.csv", *papers)
    before = embedded.shape()
    assert len(embedded.remove(papers=["https://doi.org/10.1000/A", embedded.id_of("Bus")]).papers) == 2
    assert embedded.names("Keyword") == ["Coil thing", "grid"]
    embedded.run("MATCH (p:Paper) DETACH DELETE p")

    assert "Left out 3 removed papers" in embedded.ingest("b.csv", A, B, C | {"date": "2020"}).text()
    assert titles(embedded) == []
    embedded.remove("b.csv")
    assert embedded.ingest("a.csv", *papers, restore=True).new_papers == 3
    assert embedded.shape() == before


KILLED_RUN = """
import os, signal, sys
from litkg.cli.app import main
from litkg.ingest.sync import batching
from litkg.ingest.sync import changes

batching.SIZES.update(neo4j=1, embedded=1)
write, calls = changes.Changes.write, []
def write_and_die(self, tx):
    write(self, tx)
    if calls.append(1) or len(calls) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
changes.Changes.write = write_and_die
main()
"""


@pytest.fixture
def killed(cli_env):
    """Run a command, a record to a transaction, and kill it inside the second."""

    def run(*args):
        command = [sys.executable, "-c", KILLED_RUN, *map(str, args)]
        done = subprocess.run(command, env=cli_env | {"LITKG_LEASE_SECONDS": "1"}, capture_output=True, text=True)
        assert done.returncode == -signal.SIGKILL, done.stderr

    return run


def test_the_next_run_finishes_a_killed_one(library, killed, tmp_path, monkeypatch):
    monkeypatch.setitem(batching.SIZES, "neo4j", 1)
    monkeypatch.setitem(batching.SIZES, "embedded", 1)
    calm = Library(type(library.settings)(home=tmp_path / "calm", neo4j_uri=None), library.folder)
    first, second = library.file("a.csv", [A, B]), library.file("b.csv", [C])
    api.ingest([first, second], settings=calm.settings)

    killed("ingest", first, second)
    assert titles(library) == ["Arc"]
    api.ingest(settings=library.settings)
    assert library.everything() == calm.everything()

    calm.set_rules("thesaurus", "grid,network")
    killed("ingest", "--thesaurus", calm.settings.thesaurus)
    api.ingest(settings=library.settings)
    assert library.everything() == calm.everything()

    calm.remove("a.csv")
    killed("remove", first)
    api.ingest(settings=library.settings)
    assert library.everything() == calm.everything()

    # Half of a file that has gone since is taken out again.
    killed("ingest", first)
    first.unlink()
    assert "Undid" in api.ingest(settings=library.settings).text()
    assert library.everything() == calm.everything()
