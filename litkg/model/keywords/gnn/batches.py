"""Draws the batches of the graph model's training: some papers, the keywords near them, and random others."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import Flags, Floats, Ints, blocks, entry_rows, ranges, row_lengths, with_entries
from litkg.model.keywords.gnn.network import KEYWORD, GraphModel, PaperInputs
from litkg.model.keywords.index import Index
from litkg.model.nn.encoder import PAPER, Block
from litkg.model.nn.sampling import NeighbourSampler
from litkg.model.options import GraphOptions


@dataclass(frozen=True)
class Batch:
    """Columns count in `keywords`. A target edge carries no message in either direction."""

    papers: PaperInputs
    keywords: Ints
    visible: csr_array  # papers to keywords, less the targets
    targets: csr_array
    nodes: dict[str, Ints]  # all whose features the encoder needs, by type. The batch's papers and keywords come first
    blocks: list[Block]
    degrees: Floats  # without the targets
    log_drawn: Floats  # the log of each keyword's chance of being in a batch, which the softmax makes up for
    mention_columns: Ints


class Batches:
    def __init__(self, index: Index, papers: PaperInputs, model: GraphModel, options: GraphOptions, seed: int) -> None:
        self.index, self.papers, self._options, self._random = index, papers, options, np.random.default_rng(seed)
        self._labelled = np.flatnonzero(row_lengths(papers.links["keyword"]))
        self._size = int(np.clip(len(self._labelled) // 16, 1, options.batch))
        near = (index.degrees + index.mentioned[0]) * self._size / len(self._labelled)
        self._log_drawn = np.log(-np.expm1(-near - options.negatives / len(index.degrees))).astype(np.float32)
        heard = [options.papers_per_keyword, *[options.papers_deeper] * (model.encoder.depth - 1)]
        self._sampler = NeighbourSampler(model.graph_of(papers), KEYWORD, heard, seed)
        self._messages = model.options.messages

    def epoch(self, most_papers: int) -> list[Ints]:
        """The papers of each batch of one pass. They have keywords, and none comes twice."""
        return list(blocks(self._random.permutation(self._labelled)[:most_papers], self._size))

    def batch(self, rows: Ints) -> Batch:
        papers, random, options = self.papers.take(rows), self._random, self._options
        own, mentions = papers.links["keyword"], papers.mentions.count
        extra = random.integers(own.shape[1], size=options.negatives)
        keywords, columns = np.unique(np.concatenate([own.indices, mentions.indices, extra]), return_inverse=True)
        own_columns, mention_columns, _ = np.split(columns, [own.nnz, own.nnz + mentions.nnz])
        own = csr_array((own.data, own_columns, own.indptr), (len(rows), len(keywords)))
        loses_all = (random.random(len(rows)) < options.hide_all)[entry_rows(own)]
        hidden: Flags = loses_all | (random.random(own.nnz) < options.hide_each)
        degrees = self.index.degrees[keywords] - np.bincount(own_columns[hidden], minlength=len(keywords))
        edges = ranges(self.papers.links[KEYWORD].indptr[rows], row_lengths(own))
        nodes, sampled = self._sampler.sample({PAPER: rows, KEYWORD: keywords}, edges[hidden & self._messages])
        return Batch(
            papers=papers,
            keywords=keywords,
            visible=with_entries(own, ~hidden),
            targets=with_entries(own, hidden & (degrees[own_columns] > 0)),
            nodes=nodes,
            blocks=sampled,
            degrees=degrees.astype(np.float32),
            log_drawn=self._log_drawn[keywords],
            mention_columns=mention_columns,
        )
