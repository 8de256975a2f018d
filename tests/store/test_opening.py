"""Which graph a home opens, and what it says when it cannot."""

import socket
import subprocess
import sys

import pytest

from litkg.errors import InputError, StoreError, StoreUnavailable
from litkg.settings import Settings
from litkg.store import NoGraph, open_store


def start(settings):
    with open_store(settings, write=True, create=True) as store:
        return store.graph_id


def refusal(settings, kind=StoreError):
    with pytest.raises(kind) as caught:
        start(settings)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("write", [False, True])
def test_nothing_is_created_unasked(settings, write):
    with pytest.raises(NoGraph, match="no graph yet"), open_store(settings, write=write):
        pass
    assert not settings.home.exists()


def test_a_graph_keeps_its_id(settings):
    assert start(settings) == start(settings) != ""


def test_a_newer_format_is_refused(settings):
    with open_store(settings, write=True, create=True) as store:
        assert store.state("graph")["format"] == 3
        store.write(lambda tx: tx.set_state("graph", {"id": store.graph_id, "format": 4}))
    assert "format 4" in refusal(settings)


def test_a_shell_without_the_uri_cannot_start_a_second_graph(neo4j_settings, embedded_settings):
    start(neo4j_settings)
    assert neo4j_settings.neo4j_uri in refusal(embedded_settings)
    assert not list(embedded_settings.home.glob("graph.l*"))


def test_a_home_refuses_another_server_graph(neo4j_settings, neo4j_server, tmp_path):
    start(neo4j_settings)
    neo4j_server.clear()
    assert "belongs to a graph" in refusal(neo4j_settings)
    assert neo4j_server.cypher("MATCH (n) RETURN n") == []
    start(neo4j_settings.model_copy(update={"home": tmp_path / "other"}))
    assert "belongs to a graph" in refusal(neo4j_settings)


def test_a_moved_home_still_opens(embedded_settings, tmp_path):
    graph_id = start(embedded_settings)
    assert start(Settings(home=embedded_settings.home.rename(tmp_path / "新 家"))) == graph_id


def test_a_damaged_file_is_one_line(embedded_settings):
    start(embedded_settings)
    (embedded_settings.home / "graph.lbug").write_bytes(b"not a database" * 1000)
    assert "graph.lbug" in refusal(embedded_settings)


def test_a_home_that_is_a_file_is_one_line(embedded_settings):
    embedded_settings.home.write_text("")
    assert "cannot open" in refusal(embedded_settings)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_never_replaced_by_the_embedded_store(tmp_path, scheme):
    with socket.socket() as reserved:  # bound, but not listening
        reserved.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"{uri} did not answer" in refusal(Settings(home=tmp_path / "home", neo4j_uri=uri), StoreUnavailable)
        assert "must look like" in refusal(Settings(home=tmp_path, neo4j_uri=uri.replace(scheme, "http")), InputError)
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("password", ["not-the-password", None])
def test_a_wrong_password_is_named_but_not_repeated(neo4j_server, tmp_path, password):
    message = refusal(Settings(home=tmp_path, neo4j_uri=neo4j_server.uri, neo4j_password=password))
    assert "check NEO4J_USERNAME and NEO4J_PASSWORD" in message
    assert "not-the-password" not in message


def test_an_unknown_database_is_named(neo4j_settings):
    assert "nowhere" in refusal(neo4j_settings.model_copy(update={"neo4j_database": "nowhere"}))


def test_a_routing_uri_works(neo4j_settings):
    routed = neo4j_settings.model_copy(update={"neo4j_uri": neo4j_settings.neo4j_uri.replace("bolt", "neo4j")})
    assert start(routed) == start(neo4j_settings)


def test_counting_loads_no_table_library(embedded_settings):
    start(embedded_settings)
    script = (
        "import sys; from litkg.settings import Settings; from litkg.store import open_store\n"
        "with open_store(Settings(home=sys.argv[1])) as store: store.counts()\n"
        "print(sorted({'pandas', 'neo4j'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, embedded_settings.home], text=True) == "[]\n"
