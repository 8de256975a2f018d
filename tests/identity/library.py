"""Small export files, and the graph as plain data."""

import csv
from collections import Counter

from litkg import api
from litkg.ingest.sync.decisions import Decision, PairDecision, record_decisions, record_pair_decisions
from litkg.store import open_store
from litkg.store.schema import STANDARD

NODES, EDGES = STANDARD.nodes, STANDARD.edges
COLUMNS = ["title", "authors", "institution", "keywords", "classification", "abstract", "date", "doi", "venue"]
HEADERS = {"thesaurus": "label,replace by", "institutions": "name,alias,parent", "authors": "name,alias"}
PUBLIC = [label for label in NODES if not label.startswith("Litkg")]


def paper(title, authors="", keywords="", **fields):
    return {"title": title, "authors": authors, "keywords": keywords, **fields}


class Library:
    """A graph and a folder of files for it."""

    def __init__(self, settings, folder):
        self.settings, self.folder = settings, folder

    def file(self, name, papers):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, COLUMNS, quoting=csv.QUOTE_ALL)
            writer.writeheader()
            writer.writerows(papers)
        return path

    def ingest(self, name, *papers, **options):
        return api.ingest(self.file(name, papers), settings=self.settings, **options)

    def remove(self, *names, **options):
        return api.remove([self.folder / name for name in names], settings=self.settings, **options)

    def set_rules(self, setting, text):
        path = self.folder / f"{setting}.txt"
        path.write_text(text or HEADERS[setting], encoding="utf-8")
        self.settings = self.settings.model_copy(update={setting: path})
        return api.ingest(settings=self.settings)

    def decide(self, title, name, accepted, label="Keyword"):
        decision = Decision(self.id_of(title), name, accepted, label)
        with open_store(self.settings, write=True) as store:
            record_decisions(store, [decision])

    def decide_pair(self, kind, start, end, accepted):
        with open_store(self.settings, write=True) as store:
            record_pair_decisions(store, [PairDecision(f"PREDICTED_{kind}", start, end, accepted)])

    def read(self, function, *arguments):
        with open_store(self.settings) as store:
            return function(store, *arguments)

    def run(self, cypher, **params):
        with open_store(self.settings, write=True, create=True) as store:
            return store.write(lambda tx: tx.run(cypher, params))

    def column(self, cypher, **params):
        with open_store(self.settings) as store:
            return sorted(next(iter(row.values())) for row in store.read(cypher, params))

    def id_of(self, title):
        [found] = self.column("MATCH (p:Paper {title: $title}) RETURN p.id", title=title)
        return found

    def nodes(self, label):
        with open_store(self.settings) as store:
            return sorted(store.nodes(label), key=lambda node: node["id"])

    def names(self, label):
        return sorted(node["name"] for node in self.nodes(label))

    def edges(self, kind):
        """As names or titles, with the source if there is one."""
        with open_store(self.settings) as store:
            edge = EDGES[kind]
            nodes = store.nodes(edge.start) + store.nodes(edge.end)
            name = {node["id"]: node.get("title") or node["name"] for node in nodes}
            rows = store.edges(kind)
        return sorted((name[e["start"]], name[e["end"]], *([e["source"]] if e.get("source") else [])) for e in rows)

    def everything(self):
        """All nodes and edges with their ids, and the records and ledgers."""
        with open_store(self.settings) as store:
            nodes = {label: store.nodes(label) for label in (*PUBLIC, "LitkgRecord", "LitkgLedger")}
            edges = {kind: store.edges(kind) for kind in EDGES}
        return {kind: sorted(str(sorted(row.items())) for row in rows) for kind, rows in (nodes | edges).items()}

    def shape(self):
        """The public graph with ids aside. A paper is known by its records, and an author by name and papers."""
        with open_store(self.settings) as store:
            nodes = {node["id"]: node for label in PUBLIC for node in store.nodes(label)}
            records = {ledger["id"]: ledger["records"] for ledger in store.nodes("LitkgLedger")}
            edges = [(kind, edge) for kind in EDGES for edge in store.edges(kind)]
        hidden = ("id", "aliases", "tally")
        known_as = {
            key: (key[:3], records.get(key), *sorted((n, v) for n, v in node.items() if n not in hidden))
            for key, node in nodes.items()
        }
        for kind, edge in sorted(edges, key=lambda pair: records.get(pair[1]["end"], "")):
            if kind == "WROTE":
                known_as[edge["start"]] += (records[edge["end"]],)
        linked = [(kind, known_as[edge["start"]], known_as[edge["end"]], edge.get("source")) for kind, edge in edges]
        return Counter([*known_as.values(), *linked])
