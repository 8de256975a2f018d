"""A small ingested graph, and runs written by hand for it."""

import csv

import pandas as pd

from litkg import api
from litkg.model.metrics.figures import Figures
from litkg.runs.folder import draft_run
from litkg.store import open_store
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
        self.ids = {name: by_title[title] for name, (title, _, _) in PAPERS.items()}

    def ingest(self, name, rows):
        api.ingest(write_csv(self.folder / name, [("title", "keywords", "分类号"), *rows]), settings=self.settings)

    def run(self, predictions, classes=(), only=None, scored_by=None, rank=1.0, model_run=None):
        """Seal a run of (paper, keyword, probability) rows. `only` names the papers of a subset."""
        with draft_run(self.settings) as draft:
            papers = [
                (self.ids[name], PAPERS[name][0], 2 * (name != "Bare"), (scored_by or {}).get(name, draft.id))
                for name in only or PAPERS
            ]
            keywords = [(self.ids[p], id_of(k), k, chance, f"why {k}", k in KNOWN) for p, k, chance in predictions]
            concepts = [(self.ids[paper], self.concepts[code], code, code, chance) for paper, code, chance in classes]
            heldout = [(f"lkp_{number}", "lkk_0", "warm", True, rank, 5.0, 5.0) for number in range(5)]
            for name, rows, columns in (
                ("papers", papers, "paper_id title keywords run"),
                ("predictions", keywords, "paper_id keyword_id keyword probability why known"),
                ("classes", concepts, "paper_id concept_id code name probability"),
                ("heldout", heldout, "paper_id keyword_id case known rank popularity_rank matching_rank"),
            ):
                table = pd.DataFrame(rows, columns=columns.split())
                table.astype(
                    {column: float if column == "probability" else str for column in table if not rows}
                ).to_parquet(draft.path / f"{name}.parquet")
            figures = Figures(quality=[], thresholds=[], calibration=[], curve=[])
            (draft.path / "figures.json").write_text(figures.model_dump_json())
            subset = {"years": "2020"} if only else None
            return draft.seal(fingerprint="f", language="en", trained_papers=4, subset=subset, model_run=model_run).id

    def publish(self, *predictions, **options):
        run = self.run(predictions, **options)
        self.summary = api.publish(run, settings=self.settings)
        return run

    def sheet(self, *decisions):
        rows = [(self.ids[paper], id_of(keyword), keyword, decision) for paper, keyword, decision in decisions]
        return write_csv(self.folder / "sheet.csv", [("paper_id", "keyword_id", "keyword", "decision"), *rows])

    def review(self, *decisions):
        return api.review(self.sheet(*decisions), settings=self.settings)

    def edges(self, kind="PREDICTED_KEYWORD", *properties):
        """Sorted (paper, keyword or class code, *properties)."""
        with open_store(self.settings) as store:
            names = {node["id"]: node["name"] for node in store.nodes("Keyword")}
            names |= {node: name for name, node in (self.ids | self.concepts).items()}
            rows = store.edges(kind)
        return sorted((names[row["start"]], names[row["end"]], *(row[name] for name in properties)) for row in rows)

    def predicted(self):
        return self.edges("PREDICTED_KEYWORD", "probability", "run")

    def keywords(self):
        with open_store(self.settings) as store:
            return {node["name"] for node in store.nodes("Keyword")}
