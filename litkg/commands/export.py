"""Export: the graph's facts as a DGL snapshot."""

from pathlib import Path
from typing import TYPE_CHECKING

from litkg.commands.model_summaries import ExportSummary
from litkg.errors import InputError
from litkg.export.corpus import corpus_of
from litkg.export.selection import select
from litkg.export.snapshot import Origin, read_origin, read_snapshot, write_snapshot
from litkg.export.subset import Subset
from litkg.facts import Facts
from litkg.model.data.corpus import Corpus
from litkg.settings import Settings
from litkg.store.facts import fingerprint, read_facts

if TYPE_CHECKING:
    from litkg.library import Library


def export(library: "Library", subset: Subset | None = None, out: Path | None = None) -> ExportSummary:
    """Write the graph, or a subset, to a folder. Without `out` it is the home's snapshot, which `train` reads."""
    settings = library.settings
    with library.store() as store:
        facts = read_facts(store, library.settings.model.learn_index_terms)
    folder = Path(out).absolute() if out else _own_snapshot(settings)
    corpus = _write(facts, store.graph_id, subset, folder)
    return ExportSummary(
        store=store.name,
        path=folder,
        subset=subset or None,
        papers=len(corpus),
        keywords=len(corpus.keywords),
        institutions=len(corpus.institutions),
        keyword_edges=corpus.has_keyword.nnz,
        terms=len(corpus.terms),
    )


def snapshot_for_training(library: "Library", snapshot: Path | None) -> tuple[Corpus, Origin]:
    """The named snapshot, or else the home's, which is first exported again if the graph has changed since."""
    with library.store() as store:
        facts = None if snapshot else read_facts(store, library.settings.model.learn_index_terms)
    folder = Path(snapshot) if snapshot else _own_snapshot(library.settings)
    if facts and not _is_current(folder, facts):
        _write(facts, store.graph_id, None, folder)
    corpus, origin = read_snapshot(folder)
    if origin.graph_id != store.graph_id:
        raise InputError(f"{folder} is a snapshot of another graph than this one ({store.name})")
    return corpus, origin


def _own_snapshot(settings: Settings) -> Path:
    return settings.home / "snapshot"


def _is_current(folder: Path, facts: Facts) -> bool:
    try:
        return read_origin(folder).fingerprint == fingerprint(facts)
    except InputError:
        return False


def _write(facts: Facts, graph_id: str, subset: Subset | None, folder: Path) -> Corpus:
    corpus = corpus_of(select(facts, subset))
    origin = Origin(graph_id=graph_id, fingerprint=fingerprint(facts), subset=subset or None, thesaurus=facts.thesaurus)
    write_snapshot(corpus, origin, folder)
    return corpus
