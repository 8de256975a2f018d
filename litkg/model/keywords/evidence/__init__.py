"""The evidence that the ranker weighs. Each kind is one function from candidates to named columns.

NaN means that a column does not apply, such as a position for a keyword that the text does not mention. A stored ranker
asks for its columns by name, so a column may be added freely, but its meaning must not change.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from litkg.arrays import Flags, Floats, Ints
from litkg.model.data.corpus import Corpus
from litkg.model.keywords.candidates import Candidates, Columns, Learnt
from litkg.model.keywords.evidence import from_annotations, from_graph, from_text


class EvidenceKind(Protocol):
    """A function whose name is the kind's."""

    __name__: str

    def __call__(self, candidates: Candidates, /) -> Columns:
        """Columns by name, each with a value for each candidate. A kind that does not apply gives none."""


KINDS: list[EvidenceKind] = [
    from_text.paper,
    from_text.title,
    from_text.abstract,
    from_text.wording,
    from_text.edges_of_phrase,
    from_text.name,
    from_text.words_in_text,
    from_text.variants,
    from_text.own_keywords,
    from_graph.mention_record,
    from_graph.popularity,
    from_graph.similar_papers,
    from_graph.shared_keywords,
    from_graph.shared_authors,
    from_graph.shared_institutions,
    from_graph.shared_classes,
    from_graph.rivals,
    from_graph.class_model,
    from_graph.graph_model,
    from_annotations.index_terms,
    from_annotations.citations,
]
# The kinds that learn a state from the visible edges. They find it in `Candidates.learnt` under their name.
LEARNERS: dict[str, Callable[[Corpus], Learnt]] = {
    "index_terms": from_annotations.learn_index_terms,
    "citations": from_annotations.learn_citations,
}


def learn_evidence(corpus: Corpus) -> dict[str, Learnt]:
    return {name: learn(corpus) for name, learn in LEARNERS.items()}


@dataclass(frozen=True)
class Evidence:
    names: list[str]  # "kind.column"
    table: Floats  # a row per candidate

    @classmethod
    def of(cls, candidates: Candidates) -> "Evidence":
        columns = {f"{kind.__name__}.{name}": column for kind in KINDS for name, column in kind(candidates).items()}
        return cls(list(columns), np.ascontiguousarray(np.array(list(columns.values()), np.float32).T))

    @classmethod
    def joined(cls, parts: list["Evidence"]) -> "Evidence":
        return cls(parts[0].names, np.concatenate([part.table for part in parts]))

    def __getitem__(self, name: str) -> Floats:
        return self.table[:, self.names.index(name)]

    def rows(self, chosen: Ints | Flags) -> "Evidence":
        return Evidence(self.names, self.table[chosen])

    def columns(self, names: list[str]) -> Floats:
        return self.table if names == self.names else self.table[:, [self.names.index(name) for name in names]]
