"""A snapshot: the folder that export writes and training reads.

graph.dgl holds the heterograph, with the text features as edges from term nodes. Row i of a table describes node i.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from scipy.sparse import csr_array

from litkg.arrays import Lookup, empty, entry_rows, joined, sparse, with_entries
from litkg.errors import InputError
from litkg.export.subset import Subset
from litkg.model.data.corpus import Corpus
from litkg.model.packing import pack, unpack
from litkg.text.segmentation import Text
from litkg.text.tfidf import Terms
from litkg.versions import SNAPSHOT

os.environ["DGLBACKEND"] = "pytorch"  # else DGL prints to stdout and writes to the home folder
import dgl

_TABLES = {
    "paper": "papers",
    "keyword": "keywords",
    "index_term": "index_terms",
    "author": "authors",
    "work": "works",
    "institution": "institutions",
    "concept": "concepts",
}
_NEW_TABLES = ("index_terms", "works")  # format 1 had neither
# Each link matrix of a corpus, and the edge type that holds it.
_LINKS = {
    "has_keyword": ("paper", "has_keyword", "keyword"),
    "has_index_term": ("paper", "has_index_term", "index_term"),
    "at_institution": ("institution", "published", "paper"),
    "by_author": ("author", "wrote", "paper"),
    "cites": ("paper", "cites", "work"),
    "in_class": ("paper", "instance_of", "concept"),
}
_FIELDS = [("term", "in_title", "paper"), ("term", "in_abstract", "paper")]


class Origin(BaseModel):
    """snapshot.json."""

    format: int = SNAPSHOT.version
    graph_id: str
    fingerprint: str  # of all the graph's facts, also for a subset
    subset: Subset | None
    thesaurus: dict[str, str]


@dataclass(frozen=True)
class _Texts:
    papers: Text
    keywords: Text


def write_snapshot(corpus: Corpus, origin: Origin, folder: Path) -> None:
    """Write beside `folder`, then take its place. Only an empty folder or an earlier snapshot is replaced."""
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not (folder / "snapshot.json").exists()):
        raise InputError(f"{folder} exists and is not a snapshot: name a new folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".litkg-", dir=folder) as scratch:
            draft = Path(scratch)
            dgl.save_graphs(str(draft / "graph.dgl"), [_heterograph(corpus)])
            for table in (*_TABLES.values(), "rejected"):
                getattr(corpus, table).to_parquet(draft / f"{table}.parquet", index=False)
            pack(_Texts(corpus.text, corpus.keyword_text), draft / "text.safetensors")
            (draft / "snapshot.json").write_text(origin.model_dump_json(indent=2), encoding="utf-8")
            # Without snapshot.json the folder is no snapshot, so a mix of two is never read.
            (folder / "snapshot.json").write_text("")
            for file in sorted(draft.iterdir(), key=lambda file: file.name == "snapshot.json"):
                file.replace(folder / file.name)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror or error}") from error


def read_origin(folder: Path) -> Origin:
    try:
        origin = Origin.model_validate_json((folder / "snapshot.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a whole snapshot: `litkg export` writes one") from error
    SNAPSHOT.check(origin.format, folder)
    return origin


def read_snapshot(folder: Path) -> tuple[Corpus, Origin]:
    origin = read_origin(folder)
    try:
        (graph,), _ = dgl.load_graphs(str(folder / "graph.dgl"))
        stored = [table for table in (*_TABLES.values(), "rejected") if origin.format > 1 or table not in _NEW_TABLES]
        tables = {table: pd.read_parquet(folder / f"{table}.parquet") for table in stored}
        texts = unpack(_Texts, folder / "text.safetensors")
    except (OSError, ValueError, dgl.DGLError, SafetensorError) as error:
        raise InputError(f"{folder} is damaged ({str(error).splitlines()[0]}): export it again") from error
    tables["authors"] = tables["authors"].reindex(columns=["id", "surname", "given"], fill_value="")  # not in format 1
    terms = graph.nodes["term"].data
    fields = joined([_matrix(graph, field, "count") for field in _FIELDS])
    accepted = _matrix(graph, _LINKS["has_keyword"], "accepted")
    parts: dict[str, Any] = {
        **dict.fromkeys(_NEW_TABLES, tables["keywords"][:0]),
        **dict.fromkeys(("has_index_term", "cites"), empty(len(tables["papers"]), 0)),
        **tables,
        **{name: _matrix(graph, kind) for name, kind in _LINKS.items() if kind in graph.canonical_etypes},
    }
    corpus = Corpus(
        text=texts.papers,
        keyword_text=texts.keywords,
        terms=Terms(Lookup(terms["hash"].numpy().view(np.uint64)), terms["idf"].numpy()),
        term_counts=fields[np.arange(fields.shape[0]).reshape(2, -1).T.ravel()],
        accepted=with_entries(accepted, accepted.data > 0),
        thesaurus=origin.thesaurus,
        **parts,
    )
    return corpus, origin


def _heterograph(corpus: Corpus) -> Any:
    matrices = {kind: getattr(corpus, name) for name, kind in _LINKS.items()}
    matrices |= {field: corpus.term_counts[part::2] for part, field in enumerate(_FIELDS)}
    edges = {}
    for kind, matrix in matrices.items():
        papers, others = (
            torch.from_numpy(entry_rows(matrix).astype(np.int32)),
            torch.from_numpy(matrix.indices.astype(np.int32)),
        )
        edges[kind] = (papers, others) if kind[0] == "paper" else (others, papers)
    sizes = {kind: len(getattr(corpus, table)) for kind, table in _TABLES.items()} | {"term": len(corpus.terms)}
    graph = dgl.heterograph(edges, sizes)
    graph.nodes["term"].data["hash"] = torch.tensor(corpus.terms.lookup.hashes.view(np.int64))
    graph.nodes["term"].data["idf"] = torch.tensor(corpus.terms.idf)
    graph.edges["has_keyword"].data["accepted"] = torch.tensor(corpus.is_accepted.astype(np.uint8))
    for field in _FIELDS:
        graph.edges[field].data["count"] = torch.from_numpy(matrices[field].data)
    return graph


def _matrix(graph: Any, kind: tuple[str, str, str], feature: str | None = None) -> csr_array:
    """The edges of one type, with a row per paper."""
    sources, targets = (side.numpy() for side in graph.edges(etype=kind))
    papers, others, other_kind = (sources, targets, kind[2]) if kind[0] == "paper" else (targets, sources, kind[0])
    values = graph.edges[kind].data[feature].numpy() if feature else None
    return sparse(papers, others, (graph.num_nodes("paper"), graph.num_nodes(other_kind)), values)
