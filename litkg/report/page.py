"""The report as one HTML page that needs no other file and no network."""

from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from litkg.facts import among
from litkg.model.kinds import KEYWORDS
from litkg.model.links import PAPER, LinkKind
from litkg.model.metrics.figures import Figures
from litkg.report.charts import figure_charts
from litkg.report.content import Content
from litkg.report.topic_map import topic_map
from litkg.report.words import Language, Words
from litkg.runs.predictions import evenly_spread

MAX_ROWS = 100_000  # more would make the page slow to open
SAMPLE_ROWS = 8
_BASELINES = ("popularity", "string matching")


@dataclass(frozen=True)
class Card:
    title: str
    figure: str
    note: str


@dataclass(frozen=True)
class LinkSample:
    kind: LinkKind
    count: int
    rows: list[list[Any]]  # the names of both ends, the strength and the reason


def render(content: Content, language: Language) -> str:
    words = Words(language)
    charts = figure_charts(content.figures, content.publication.min_probability, words)
    if drawn := topic_map(content.graph, content.predictions, words):
        charts["map"] = drawn
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters["n"] = "{:,}".format
    templates.globals |= {"t": words, "asset": _asset, "mrr": _mrr}
    return templates.get_template("report.html").render(
        vars(content),
        cards=_cards(content, words),
        charts=charts,
        samples=[_sample(content, kind) for kind, rows in content.links.items() if len(rows) and kind is not KEYWORDS],
        table=_table(content, words),
        written=datetime.now(),
    )


def _asset(package: str, name: str) -> str:
    return (files(package) / name).read_text(encoding="utf-8")


def _mrr(figures: Figures, case: str, systems: tuple[str, ...] = ("litkg",)) -> float | None:
    return max((row.mrr for row in figures.quality if row.case == case and row.system in systems), default=None)


def _cards(content: Content, words: Words) -> list[Card]:
    papers, predictions, figures = content.papers, content.predictions, content.figures
    gained, bare = among(papers["paper_id"], predictions["paper_id"]), papers["keywords"] == 0
    edges = words("card_edges_note", gained=gained.sum(), papers=len(papers))
    cards = [Card(words("card_edges"), f"{len(predictions):,}", edges)]
    if bare.any():
        cards.append(Card(words("card_bare"), f"{(gained & bare).sum():,}", words("card_bare_note", bare=bare.sum())))
    if card := _trust_card(content, words):
        cards.append(card)
    ours, baseline = _mrr(figures, "warm"), _mrr(figures, "warm", _BASELINES)
    if ours is not None and baseline is not None:
        cards.append(Card(words("card_mrr"), f"{ours:.2f}", words("card_mrr_note", baseline=baseline)))
    return cards


def _trust_card(content: Content, words: Words) -> Card | None:
    """Tests have far more papers without keywords than a library does, so each case weighs what it does in the run."""
    least = content.publication.min_probability - 1e-9
    tested = [row for row in content.figures.thresholds if row.written and row.probability >= least]
    if not tested or content.predictions.empty:
        return None
    cut, papers = min(row.probability for row in tested), content.papers
    warm = among(content.predictions["paper_id"], papers["paper_id"][papers["keywords"] > 0]).mean()
    weighted = [(warm if r.case == "warm" else 1 - warm, r.right / r.written) for r in tested if r.probability == cut]
    if sum(weight for weight, _ in weighted) < 0.999:  # a case that the run has was not tested
        return None
    right = sum(weight * share for weight, share in weighted)
    return Card(words("card_right"), f"{right:.0%}", words("card_right_note", cut=cut, share=warm))


def _sample(content: Content, kind: LinkKind) -> LinkSample:
    rows = evenly_spread(content.links[kind], SAMPLE_ROWS)
    if kind.start is PAPER:
        rows = rows.merge(content.papers[["paper_id", "title"]])
    cells = rows[[kind.start.name, kind.end.name, kind.strength, "why"]].fillna("")
    return LinkSample(kind, len(content.links[kind]), cells.to_numpy().tolist())


def _table(content: Content, words: Words) -> dict[str, Any]:
    """What predictions.js draws. Papers, keywords and reasons repeat, so rows give their numbers."""
    rows = content.predictions.head(MAX_ROWS)
    paper_numbers, paper_ids = pd.factorize(rows["paper_id"].astype(str))
    keyword_numbers, _ = pd.factorize(rows["keyword_id"].astype(str))
    reason_numbers, reasons = pd.factorize(rows["why"].astype(str).fillna(""))
    titles = content.papers.set_index("paper_id")["title"].reindex(paper_ids).fillna("")
    own = _own_keywords(content, pd.Series(paper_ids))
    names = rows.drop_duplicates("keyword_id")["keyword"]
    columns = (paper_numbers, keyword_numbers, rows["probability"].round(4), reason_numbers, rows["new"].astype(int))
    return {
        "words": {key: words(key) for key in ("range", "no_match", "no_keywords")},
        "papers": [(title, own.get(paper, "")) for paper, title in zip(paper_ids.tolist(), titles, strict=True)],
        "keywords": names.tolist(),
        "reasons": reasons.tolist(),
        "rows": list(zip(*(column.tolist() for column in columns), strict=True)),
    }


def _own_keywords(content: Content, paper_ids: "pd.Series[str]") -> dict[str, str]:
    edges = content.graph["HAS_KEYWORD"]
    named = edges[among(edges["start"], paper_ids)].merge(content.graph["Keyword"], left_on="end", right_on="id")
    own: dict[str, list[str]] = {}
    for paper, name in named.dropna().sort_values("name")[["start", "name"]].to_numpy().tolist():
        own.setdefault(paper, []).append(name)
    return {paper: "; ".join(names) for paper, names in own.items()}
