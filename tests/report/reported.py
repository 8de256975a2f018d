"""A small library with two published runs, whose titles, keywords and institutions try to be more than text."""

import json
from unittest.mock import patch

from litkg import api
from litkg.model.metrics.figures import Figures
from litkg.runs.folder import open_run
from tests.runs.library import PAPERS, Library, write_csv

HOSTILE_TITLE = '=HYPERLINK("x") </script><img src="missing.png" onerror="window.hacked=1"> & <b>bold</b>'
HOSTILE_KEYWORD = '<a href="missing.html">linked</a>'


def figures(mrr):
    def quality(system, case, value):
        hits = {"hits1": value - 0.1, "hits3": value, "hits10": value + 0.1, "open_hits10": value}
        return {"system": system, "case": case, "edges": 40, "mrr": value, "mrr_low": 0.1, "mrr_high": 0.9} | hits

    systems = {"litkg": mrr, "popularity": 0.15, "string matching": 0.41, "graph model": 0.45}
    return Figures(
        quality=[quality(system, case, value) for system, value in systems.items() for case in ("warm", "new")],
        thresholds=[
            {"case": case, "probability": cut, "written": written, "right": right * (1 + (case == "new"))}
            for case in ("warm", "new")
            for cut, written, right in ((0.1, 50, 10), (0.2, 20, 9), (0.9, 0, 0))
        ],
        calibration=[{"case": "warm", "claimed": 0.3, "observed": 0.25, "count": 20}],
        curve=[{"step": step, "loss": 3 / step, "validation_mrr": step / 10} for step in (1, 2, 3)],
        classes=[{"system": "JMOI", "papers": 9, "hits1": 0.5, "mrr": 0.6}],
    )


class ReportedLibrary(Library):
    """`first` and `second` are its runs. The second has a context, as `enrich` leaves it."""

    def __init__(self, settings):
        super().__init__(settings)
        self.first = self.publish(("Wind", "grid", 0.5), ("Solar", "forecasting", 0.4))
        (open_run(settings, self.first).path / "figures.json").write_text(figures(0.5).model_dump_json())
        rows = [("title", "keywords", "institution"), ("电网", "grid", "示例大学电气学院"), ("", "no title", "")]
        ingested = api.ingest(write_csv(self.folder / "more.csv", rows), settings=settings)
        self.ids["More"] = api.query("MATCH (p:Paper {title: '电网'}) RETURN p.id AS id", settings=settings).rows[0][
            "id"
        ]
        publish_all = "MATCH (i:Institution {name: '示例大学'}), (p:Paper) CREATE (i)-[:PUBLISHED]->(p)"
        api.query(publish_all, write=True, settings=settings)
        before = api.latency(quick=True, settings=settings)
        with patch.dict(PAPERS, Bare=(HOSTILE_TITLE, "", "")):
            self.second = self.publish(
                ("Wind", "grid", 0.6),
                ("Wind", "too unlikely", 0.1),
                ("Wind", HOSTILE_KEYWORD, 0.8),
                ("Bare", HOSTILE_KEYWORD, 0.9),
                ("Bare", "储能", 0.3),
                *(("Storage", f"word {number}", 0.21 + number / 100) for number in range(7)),
                *(("Solar", f"term {number}", 0.4 + number / 100) for number in range(5)),
                *(("Bare", f"name {number}", 0.7 + number / 100) for number in range(3)),
                broader=[("wind power", "grid", 0.8)],
                topics=[("Bare", "grid", 0.6)],
            )
        run = open_run(settings, self.second)
        run.add_file("figures.json", figures(0.625).model_dump_json())
        parts = {
            "ingest": ingested,
            "latency_before": before,
            "latency_after": api.latency(quick=True, settings=settings),
        }
        context = {name: summary.model_dump(mode="json") for name, summary in parts.items()}
        run.add_file("context.json", json.dumps(context | {"format": 1, "seconds": {"ingest": 1.25}}))
