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

from litkg.arrays import Flags, Floats, Ints, entries, entry_rows, unit_rows
from litkg.errors import InputError
from litkg.model.keywords.index import Index, Mentions
from litkg.model.nn.decoders import decoder_named
from litkg.model.nn.rgcn import Adjacency, RGCNLayer
from litkg.model.options import Device

CONTEXTS = ("author", "institution", "class")
_LENGTH = 3.0  # of every encoded vector
_PATH_FEATURES = 13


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

    def __init__(self, terms: int, width: int, decoder: str) -> None:
        super().__init__()
        self.decoder = decoder_named(decoder)
        # Not a parameter: a step updates only the rows that it used.
        self.register_buffer("term_vectors", torch.empty(terms, width))
        self.into_papers = RGCNLayer(2 + len(CONTEXTS), width, width)
        self.into_keywords = RGCNLayer(1, width, width)
        self.has_keyword = nn.Parameter(torch.ones(width))
        self.mentions = nn.Parameter(torch.zeros(width))
        self.degree_weight = nn.Parameter(torch.tensor(0.7))
        self.path = nn.Sequential(nn.Linear(_PATH_FEATURES, 32), nn.ReLU(), nn.Linear(32, 1))
        with torch.no_grad():  # training starts from plain similarity of texts
            for layer, share in ((self.into_papers, 0.2), (self.into_keywords, 1.0)):
                layer.self_weight.copy_(torch.eye(width))
                layer.relation_weights.copy_(share * torch.eye(width))
            self.path.get_parameter("2.bias").fill_(3)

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

    def encode_papers(self, text: Tensor, title: Tensor, neighbours: list[tuple[csr_array, Tensor]]) -> Tensor:
        """`neighbours` are the links and the input features of keywords, then of each of CONTEXTS."""
        titles = (self.edges(_identity(len(title))), title)
        return _finish(
            self.into_papers(text, [titles, *((self.edges(unit_rows(links, 1)), nodes) for links, nodes in neighbours)])
        )

    def encode_keywords(self, names: Tensor, links: csr_array, papers: Tensor) -> Tensor:
        return _finish(self.into_keywords(names, [(self.edges(unit_rows(links, 1)), papers)]))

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


def _finish(summed: Tensor) -> Tensor:
    return nn.functional.normalize(summed, dim=1) * _LENGTH


def _identity(size: int) -> csr_array:
    return csr_array((np.ones(size, np.float32), np.arange(size), np.arange(size + 1)), shape=(size, size))
