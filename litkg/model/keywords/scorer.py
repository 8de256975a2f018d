"""Everything that is learnt from one set of visible edges, and that turns a paper into candidates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from litkg.arrays import Ints, blocks
from litkg.model.keywords.block import Block, Papers
from litkg.model.keywords.candidates import Candidates, Wording
from litkg.model.keywords.graph_scores import GraphScorer, GraphScores, TrainedGraph
from litkg.model.keywords.index import Index
from litkg.model.keywords.phrase_model import PhraseModel
from litkg.model.keywords.spans import PhraseCounts
from litkg.model.threads import in_threads

T = TypeVar("T")
_PAPERS_AT_ONCE = 384


@dataclass(frozen=True)
class Scorer:
    index: Index
    phrase_counts: PhraseCounts
    phrase_model: PhraseModel
    graph: TrainedGraph


class Candidacy:
    """The candidates of a corpus's papers, a block at a time."""

    def __init__(self, scorer: Scorer, graph: GraphScorer | None, papers: Papers) -> None:
        self._scorer, self._graph, self._papers = scorer, graph, papers

    def map(self, work: Callable[[Candidates], T], rows: Ints) -> list[T]:
        return in_threads(lambda block: work(self._candidates(block)), list(blocks(rows, _PAPERS_AT_ONCE)))

    def _candidates(self, rows: Ints) -> Candidates:
        block = Block(self._papers, rows)
        wording = Wording.of(block, self._scorer.phrase_model, self._scorer.phrase_counts)
        return Candidates(block, wording, GraphScores(self._graph, block.inputs) if self._graph else None)
