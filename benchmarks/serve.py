"""`litkg serve`: suggestions beside `annif run`, the time of each page, and memory under load.

    python -m benchmarks.serve DATA_FOLDER [--annif PYTHON] [--part suggest|pages]... [--minutes 20] [--folder FOLDER]

Suggestions are timed on zh_mixed and pages on en_social, one server at a time. FOLDER keeps the trained models.
"""

import argparse
import http.client
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from html import unescape
from pathlib import Path
from urllib.parse import quote, urlencode

import numpy as np
import psutil

from benchmarks.corpora import ABSTRACT, TITLE, read_papers
from benchmarks.enrich import run_annif, write_for_annif
from benchmarks.process import litkg
from litkg.model.kinds import KINDS
from tests.neo4j_server import free_port

TOKEN, PAPERS, CLIENTS = "benchmark", 400, 8


class Client:
    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)

    def ask(self, path, form=None, body=None):
        """The answer, and its milliseconds."""
        kind = "application/x-www-form-urlencoded" if form else "application/json"
        data = urlencode(form) if form else body and json.dumps(body)
        started = time.perf_counter()
        headers = {"authorization": f"Bearer {TOKEN}", "content-type": kind}
        self._connection.request("POST" if data else "GET", path, data and data.encode(), headers)
        answer = self._connection.getresponse()
        text = answer.read().decode()
        if answer.status != 200:
            raise RuntimeError(f"{path}: {answer.status} {text[:200]}")
        return text, 1000 * (time.perf_counter() - started)


@contextmanager
def serving(command, folder, **variables):
    """The port, and the process."""
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NEO4J_", "LITKG_"))}
    command = [*command, "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=environment | variables, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Client(port).ask("/v1/projects")
                    break
                time.sleep(0.5)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def litkg_server(data, corpus, scratch):
    folder = scratch / corpus
    if not folder.exists():
        folder.mkdir()
        litkg(folder, "enrich", (data / "corpora" / f"{corpus}.csv.xz").absolute())
    return serving([sys.executable, "-m", "litkg", "serve"], folder, LITKG_SERVE__TOKEN=TOKEN)


def suggesting(port, project, texts):
    """p50 and p95 of one client, and the papers a second of several."""

    def ask_all(some):
        client = Client(port)
        answers = [client.ask(f"/v1/projects/{project}/suggest", {"text": text}) for text in some]
        if sum(bool(json.loads(text)["results"]) for text, _ in answers) < 0.9 * len(some):
            raise RuntimeError(f"{project} suggests nothing")
        return [spent for _, spent in answers]

    ask_all(texts[:20])
    times, started = ask_all(texts), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(ask_all, [(2 * texts)[n::CLIENTS] for n in range(CLIENTS)]))
    return *np.percentile(times, [50, 95]), 2 * len(texts) / (time.perf_counter() - started)


def suggestions(data, annif, scratch):
    papers = read_papers(data / "corpora" / "zh_mixed.csv.xz")
    asked = papers.sample(PAPERS, random_state=0)
    with litkg_server(data, "zh_mixed", scratch) as (port, _):
        rows = {"litkg": suggesting(port, "litkg", list(asked.iloc[:, TITLE] + "\n" + asked.iloc[:, ABSTRACT]))}
    if annif:
        folder = scratch / "annif"
        folder.mkdir(exist_ok=True)
        write_for_annif(papers, folder, asked.index)
        if not (folder / "data").exists():
            run_annif(annif, folder)
        texts = [line.partition("\t")[0] for line in (folder / "all.tsv").read_text(encoding="utf-8").splitlines()]
        command = [annif.absolute().with_name("annif"), "run", "-v", "WARNING"]
        with serving(command, folder, NLTK_DATA="nltk") as (port, _):
            rows["Annif"] = suggesting(port, "both", texts)
    print(f"| Server | p50, ms | p95, ms | Papers a second, {CLIENTS} clients |\n" + "| --- " * 4 + "|")
    for name, (median, slow, rate) in rows.items():
        print(f"| {name} | {median:.1f} | {slow:.1f} | {rate:.0f} |", flush=True)


def addresses(client):
    """For each page, the addresses of the largest hubs and of some that links lead to."""

    def linked(page, start):
        return [unescape(path) for path in re.findall(f'href="({start}[^"]+)"', client.ask(page)[0])]

    hubs = {name: linked("/", f"/{name}/") for name in ("keywords", "institutions")}
    papers = [paper for hub in hubs["keywords"] for paper in linked(hub, "/papers/")[:4]]
    found = {name: own + [p for paper in papers for p in linked(paper, f"/{name}/")[:1]] for name, own in hubs.items()}
    names = [unescape(re.search("<h1>(.*?)</h1>", client.ask(page)[0])[1]) for page in found["keywords"]]
    places = [page.rpartition("/")[2] for page in found["institutions"]]
    return {
        "start": ["/"] * 20,
        "search": [f"/?q={quote(name)}" for name in names],
        "search with filters": [
            f"/?q={quote(n)}&years=2000-&institution={p}" for n, p in zip(names, places, strict=False)
        ],
        "paper": papers,
        "keyword": found["keywords"],
        "institution": found["institutions"],
        "review": [f"/review?kind={kind.name}&upto={upto / 10}" for kind in KINDS for upto in range(1, 11)],
        "add files": ["/add"] * 20,
        "runs": ["/runs"] * 20,
    }


def pages(data, minutes, scratch):
    with litkg_server(data, "en_social", scratch) as (port, process):
        client, times = Client(port), defaultdict(list)
        paths = addresses(client)
        for name, own in paths.items():
            times[name] += [client.ask(path)[1] for path in own]
        print("\n| Page | Requests | p50, ms | p95, ms |\n" + "| --- " * 4 + "|")
        for name, own in times.items():
            print(f"| {name} | {len(own)} | {np.percentile(own, 50):.0f} | {np.percentile(own, 95):.0f} |", flush=True)
        if minutes:
            under_load(port, process, [path for own in paths.values() for path in own], minutes)


def under_load(port, process, paths, minutes):
    """Three clients read pages and ask for suggestions. Every half minute a decision makes the server load anew."""
    end, megabytes = time.monotonic() + 60 * minutes, []

    def browse(seed):
        client, draw, count = Client(port), random.Random(seed), 0
        while time.monotonic() < end:
            text, _ = client.ask(draw.choice(paths))
            client.ask("/v1/projects/litkg/suggest", {"text": re.sub("<.*?>", " ", text)[-1500:]})
            count += 2
        return count

    with ThreadPoolExecutor(3) as pool:
        counts = pool.map(browse, range(3))
        while time.monotonic() < end - 30:
            client = Client(port)
            start, other = re.search('data-start="(.*?)" data-end="(.*?)"', client.ask("/review")[0]).groups()
            decision = {"kind": "keywords", "start": start, "end": other, "decision": "accept"}
            client.ask("/api/decisions", body={"reviewer": "benchmark", "decisions": [decision]})
            for _ in range(30):
                time.sleep(1)
                megabytes.append(process.memory_info().rss / 2**20)
        requests = sum(counts)
    fifths = ", ".join(f"{np.median(part):,.0f}" for part in np.array_split(megabytes, 5))
    print(f"\n{requests:,} requests in {minutes} minutes. Median MB in each fifth of that: {fifths}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--annif", type=Path, help="without it, litkg runs alone")
    parser.add_argument("--part", action="append", choices=["suggest", "pages"])
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        if "suggest" in (options.part or ["suggest"]):
            suggestions(options.data, options.annif, folder)
        if "pages" in (options.part or ["pages"]):
            pages(options.data, options.minutes, folder)


if __name__ == "__main__":
    main()
