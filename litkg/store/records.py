"""The look-ups of ingest: stored files, source records and ledgers."""

from collections.abc import Iterable

import orjson

from litkg.store.backend import Row
from litkg.store.graph import Consecutive, Reader


def nodes_with(reader: Reader, label: str, name: str, values: Iterable[str], properties: Iterable[str]) -> list[Row]:
    """litkg's nodes whose indexed property `name` has one of the values."""
    wanted = list(set(values))
    if not wanted:
        return []
    # Unless told, Neo4j walks all ids. The embedded store scans whatever this returns, so it returns ids only.
    hint = f"USING INDEX SEEK n:{label}(`{name}`)" if reader.kind == "neo4j" else ""
    match = f"MATCH (n:{label}) {hint} WHERE n.`{name}` = wanted AND {reader.schema.owned('n', label)}"
    if reader.kind == "neo4j":
        return reader.gathered(match, wanted, dict.fromkeys(["id", *properties]))
    found = reader.read(f"UNWIND $wanted AS wanted {match} RETURN n.id AS id", {"wanted": wanted})
    return reader.nodes(label, [node["id"] for node in found], properties)


def records_of_papers(reader: Reader, papers: list[str]) -> list[Row]:
    """The source records of these papers, and perhaps of some others."""
    if reader.kind == "embedded" and isinstance(papers, Consecutive):
        values = ", ".join(f"n.{name} AS {name}" for name in ("id", *reader.schema.properties("LitkgRecord")))
        return reader.in_range("MATCH (n:LitkgRecord) WHERE", "n.paper", papers, values)
    ledgers = reader.nodes("LitkgLedger", papers, ["records"])
    return reader.nodes("LitkgRecord", [record for ledger in ledgers for record in orjson.loads(ledger["records"])])


def current_ids(reader: Reader, label: str, ids: Iterable[str]) -> dict[str, str]:
    """The id that each node has now, by its id or an alias. Ids of no node are left out."""
    wanted = set(ids)
    found = {node["id"]: node["id"] for node in reader.nodes(label, wanted, [])}
    if len(found) < len(wanted):
        merged = f"MATCH (n:{label}) WHERE n.aliases IS NOT NULL AND {reader.schema.owned('n', label)}"
        for node in reader.read(f"{merged} RETURN n.id AS id, n.aliases AS aliases"):
            found |= dict.fromkeys(wanted.intersection(node["aliases"]), node["id"])
    return found


def known_digests(reader: Reader) -> set[str]:
    """The contents that are not new: those of files that are stored, being stored, taken out or given up."""
    return {source["digest"] for source in reader.nodes("LitkgSource", properties=["digest"])}
