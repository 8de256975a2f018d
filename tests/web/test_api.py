"""The HTTP API, Annif's, and what the server refuses."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import httpx
import pandas as pd
import pytest
import schemathesis
from annif_client import AnnifClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.settings import Settings, as_variables
from litkg.web.guard import BODY_BYTES
from tests.model.papers import example_rows

TITLE, ABSTRACT = "含分布式电源的配电网故障定位方法", "提出一种基于深度学习的方法。"
PAGES = ["/", "/review", "/add", "/runs", "/static/site.css", "/openapi.json", "/api/status", "/v1/projects"]


def test_the_api_answers_as_the_library_does(site):
    own = {"settings": site.settings}
    assert (
        site.get("/api/search?q=配电网&limit=7&years=2019-").json()
        == api.search("配电网", limit=7, years="2019-", **own).rows
    )
    asked = {"keyword": "配电网", "limit": "3"}
    assert site.get("/api/queries/topic-authors", params=asked).json() == api.query("topic-authors", asked, **own).rows
    assert site.get("/api/status").json()["counts"] == api.status(**own).counts
    [found] = site.post("/api/suggest", json={"papers": [{"title": TITLE, "keywords": ["配电网"]}], "top": 3}).json()[
        "suggestions"
    ]
    assert found == api.suggest(TITLE, keywords=["配电网"], top=3, **own).model_dump()["suggestions"] != []


def test_annifs_client_works_unchanged(site):
    annif = AnnifClient(api_base=site.url.replace("//", f"//anyone:{site.token}@") + "/v1/")
    assert annif.api_info["title"] and annif.projects == [annif.get_project("litkg")]
    assert (annif.projects[0]["language"], annif.projects[0]["is_trained"]) == ("zh", True)
    expected = api.suggest(TITLE, ABSTRACT, top=4, min_probability=0.05, settings=site.settings).suggestions
    found = annif.suggest("litkg", f"{TITLE}\n{ABSTRACT}", limit=4, threshold=0.05)
    assert [(each["label"], each["score"]) for each in found] == [(s.keyword, s.probability) for s in expected] != []
    documents = [{"text": ABSTRACT, "metadata": {"title": TITLE}, "document_id": "one"}, {"text": " "}]
    batch = annif.suggest_batch("litkg", documents, limit=4, threshold=0.05)
    assert batch == [{"document_id": "one", "results": found}, {"document_id": None, "results": []}]
    with pytest.raises(ValueError, match="not found"):
        annif.suggest("yso", TITLE)
    assert site.post("/v1/projects/litkg/suggest-batch", json={"documents": [{"text": "a"}] * 33}).status_code == 400


def test_requests_that_are_answered_together_each_get_their_own_answer(site):
    def ask(number):
        form = {"text": example_rows()[number]["title"], "limit": 1 + number % 3}
        return [each["label"] for each in site.post("/v1/projects/litkg/suggest", data=form).json()["results"]]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(16))) == list(map(ask, range(16)))


def test_schemathesis_finds_no_server_error(site):
    schema = schemathesis.openapi.from_dict(site.get("/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == 13
    for operation in operations:
        fixed = {"project_id": "litkg"} if "{project_id}" in operation.path else None
        modes = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @settings(
            max_examples=15, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
        )
        @given(st.one_of(*modes))
        def holds(fixed, case):
            case.path_parameters = fixed or case.path_parameters
            headers = {"Authorization": f"Bearer {site.token}"}
            case.call_and_validate(base_url=site.url, headers=headers, checks=[not_a_server_error])

        holds(fixed)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["/", "/review", "/export", "/keywords/x", "/api/queries/keyword-papers"]), st.data())
def test_no_address_makes_a_page_fail(site, path, data):
    names = st.sampled_from(["q", "years", "institution", "class", "page", "kind", "show", "name", "paper", "least"])
    names |= st.sampled_from(["upto", "after", "keyword", "limit"])
    values = st.text(max_size=8) | st.sampled_from(
        ["配电网", "partners", "decided", "9999999", "nan", "-1", "(", "2020-"]
    )
    assert site.get(path, params=data.draw(st.dictionaries(names, values, max_size=3))).status_code < 500


def test_every_request_needs_the_token(site):
    with httpx.Client(base_url=site.url, trust_env=False) as stranger:
        for path in PAGES:
            assert stranger.get(path).status_code == 401
            assert stranger.get(f"{path}?token=wrong", auth=("litkg", "错")).status_code == 401
            assert stranger.get(path, auth=("anyone", site.token)).status_code == 200
        cookie = stranger.get(f"/?token={site.token}", headers={"x-forwarded-proto": "https"}).headers["set-cookie"]
        assert all(part in cookie for part in ("HttpOnly", "SameSite=lax", "Secure"))
    assert (site.settings.home / "token").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"host": "elsewhere.example"}, 400),
        ("GET", {"host": "localhost:9"}, 200),
        ("POST", {"origin": "http://elsewhere.example"}, 403),
        ("POST", {"origin": "http://127.0.0.1:9"}, 403),
        ("POST", {"origin": "null"}, 403),
        ("POST", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
        ("GET", {"sec-fetch-site": "same-site", "sec-fetch-dest": "script"}, 403),
        ("GET", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
    ],
)
def test_other_hosts_and_sites_are_refused(site, method, headers, status):
    assert site.request(method, "/api/decisions", headers=headers).status_code == status


def test_there_is_no_cypher_and_bodies_have_a_limit(site):
    assert "no query is called" in site.get("/api/queries/MATCH (n) RETURN n").json()["detail"]
    assert site.get("/api/queries/keyword-papers?keyword=配电网&limit=10001").status_code == 400
    for body in (b" " * (BODY_BYTES + 1), iter([b" " * (1 << 20)] * 5)):
        assert site.post("/api/suggest", content=body, headers={"content-type": "application/json"}).status_code == 413


def test_uploads_stay_in_the_inbox_and_a_bad_one_is_named(site):
    names = ["../../up.csv", "C:\\x\\up.csv", ".hidden", "report.pdf"]
    waiting = site.post("/add/preview", files=[("files", (name, b"title\nA paper\n")) for name in names]).headers[
        "location"
    ]
    saved = sorted(path.name for path in site.settings.inbox.rglob("*") if path.is_file())
    assert saved == ["2-up.csv", "hidden", "report.pdf.txt", "up.csv"]
    assert api.ingest_inbox(settings=site.settings).new_files == []
    assert site.post(waiting, data={"discard": "true"}).status_code == 303
    refused = site.post("/add/preview", files={"files": ("bad.csv", b"a,b\n1,2\n")}, follow_redirects=True)
    assert refused.status_code == 400 and ">bad.csv" in refused.text
    assert not any(path.is_file() for path in site.settings.inbox.rglob("*"))
    assert site.get("/runs/..%2F..%2Fx/report").status_code == 404


def test_a_file_of_manuscripts_gets_keywords_and_is_not_ingested(site, tmp_path):
    (tmp_path / "drafts.csv").write_text(f"标题,摘要\n{TITLE},{ABSTRACT}\n,无题\n", encoding="utf-8")
    command = ["suggest", str(tmp_path / "drafts.csv"), "--out", str(tmp_path / "keywords.csv"), "--top", "3"]
    assert "Left out row 3" in CliRunner().invoke(app, command, env={"LITKG_HOME": str(site.settings.home)}).stdout
    expected = api.suggest(TITLE, ABSTRACT, top=3, settings=site.settings).suggestions
    assert pd.read_csv(tmp_path / "keywords.csv")["keyword"].tolist() == [each.keyword for each in expected]


def test_settings_reach_another_process_whole_and_dumps_hold_no_token(monkeypatch, tmp_path):
    existing = {
        "paper": {"label": "论文", "key": "k", "title": "t"},
        "keyword": {"property": "k"},
        "class": {"property": "c"},
    }
    ours = Settings(
        home=tmp_path, neo4j_uri="bolt://h", neo4j_password="p", existing=existing, serve={"token": "s3cret"}
    )
    for name, value in as_variables(ours).items():
        monkeypatch.setenv(name, value)
    assert dict(Settings()) == dict(ours) and "s3cret" not in ours.model_dump_json() + repr(ours)


def test_both_languages_fill_in_the_same_fields():
    for key, texts in tomllib.loads((files("litkg.web") / "words.toml").read_text(encoding="utf-8")).items():
        assert sorted(re.findall("{.*?}", texts["en"])) == sorted(re.findall("{.*?}", texts["zh"])), key
