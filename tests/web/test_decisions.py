"""Decisions over HTTP reach the graph: on both stores, beside a writer, and through a kill."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from litkg import api
from litkg.model.kinds import KINDS
from litkg.settings import as_variables
from litkg.store import open_store
from litkg.store.lease import Lease
from tests.runs.library import Library, id_of
from tests.runs.test_kinds import CLASSES, PAIRS, with_institutions
from tests.web.serving import Site, eventually, served

KEYWORDS = [("Wind", "grid", 0.5), ("Bare", "new phrase", 0.4)]


def is_applied(site):
    return all(entry["applied"] for entry in site.get("/api/decisions").json())


def test_every_kind_is_decided_while_a_night_holds_the_lease_and_applied_after_it(settings):
    library = with_institutions(Library(settings))
    library.publish(
        *KEYWORDS, classes=CLASSES, aliases=[("丙大学", "乙大学", 0.9)], **PAIRS, **library.institution_links
    )
    with served(settings) as site:
        with open_store(settings, write=True):
            for kind in KINDS:
                page = site.get(f"/review?kind={kind.name}").text
                link = re.search('data-start="(.*?)" data-end="(.*?)"', page).groups()
                assert site.decide("Ann", kind.name, *link, "accept").status_code == 200
                assert "Accepted by Ann" in site.get(f"/review?kind={kind.name}&show=decided").text
            assert api.status(settings=settings).accepted == 0
        eventually(lambda: is_applied(site))
        assert [entry["problem"] for entry in site.get("/api/decisions").json()] == [None] * len(KINDS)
        assert api.status(settings=settings).accepted == len(KINDS)
        assert ("Wind", "grid", "accepted") in library.edges("HAS_KEYWORD", "source")
        accepted = "MATCH (i:Institution)-[:PUBLISHED {source: 'accepted'}]->(p:Paper) RETURN i.name AS i, p.id AS p"
        assert api.query(accepted, settings=settings).rows == [{"i": "甲大学", "p": library.ids["Bare"]}]
        assert "solar power" not in library.keywords()

        assert site.decide("Bo", "synonyms", id_of("solar power"), id_of("wind power"), "undo", "accept").is_success
        eventually(lambda: "Solar farms" in site.get("/review?kind=synonyms").text)

        link = ("keywords", library.ids["Bare"], id_of("new phrase"))
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(lambda n: site.decide(f"P{n}", *link, ("accept", "reject")[n % 2]), range(4))
            assert sorted(answer.status_code for answer in answers) == [200, 200, 409, 409]


def test_a_sheet_and_the_server_see_each_others_decisions(embedded_settings):
    library = Library(embedded_settings)
    library.publish(*KEYWORDS)
    wind, bare = (("keywords", library.ids[paper], id_of(name)) for paper, name, _ in KEYWORDS)
    with served(embedded_settings) as site, open_store(embedded_settings, write=True):
        assert site.decide("Ann", *bare, "accept").is_success
        [reversal] = library.review(("Wind", "grid", "reject"), ("Bare", "new phrase", "reject")).reversed
        assert (reversal.row, reversal.was) == (3, "accepted")
        [refused] = site.decide("Ann", *wind, "accept").json()
        assert (refused["stored"], refused["entry"]["reviewer"]) == (False, "sheet.csv")
        assert site.decide("Ann", "keywords", library.ids["Solar"], id_of("储能"), "accept").status_code == 400


def test_a_night_waits_while_decisions_are_applied(settings):
    with open_store(settings, write=True, create=True):
        pass
    with open_store(settings) as store:
        brief = Lease(store.backend, store.home, 60, brief=True).__enter__()
        threading.Timer(1, brief.__exit__).start()
        with Lease(store.backend, store.home, 60):
            assert store.writer().startswith("process")


def test_a_decision_survives_a_kill_and_a_busy_server_shares_the_embedded_file(embedded_settings):
    library = Library(embedded_settings)
    library.publish(*KEYWORDS)
    command = [sys.executable, "-m", "litkg", "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | as_variables(embedded_settings), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            port, token = re.fullmatch(
                r"Serving at http://127.0.0.1:(\d+)/\?token=(.+)\n", server.stdout.readline()
            ).groups()
            site, done = Site(port, embedded_settings), threading.Event()

            def keep_busy():
                while not done.is_set():
                    site.get("/api/status")

            assert token == site.token and site.get("/api/status").json()["healthy"]
            with ThreadPoolExecutor(1) as pool:
                busy = pool.submit(keep_busy)
                with open_store(embedded_settings, write=True):
                    done.set()
                    busy.result()
                    assert site.decide("Ann", "keywords", library.ids["Wind"], id_of("grid"), "accept").is_success
                    server.kill()
        finally:
            server.kill()
    assert api.status(settings=embedded_settings).accepted == 0
    [entry] = api.apply_decisions(settings=embedded_settings)
    assert entry.reviewer == "Ann" and ("Wind", "grid", "accepted") in library.edges("HAS_KEYWORD", "source")
