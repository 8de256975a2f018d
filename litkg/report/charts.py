"""A run's figures as plotly charts: plain dicts, which plotly.js draws in the browser."""

import html
from typing import Any

from litkg.model.metrics.figures import Case, Figures
from litkg.report.words import Words

Chart = dict[str, Any]

FACT, PREDICTED, GREY, GRID = "#1f5fa8", "#d9730d", "#8793a1", "#e8ecf0"
CASE_COLOURS: dict[Case, str] = {"warm": FACT, "new": "#12897b"}
SHARE = {"tickformat": ".0%", "range": [0, 1.03]}


def plain(text: str) -> str:
    """plotly reads tags, links among them, in its labels."""
    return html.escape(text, quote=False)


def chart(traces: list[dict[str, Any]], **layout: Any) -> Chart:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    margin = {"l": 10, "r": 10, "t": 34, "b": 10}
    return {"data": traces, "layout": {"margin": margin, "legend": legend, "showlegend": True, **layout}}


def _axis(title: str = "", **options: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "gridcolor": GRID, "zeroline": False} | options


def _line(name: str, colour: str, x: list[Any], y: list[Any], **options: Any) -> dict[str, Any]:
    return {"name": name, "x": x, "y": y, "mode": "lines+markers", "line": {"color": colour}} | options


def figure_charts(figures: Figures, threshold: float, words: Words) -> dict[str, Chart]:
    """The charts that have something to show, by name."""
    charts = {}
    if figures.quality:
        charts["quality"] = _quality(figures, words)
    if figures.calibration:
        charts["calibration"] = _calibration(figures, words)
    if figures.thresholds:
        charts["precision"], charts["edges"] = _thresholds(figures, threshold, words)
    if figures.curve:
        charts["curve"] = _curve(figures, words)
    return charts


def _quality(figures: Figures, words: Words) -> Chart:
    traces = []
    for case, colour in CASE_COLOURS.items():
        rows = [row for row in figures.quality if row.case == case]
        above, below = [row.mrr_high - row.mrr for row in rows], [row.mrr - row.mrr_low for row in rows]
        traces.append(
            {
                "type": "bar",
                "name": words.name("case", case),
                "x": [words.name("system", row.system) for row in rows],
                "y": [row.mrr for row in rows],
                "error_y": {"array": above, "arrayminus": below, "thickness": 1},
                "marker": {"color": colour},
                "hovertemplate": "%{x}: %{y:.3f}<extra></extra>",
            }
        )
    return chart(traces, xaxis=_axis(), yaxis=_axis("MRR", rangemode="tozero"))


def _calibration(figures: Figures, words: Words) -> Chart:
    traces = [_line(words("ideal"), GREY, [0, 1], [0, 1], mode="lines", line={"color": GREY, "dash": "dot"})]
    for case, colour in CASE_COLOURS.items():
        bins = [row for row in figures.calibration if row.case == case and row.count]
        claimed, observed = [row.claimed for row in bins], [row.observed for row in bins]
        hover = {"text": [row.count for row in bins], "hovertemplate": "%{x:.2f} → %{y:.0%} (n = %{text})"}
        traces.append(_line(words.name("case", case), colour, claimed, observed, **hover))
    return chart(traces, xaxis=_axis(words("claimed"), range=[0, 1]), yaxis=_axis(words("precision"), **SHARE))


def _thresholds(figures: Figures, threshold: float, words: Words) -> tuple[Chart, Chart]:
    precision, edges = [], []
    for case, colour in CASE_COLOURS.items():
        rows = [row for row in figures.thresholds if row.case == case and row.written]
        name, cuts = words.name("case", case), [row.probability for row in rows]
        precision.append(_line(name, colour, cuts, [row.right / row.written for row in rows]))
        edges.append(_line(name, colour, cuts, [row.written for row in rows]))
    mark = {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
    mark |= {"line": {"color": PREDICTED, "dash": "dash"}, "name": words("in_use"), "showlegend": True}
    shared = {"xaxis": _axis(words("threshold")), "shapes": [mark], "hovermode": "x unified"}
    return (
        chart(precision, yaxis=_axis(words("precision"), **SHARE), **shared),
        chart(edges, yaxis=_axis(words("edges_written"), rangemode="tozero"), **shared),
    )


def _curve(figures: Figures, words: Words) -> Chart:
    steps = [point.step for point in figures.curve]
    traces = [
        _line(words("validation_mrr"), FACT, steps, [point.validation_mrr for point in figures.curve]),
        _line(words("loss"), GREY, steps, [point.loss for point in figures.curve], yaxis="y2"),
    ]
    right = _axis(words("loss"), overlaying="y", side="right", showgrid=False, tickmode="auto")
    return chart(traces, xaxis=_axis(words("step")), yaxis=_axis(words("validation_mrr")), yaxis2=right)
