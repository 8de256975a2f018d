"""The interface that every kind of predicted link implements. This module loads no heavy library.

Runs, the quality gate, publishing, rollback, nights, sheets, review, the report and GraphML know links only through it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from litkg.model.options import ModelOptions
from litkg.model.synonyms.options import SynonymOptions
from litkg.model.topics.options import TopicOptions

if TYPE_CHECKING:
    import pandas as pd

    from litkg.arrays import Flags
    from litkg.model.data.corpus import Corpus
    from litkg.model.lexicon.lexicon import Lexicon
    from litkg.model.lexicon.meanings import Meanings


@dataclass(frozen=True)
class End:
    """One end of a link: the node's label, and the columns that hold its id and its name in tables and sheets."""

    label: str
    id: str
    name: str


PAPER = End("Paper", "paper_id", "title")
KEYWORD = End("Keyword", "keyword_id", "keyword")
INSTITUTION = End("Institution", "institution_id", "institution")
T = TypeVar("T")


@dataclass(frozen=True)
class Cutoff:
    """Where each paper's list of predictions ends: after `top` of them, or below `min_probability`."""

    top: int
    min_probability: float

    def covers(self, other: "Cutoff") -> bool:
        return self.top >= other.top and self.min_probability <= other.min_probability

    def deepened(self) -> "Cutoff":
        """What a run keeps when its settings publish this much. It can then be published again with other settings."""
        return Cutoff(max(self.top, 10), min(self.min_probability, 0.05))


@dataclass(frozen=True)
class LinkInputs:
    """All that a kind of link may use. It holds no password, because it may be sent to another machine."""

    corpus: "Corpus"
    folder: Path  # of the run's stored models
    model: ModelOptions
    synonyms: SynonymOptions
    topics: TopicOptions
    language: str  # of the reasons: "zh" or "en"
    cutoff: Cutoff
    cache: Path  # a folder for what may be kept from night to night, and deleted at any time
    dictionary: Sequence[str] = ()
    # By edge type: the (start id, end id) of each reviewed link between two keywords or institutions, and its verdict.
    decisions: Mapping[str, Mapping[tuple[str, str], bool]] = field(default_factory=dict)
    tables: Mapping[str, "pd.DataFrame"] = field(default_factory=dict)  # the links of the kinds scored so far, by name
    worked_out: dict[str, object] = field(default_factory=dict)  # for `once`

    def once(self, name: str, work: Callable[[], T]) -> T:
        """What `work` gives, which is kept so that fitting and scoring the same corpus share it."""
        if name not in self.worked_out:
            self.worked_out[name] = work()
        return cast(T, self.worked_out[name])

    @cached_property
    def lexicon(self) -> "Lexicon":
        """The keywords with their mentions in the papers, found once for all kinds."""
        from litkg.model.lexicon.lexicon import Lexicon

        return Lexicon.of(self.corpus)

    @cached_property
    def meanings(self) -> "Meanings":
        """The keywords with their synonyms taken together, for the kinds that follow the synonyms."""
        from litkg.model.lexicon.meanings import Meanings

        return Meanings.of(self.lexicon, self.tables["synonyms"])

    def decided(self, edge: str, accepted: bool) -> list[tuple[str, str]]:
        return sorted(pair for pair, verdict in self.decisions.get(edge, {}).items() if verdict == accepted)


@dataclass(frozen=True)
class Measurement:
    """What fitting a kind of link measured on edges that its model did not see."""

    figures: Mapping[str, Any]  # some of the fields of `Figures`
    heldout: "pd.DataFrame"  # a row per hidden edge: the ids of its ends, `case`, `rank`, and each baseline's rank


class LinkKind(ABC):
    """A kind of predicted link. Each has a folder of its own, and is listed once in `litkg.model.kinds`."""

    name: str  # for `litkg predict --kind`
    edge: str  # its type in the graph
    start: End
    end: End
    # A probability is measured on hidden edges, and the settings' threshold and cap apply to it. A score only orders.
    strength: Literal["probability", "score"] = "score"
    details: tuple[str, ...] = ()  # further columns that describe the end node
    # Whether a paper's links follow from that paper and the stored model alone. They are then scored in shards, and a
    # night scores only new and changed papers. The other kinds are found anew from the whole graph.
    paper_by_paper = False
    baselines: Mapping[str, str] = {}  # what the quality gate makes it beat: columns of `heldout`, with their names
    must_lead = True  # False lets a run pass the gate unless it is clearly behind a baseline
    backwards = False  # whether its edge points from `end` to `start`
    symmetric = False  # whether a decision on a link also holds for its reverse
    accepted_edge: str | None = (
        None  # for a link between two keywords or institutions: the edge that an accepted one becomes
    )

    @property
    def columns(self) -> list[str]:
        """Of its table in a run. A paper's title is in the run's table of papers."""
        start = [self.start.id] if self.start is PAPER else [self.start.id, self.start.name]
        return [*start, self.end.id, *self.details, self.end.name, self.strength, "why"]

    @property
    def sides(self) -> tuple[str, str]:
        """Where `start` and `end` are on its edge."""
        return ("end", "start") if self.backwards else ("start", "end")

    @property
    def table_file(self) -> str:
        return f"{self.name}.parquet"

    @property
    def heldout_file(self) -> str:
        return f"{self.name}-heldout.parquet"

    def published_cutoff(self, max_per_paper: int, min_probability: float) -> Cutoff:
        """A kind that has scores bounds its links by settings of its own."""
        return Cutoff(max_per_paper, min_probability) if self.strength == "probability" else Cutoff(2**31, 0)

    def no_links(self) -> "pd.DataFrame":
        """Its table with no rows."""
        import pandas as pd

        return pd.DataFrame({name: pd.Series(dtype=float if name == self.strength else str) for name in self.columns})

    def fit(self, inputs: LinkInputs) -> Measurement | None:
        """Train, save the model into `inputs.folder`, and measure it. A kind with no stored model does nothing."""
        return None

    @abstractmethod
    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        """The links of `inputs.corpus`, with `columns`. `why` holds each link's reason, in words."""

    def worth_publishing(self, inputs: LinkInputs) -> "Flags | None":
        """Which rows of its table to publish, once all kinds are in `inputs.tables`. None means all."""
        return None
