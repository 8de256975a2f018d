"""What is said when the embedded store's files are lost, cut short or have no room."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from litkg import api
from litkg.errors import StoreError
from litkg.example import PAPERS
from litkg.store.embedded import embedded_backend


def litkg(settings, *arguments, **options):
    environment = os.environ | {"LITKG_HOME": str(settings.home)}
    return subprocess.run(
        [sys.executable, "-m", "litkg", *arguments], env=environment, capture_output=True, text=True, **options
    )


@pytest.fixture
def graph(embedded_settings, tmp_path):
    (tmp_path / "one.csv").write_text("title\nOne\n")
    api.ingest(tmp_path / "one.csv", settings=embedded_settings)
    return embedded_settings.home / "graph.lbug"


def count(settings):
    return api.query("MATCH (p:Paper) RETURN count(p) AS n", settings=settings).rows[0]["n"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [(os.unlink, "is missing or empty"), (lambda path: os.truncate(path, 9000), "is damaged or cut short")],
)
def test_a_lost_or_cut_file_points_to_a_backup(graph, embedded_settings, damage, message):
    damage(graph)
    with pytest.raises(StoreError, match=f"graph.lbug {message}.*litkg restore"):
        count(embedded_settings)


def test_a_lost_log_is_noticed(graph, embedded_settings, tmp_path):
    (tmp_path / "two.csv").write_text("title\nTwo\n")
    killed = "import os, sys, litkg; litkg.Library(home=sys.argv[1]).ingest(sys.argv[2]); os._exit(0)"
    subprocess.run([sys.executable, "-c", killed, embedded_settings.home, tmp_path / "two.csv"], check=True)
    graph.with_name("graph.lbug.wal").unlink()
    with pytest.raises(StoreError, match=r"lacks its last changes.*graph.lbug.wal"):
        count(embedded_settings)
    (embedded_settings.home / "graph.changes").unlink()
    assert count(embedded_settings) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_the_store_opens_within_a_limit_on_address_space(graph, embedded_settings):
    done = litkg(embedded_settings, "status", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2))
    assert done.returncode == 0 and "1 Paper" in done.stdout, done.stderr


def test_a_disk_that_would_fill_during_a_write_gives_one_line(graph, embedded_settings, tmp_path):
    small, rows = tmp_path / "small", PAPERS.read_text(encoding="utf-8").splitlines()
    small.mkdir()
    size = graph.stat().st_size + (8 << 20)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", small], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        settings = embedded_settings.model_copy(update={"home": shutil.copytree(graph.parent, small / "home")})
        (tmp_path / "many.csv").write_text(
            "\n".join([rows[0], *(f"{n}{row}" for n in range(10) for row in rows[1:])]), "utf-8"
        )
        done = litkg(settings, "ingest", tmp_path / "many.csv")
        assert done.returncode == 1 and "its disk is full" in done.stderr.splitlines()[-1]
        assert count(settings) == 1
    finally:
        embedded_backend(small / "home" / "graph.lbug").close()
        subprocess.run(["umount", small], check=True)
