"""Turns papers into candidates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from litkg.arrays import Ints, blocks
from litkg.model.keywords.batch import IndexedCorpus, PaperBatch
from litkg.model.keywords.candidates import Candidates, Learnt, Wording
from litkg.model.keywords.gnn.scoring import GraphScorer, GraphScores, TrainedGraph
from litkg.model.keywords.index import Index
from litkg.model.keywords.phrase_model import PhraseModel
from litkg.model.keywords.spans import PhraseCounts
from litkg.model.options import CandidateOptions
from litkg.model.threads import in_threads

T = TypeVar("T")
_PAPERS_AT_ONCE = 384


@dataclass(frozen=True)
class FeatureState:
    """What was learnt from one set of visible edges, from which candidates and their evidence are made."""

    index: Index
    phrase_counts: PhraseCounts
    phrase_model: PhraseModel
    graph: TrainedGraph
    learnt: dict[str, Learnt] = field(default_factory=dict)  # by the kinds of evidence that have a state of their own
    quotas: CandidateOptions = field(default_factory=CandidateOptions)


class CandidateGenerator:
    """The candidates of a corpus's papers, a block at a time."""

    def __init__(self, scorer: FeatureState, graph: GraphScorer | None, papers: IndexedCorpus) -> None:
        self._scorer, self._graph, self._papers = scorer, graph, papers

    def map(self, work: Callable[[Candidates], T], rows: Ints) -> list[T]:
        return in_threads(lambda block: work(self._candidates(block)), list(blocks(rows, _PAPERS_AT_ONCE)))

    def _candidates(self, rows: Ints) -> Candidates:
        block = PaperBatch(self._papers, rows)
        wording = Wording.of(block, self._scorer.phrase_model, self._scorer.phrase_counts)
        graph = GraphScores(self._graph, block.inputs) if self._graph else None
        return Candidates(block, wording, graph, self._scorer.learnt, self._scorer.quotas)
