"""The named queries: one Cypher file each, whose first line says what it answers.

A line such as `// include topic-papers` stands for the file of that name in `cypher/shared`.

Four habits of these files are there for speed, and change no row:
- A node reached over an edge has no label. Its id's prefix says more, and Neo4j cannot then start from a label scan.
- `ORDER BY ... SKIP 0` sorts early, so that Neo4j reads ids and checks conditions only until it has enough rows.
  Ladybug wants a SKIP or LIMIT after such an ORDER BY.
- Past the first hop, a probability is tested after a WITH. Tested in the MATCH, it makes Ladybug read every edge.
- A path up PART_OF starts from grouped nodes and ends at a label, or Ladybug follows it from every institution.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal

Kind = Literal["neo4j", "embedded"]

# A lookup lists a node's own edges or an index's hits. The other queries count or merge over many papers.
LOOKUPS = ("keyword-papers", "missed-papers", "paper-keywords", "search")
AGGREGATES = (
    "similar-papers",
    "related-keywords",
    "keyword-trend",
    "topic-institutions",
    "topic-authors",
    "institution-papers",
    "institution-topics",
    "institution-collaborators",
    "institution-partners",
    "class-papers",
)
NAMES = LOOKUPS + AGGREGATES
DEFAULTS: dict[str, Any] = {"min_probability": 0.0, "limit": 20, "max_papers": 200, "years": None, "exact": False}
_SEEN_IN_CYPHER_AS = {"years": "first_year", "exact": "min_score"}


@dataclass(frozen=True)
class NamedQuery:
    name: str
    cypher: str

    @property
    def description(self) -> str:
        return self.cypher.partition("\n")[0].removeprefix("// ")

    @property
    def subject(self) -> str:
        """The parameter that must be given: keyword, paper, institution, class, or the text of a search."""
        return next((name for name in ("keyword", "paper", "institution", "class") if self.takes(name)), "text")

    @property
    def defaults(self) -> dict[str, Any]:
        """The options that a user may give, with their values when left out."""
        return {name: value for name, value in DEFAULTS.items() if self.takes(_SEEN_IN_CYPHER_AS.get(name, name))}

    def listing(self) -> dict[str, Any]:
        return {"name": self.name, "needs": self.subject, "defaults": self.defaults, "gives": self.description}

    def takes(self, parameter: str) -> bool:
        return parameter in self._parameters

    @cached_property
    def _parameters(self) -> set[str]:
        return set(re.findall(r"\$(\w+)", self.cypher))


@cache
def named_query(name: str, kind: Kind) -> NamedQuery:
    """A query has a file for each store only where no one text serves both."""
    folder = files(__package__) / "cypher"
    own = folder / f"{name}.{kind}.cypher"
    text = (own if own.is_file() else folder / f"{name}.cypher").read_text(encoding="utf-8")

    def included(line: re.Match[str]) -> str:
        return (folder / "shared" / f"{line[1]}.cypher").read_text(encoding="utf-8")

    return NamedQuery(name, re.sub(r"// include (\S+)\n", included, text))
