"""`litkg query` as a user types it."""

import json

import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.errors import InputError, LitkgError
from litkg.queries.catalogue import NAMES
from tests.queries.graph import KEYWORDS


@pytest.fixture
def litkg(loaded, monkeypatch):
    monkeypatch.setenv("LITKG_HOME", str(loaded.home))
    if loaded.neo4j_uri:
        monkeypatch.setenv("NEO4J_URI", loaded.neo4j_uri)
        monkeypatch.setenv("NEO4J_PASSWORD", loaded.neo4j_password.get_secret_value())
    return lambda *arguments: CliRunner().invoke(app, ["query", *map(str, arguments)])


def test_json_is_a_list_of_rows_with_the_same_values_on_both_stores(litkg):
    cypher = (
        "MATCH path = (a:Institution {id: $id})-[e:PART_OF]->(b:Institution) "
        "RETURN a, e, path, [1, 2] AS numbers, date('2020-01-02') AS day, $year + 1 AS next, NULL AS nothing"
    )
    part = {"_label": "Institution", "id": "lki_4", "name": "Harvard Law"}
    whole = {"_label": "Institution", "id": "lki_3", "name": "Harvard Univ"}
    edge = {"_label": "PART_OF"}
    result = litkg(cypher, "--param", "id=lki_4", "--param", "year=2020", "--json")
    others = {"numbers": [1, 2], "day": "2020-01-02", "next": 2021, "nothing": None}
    assert json.loads(result.stdout) == [{"a": part, "e": edge, "path": [part, edge, whole], **others}]


def test_a_table_lines_up_chinese_and_carries_no_control_character(litkg):
    result = litkg("UNWIND $names AS name RETURN name, size(name) AS n", "--param", r'names=["配电网", "a\u001b[2J"]')
    assert result.stdout.splitlines() == ["name    n", "------  -", "配电网  3", "a [2J   5"]
    assert result.stderr.startswith("2 rows. Store: ")


def test_a_file_gets_every_row_and_no_formula(litkg, tmp_path):
    path = tmp_path / "rows.csv"
    assert len(json.loads(litkg("class-papers", "--param", "class=TM", "--json").stdout)) == 20
    assert litkg("class-papers", "--param", "class=TM", "--out", path).stdout == ""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) > 30
    assert lines[1].startswith('"lkp_02","Neural networks for the smart grid",2020,')
    litkg("MATCH (k:Keyword) WHERE k.name STARTS WITH '=' RETURN k.name AS name, [1] AS list", "--out", path)
    assert path.read_text(encoding="utf-8-sig").splitlines() == ['"name","list"', '"\'=1+1","[1]"']


def test_no_rows_still_has_columns(litkg):
    assert litkg("MATCH (p:Paper {id: 'none'}) RETURN p.title AS title").stdout.split() == ["title", "-----"]


def test_the_list_names_every_query():
    listed = CliRunner().invoke(app, ["query", "--list"]).stdout
    assert [line.split()[0] for line in listed.splitlines()[2:-2]] == list(NAMES)


def test_printed_cypher_runs_as_it_is(litkg, loaded):
    for name, params in (("keyword-papers", {"keyword": "配電網"}), ("search", {"text": "neural"})):
        (pair,) = (f"{key}={value}" for key, value in params.items())
        setting, cypher = litkg(name, "--param", pair, "--cypher").stdout.split("\n", 1)
        (row,) = api.query(
            f"RETURN {setting.removeprefix(':param ')[:-1].replace('limit', '`limit`')} AS p", settings=loaded
        ).rows
        assert api.query(cypher, row["p"], settings=loaded).rows == api.query(name, params, settings=loaded).rows != []


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Keyword {id: 'new'})",
        "MATCH (k:Keyword) SET k.name = 'x'",
        "match (k:Keyword) detach delete k",
        "COPY (MATCH (k:Keyword) RETURN k.name) TO '{out}.csv'",
        "/* read */ // only\n profile copy(MATCH (k:Keyword) RETURN k.name) TO '{out}.csv'",
        "EXPORT DATABASE '{out}'",
        "ATTACH '{out}' AS other (dbtype lbug)",
        "CALL threads=1",
        "DROP TABLE WROTE",
        "CHECKPOINT",
        "CYPHER 25 WITH 'neo4j-transaction-0' AS id TERMINATE TRANSACTIONS id YIELD message RETURN message",
        "\\u0054ERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "CALL dbms.killConnections(['bolt-0'])",
        "SHOW TRANSACTIONS YIELD transactionId AS id TERMINATE TRANSACTIONS id YIELD message RETURN message",
    ],
)
def test_without_write_nothing_is_written(loaded, tmp_path, cypher):
    with pytest.raises(InputError, match="add --write"):
        api.query(cypher.replace("{out}", (tmp_path / "out").as_posix()), settings=loaded)
    names = api.query("MATCH (k:Keyword) RETURN k.name AS name", settings=loaded).rows
    assert sorted(row["name"] for row in names) == sorted([*KEYWORDS, "stranger"])
    assert list(tmp_path.iterdir()) == []


def test_a_second_statement_does_not_run(loaded, tmp_path):
    with pytest.raises(LitkgError):
        api.query(f"RETURN 1; COPY (RETURN 1) TO '{(tmp_path / 'out.csv').as_posix()}'", settings=loaded)
    assert list(tmp_path.iterdir()) == []


def test_words_of_writing_may_stand_in_text(loaded):
    assert api.query("// CREATE\nRETURN 'COPY; DROP' AS `set`;", settings=loaded).rows == [{"set": "COPY; DROP"}]


def test_write_changes_the_graph(litkg):
    change = "MATCH (a:Author {id: 'a'}) SET a.name = $name"
    try:
        assert litkg(change, "--param", "name=改", "--write").exit_code == 0
        assert json.loads(litkg("MATCH (a:Author {id: 'a'}) RETURN a.name AS n", "--json").stdout) == [{"n": "改"}]
    finally:
        litkg(change, "--param", "name=stranger", "--write")


@pytest.mark.parametrize(
    "arguments",
    [[], [""], ["MATCH (p RETURN p"], ["RETURN 1 AS a, 2 AS a"], ["RETURN $x"], ["search", "--param", "text"]],
)
def test_a_mistake_is_one_line(litkg, arguments):
    result = litkg(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("error: ")
    assert result.stderr.count("\n") == 1
