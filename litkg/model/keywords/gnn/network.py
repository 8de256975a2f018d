"""The link predictor: an R-GCN encoder over text features, a decoder, and a term for mention paths.

    score(paper, keyword) = g(h_paper, h_keyword) + w · log(degree) + path(paper, keyword)

g is the decoder. The path term exists only where the paper's text mentions the keyword: it is the decoder again, under
the relation "mentions", plus a small network over the kind of mention. No node has an embedding of its own, so a paper
that arrives later is encoded like any other.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from litkg.arrays import Flags, Floats, Ints, empty, entries, entry_rows
from litkg.errors import InputError
from litkg.model.keywords.index import Index, Mentions
from litkg.model.nn.decoders import decoder_named
from litkg.model.nn.encoder import PAPER, RGCN, Block, whole_graph
from litkg.model.nn.rgcn import Adjacency
from litkg.model.options import Device, EncoderOptions

TITLE, KEYWORD = "title", "keyword"
CONTEXTS = ("author", "institution", "class")
_LENGTH = 3.0  # of every encoded vector
_PATH_FEATURES = 13
_LEAST_PAPERS_OF_CONTEXT = 3


@dataclass(frozen=True)
class PaperInputs:
    """What the network sees of some papers, in the numbering of an index."""

    text: csr_array
    title: csr_array
    links: dict[str, csr_array]  # to keywords, and to each of CONTEXTS
    mentions: Mentions
    counted: Flags  # whether the index counted the paper

    def take(self, rows: Ints) -> "PaperInputs":
        links = {kind: links[rows] for kind, links in self.links.items()}
        return PaperInputs(self.text[rows], self.title[rows], links, self.mentions.take(rows), self.counted[rows])


def mention_rates(index: Index, papers: PaperInputs) -> tuple[Floats, Floats]:
    """For each mention and each kind of mention: how many other papers mention the keyword so, and how many have it."""
    rows, keywords = entry_rows(papers.mentions.count), papers.mentions.count.indices
    itself = papers.mentions.kinds() * papers.counted[rows]
    linked = index.linked[:, keywords] - itself * entries(papers.links["keyword"], rows, keywords)
    return np.maximum(index.mentioned[:, keywords] - itself, 0), np.maximum(linked, 0)


def path_features(index: Index, papers: PaperInputs) -> Floats:
    mentioned, linked = mention_rates(index, papers)
    mentions = papers.mentions
    columns = [
        *mentions.kinds()[1:],
        np.log(mentions.count.data),
        np.log(index.name_lengths[mentions.count.indices].clip(1)),
        *np.log(linked + 0.3) / 2,
        *np.log(mentioned - linked + 1, where=mentioned >= linked, out=np.zeros_like(linked)) / 2,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


class GraphModel(nn.Module):
    term_vectors: Tensor

    def __init__(self, terms: int, width: int, decoder: str, options: EncoderOptions) -> None:
        super().__init__()
        self.options, self.decoder = options, decoder_named(decoder, options.shift)
        # Not a parameter: a step updates only the rows that it used.
        self.register_buffer("term_vectors", torch.empty(terms, width))
        self.encoder = RGCN((TITLE, KEYWORD, *CONTEXTS), (PAPER, KEYWORD), width, options)
        self.has_keyword = nn.Parameter(torch.ones(width))
        self.mentions = nn.Parameter(torch.zeros(width))
        self.degree_weight = nn.Parameter(torch.tensor(0.7))
        self.path = nn.Sequential(nn.Linear(_PATH_FEATURES, 32), nn.ReLU(), nn.Linear(32, 1))
        nn.init.constant_(self.path.get_parameter("2.bias"), 3)

    @property
    def device(self) -> torch.device:
        return self.term_vectors.device

    def tensor(self, values: Floats | Ints) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def edges(self, matrix: csr_array) -> Adjacency:
        return Adjacency(matrix, self.device)

    def read(self, bags: csr_array) -> Tensor:
        """The input features of texts."""
        return self.edges(bags).aggregate(self.term_vectors)

    def heard(self, papers: PaperInputs) -> dict[str, csr_array]:
        """The papers' links that carry messages."""
        return {kind: links if self.options.messages else empty(*links.shape) for kind, links in papers.links.items()}

    def graph_of(self, papers: PaperInputs) -> Block:
        # An author of one or two papers would only repeat their own text to them.
        return whole_graph(self.heard(papers), dict.fromkeys(CONTEXTS, _LEAST_PAPERS_OF_CONTEXT))

    def popularity(self, degrees: Floats) -> Tensor:
        return self.degree_weight * self.tensor(degrees).clamp(min=0.5).log()

    def path_scores(self, papers: Tensor, keywords: Tensor, features: Floats) -> Tensor:
        kind: Tensor = self.path(self.tensor(features)).squeeze(1)
        return self.decoder.pairs(papers, self.mentions, keywords) + kind


def choose_device(name: Device) -> torch.device:
    available = name != "cpu" and torch.cuda.is_available()
    if name == "cuda" and not available:
        raise InputError("the setting model.device is cuda, but torch finds no CUDA device")
    return torch.device("cuda" if available else "cpu")


def to_length(encoded: Tensor) -> Tensor:
    return nn.functional.normalize(encoded, dim=1) * _LENGTH


def with_titles(block: Block) -> Block:
    """In the first layer each paper also hears its own title, as a node of its own."""
    count = block[PAPER][KEYWORD].shape[0]
    own = csr_array((np.ones(count, np.float32), np.arange(count), np.arange(count + 1)), shape=(count, count))
    return block | {PAPER: block[PAPER] | {TITLE: own}}
