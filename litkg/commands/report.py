"""Files for people to look at: a run's HTML report, and the graph for Gephi."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from litkg.commands.outputs import output
from litkg.errors import InputError
from litkg.files import replacing
from litkg.report.words import Language
from litkg.runs.folder import latest_run, open_run
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.export.subset import Subset
    from litkg.library import Library


class ReportSummary(Summary):
    run: str
    path: Path

    def lines(self) -> list[str]:
        return [f"Report of run {self.run}: {self.path}"]


class GraphmlSummary(Summary):
    path: Path
    nodes: int
    edges: int
    predicted_edges: int

    def lines(self) -> list[str]:
        return [
            f"Wrote {self.path}: {self.nodes:,} nodes and {self.edges:,} edges, {self.predicted_edges:,} predicted."
        ]


def report(
    library: "Library", run: str | None = None, *, out: Path | str | None = None, language: Language | None = None
) -> ReportSummary:
    """Write the report of a run, by default the newest, into its folder or to `out`."""
    from litkg.report.content import gather
    from litkg.report.page import render

    settings = library.settings
    if out:
        _check_suffix(Path(out), ".html", ".htm")
    with library.store() as store:
        chosen = open_run(settings, run) if run else latest_run(settings)
        content = gather(store, settings, chosen)
    wanted = language or chosen.language(settings)
    path = Path(out) if out else chosen.path / "report.html"
    with output(library, path, mark="<title>litkg ") if out else nullcontext(), replacing(path) as draft:
        draft.write_bytes(render(content, "zh" if wanted == "zh" else "en").encode())
    return ReportSummary(store=store.name, run=chosen.id, path=path)


def export_graphml(
    library: "Library", out: Path | str | None = None, *, subset: "Subset | None" = None
) -> GraphmlSummary:
    """Write the graph, or a subset of its papers, with the published predictions. By default to graph.graphml."""
    from litkg.export.graphml import graph_tables, write_graphml
    from litkg.export.selection import select
    from litkg.store.facts import read_facts

    path = Path(out or "graph.graphml")
    _check_suffix(path, ".graphml", ".xml")
    with output(library, path, mark='<key id="node_type" for="node"'):
        with library.store() as store:
            nodes, edges = graph_tables(store, select(read_facts(store), subset))
        write_graphml(nodes, edges, path)
    return GraphmlSummary(
        store=store.name,
        path=path,
        nodes=sum(map(len, nodes.values())),
        edges=sum(map(len, edges.values())),
        predicted_edges=sum(len(table) for table in edges.values() if "weight" in table),
    )


def _check_suffix(path: Path, *suffixes: str) -> None:
    """So that a slip of the hand cannot replace a table of papers."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: the name must end in {suffixes[0]}")
