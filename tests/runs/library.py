"""A small ingested graph, and runs written by hand for it."""

import csv

import pandas as pd

from litkg import api
from litkg.export.corpus import paper_digests
from litkg.model.kinds import KEYWORDS, KINDS, kind_named
from litkg.model.metrics.figures import Figures
from litkg.runs.folder import draft_run
from litkg.store import open_store
from litkg.store.facts import read_facts
from litkg.text.spelling import keyword_id, keyword_key

PAPERS = {
    "Wind": ("Forecasting wind power", "wind power;forecasting", "TM614"),
    "Solar": ("Solar farms on the grid", "solar power;grid", "TM615"),
    "Storage": ("储能电站的调度方法", "储能;grid", "TM73"),
    "Bare": ("A paper without keywords", "", ""),
}
KNOWN = {"wind power", "forecasting", "solar power", "grid", "储能"}


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def id_of(keyword):
    return keyword_id(keyword_key(keyword))


class Library:
    """Papers go by the short names of PAPERS, and keywords by their own."""

    def __init__(self, settings):
        self.settings = settings
        self.folder = settings.home.parent
        self.ingest("papers.csv", PAPERS.values())
        with open_store(settings) as store:
            by_title = {node["title"]: node["id"] for node in store.nodes("Paper")}
            self.concepts = {node["code"]: node["id"] for node in store.nodes("Concept")}
            facts = read_facts(store)
        self.ids = {name: by_title[title] for name, (title, _, _) in PAPERS.items()}
        digests = dict(zip(facts.papers["id"], paper_digests(facts), strict=True))
        self._digests = {name: digests[paper] for name, paper in self.ids.items()}

    @property
    def institutions(self):
        with open_store(self.settings) as store:
            return {node["name"]: node["id"] for node in store.nodes("Institution")}

    def ingest(self, name, rows):
        api.ingest(write_csv(self.folder / name, [("title", "keywords", "分类号"), *rows]), settings=self.settings)

    def run(self, predictions, classes=(), only=None, scored_by=None, rank=1.0, model_run=None, **pairs):
        """Seal a run of (paper, keyword, probability) rows. `only` names the papers of a subset.

        The other kinds of link go by their names, as in `synonyms=[(keyword, keyword, score)]`.
        """
        with draft_run(self.settings) as draft:
            papers = [
                (self.ids[name], PAPERS[name][0], self._digests[name], 2 * (name != "Bare"), by.get(name, draft.id))
                for by in [scored_by or {}]
                for name in only or PAPERS
            ]
            heldout = [(f"lkp_{number}", "lkk_0", "warm", True, rank, 5.0, 5.0) for number in range(5)]
            for name, rows, columns in (
                ("papers", papers, "paper_id title digest keywords run"),
                ("heldout", heldout, "paper_id keyword_id case known rank popularity_rank matching_rank"),
            ):
                pd.DataFrame(rows, columns=columns.split()).to_parquet(draft.path / f"{name}.parquet")
            for kind in KINDS:
                rows = self._links(kind, {"keywords": predictions, "classes": classes, **pairs}.get(kind.name, ()))
                (rows if kind.paper_by_paper else rows.assign(run=draft.id)).to_parquet(draft.path / kind.table_file)
            figures = Figures(quality=[], thresholds=[], calibration=[], curve=[])
            (draft.path / "figures.json").write_text(figures.model_dump_json())
            subset = {"years": "2020"} if only else None
            return draft.seal(fingerprint="f", language="en", trained_papers=4, subset=subset, model_run=model_run).id

    def _links(self, kind, links):
        def node(end, name):
            node_id = id_of(name) if end.label == "Keyword" else (self.ids | self.concepts | self.institutions)[name]
            return {end.id: node_id, end.name: name}

        rows = [
            node(kind.start, start) | node(kind.end, end) | {"code": end, kind.strength: strength, "why": f"why {end}"}
            for start, end, strength in links
        ]
        table = pd.DataFrame(rows)[kind.columns] if rows else kind.no_links()
        return table.assign(known=table["keyword"].isin(KNOWN)) if kind is KEYWORDS else table

    def publish(self, *predictions, **options):
        run = self.run(predictions, **options)
        self.summary = api.publish(run, settings=self.settings)
        return run

    def sheet(self, *decisions):
        rows = [(self.ids[paper], id_of(keyword), keyword, decision) for paper, keyword, decision in decisions]
        return write_csv(self.folder / "sheet.csv", [("paper_id", "keyword_id", "keyword", "decision"), *rows])

    def review(self, *decisions):
        return api.review(self.sheet(*decisions), settings=self.settings)

    def decide(self, kind, *decisions):
        """Review the sheet that `predict` writes, with a decision on each (start's name, end's name or code, word)."""
        path, links = self.folder / f"{kind}.csv", kind_named(kind)
        if not path.exists():
            api.predict(path, kind=kind, settings=self.settings)
        sheet = pd.read_csv(path, dtype=str, keep_default_na=False).assign(decision="")
        for start, end, word in decisions:
            start = PAPERS[start][0] if start in PAPERS else start
            rows = (sheet[links.start.name] == start) & (sheet[links.end.name] == end)
            assert rows.sum() == 1
            sheet.loc[rows, "decision"] = word
        sheet.to_csv(path, index=False)
        return api.review(path, settings=self.settings)

    def edges(self, kind="PREDICTED_KEYWORD", *properties):
        """Sorted (paper, keyword or class code, *properties)."""
        with open_store(self.settings) as store:
            names = {node["id"]: node["name"] for label in ("Keyword", "Institution") for node in store.nodes(label)}
            names |= {node: name for name, node in (self.ids | self.concepts).items()}
            rows = store.edges(kind)
        return sorted((names[row["start"]], names[row["end"]], *(row[name] for name in properties)) for row in rows)

    def predicted(self):
        return self.edges("PREDICTED_KEYWORD", "probability", "run")

    def keywords(self):
        with open_store(self.settings) as store:
            return {node["name"] for node in store.nodes("Keyword")}
