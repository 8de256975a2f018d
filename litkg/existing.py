"""The setting `[existing]`: where papers and their keywords are in a Neo4j graph that someone already has."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

_NAME = r"`(?:[^`]|``)+`|[^\[\](){}:|`$*;<>]+"
_STEP = re.compile(rf"\s*(<?-)\s*\[\s*:\s*((?:{_NAME})(?:\s*\|\s*(?:{_NAME}))*)\s*\]\s*(->?)\s*")
_BETWEEN = re.compile(rf"\(\s*(?::\s*({_NAME})\s*)?\)")
_MOST_STEPS = 4


def quoted(name: str) -> str:
    """A label, an edge type or a property as Cypher, whatever characters it has."""
    # Cypher reads \u0060 as a backtick, even between backticks.
    if not name.strip() or "\\" in name or not name.isprintable():
        raise ValueError(f"{name!r} is empty, or has a backslash or a control character")
    return "`" + name.replace("`", "``") + "`"


def path_cypher(path: str) -> str:
    """A path such as `<-[:SIGNED]-(:Signature)<-[:MADE]-`, put together again from its quoted names."""

    def name(written: str) -> str:
        written = written.strip()
        return quoted(written[1:-1].replace("``", "`") if written.startswith("`") else written)

    cypher, place = "", 0
    for _ in range(_MOST_STEPS):
        if not (step := _STEP.match(path, place)):
            break
        types = (found for found in re.findall(_NAME, step[2]) if found.strip())
        cypher += f"{step[1]}[:{'|'.join(map(name, types))}]{step[3]}"
        if step.end() == len(path):
            return cypher
        if not (node := _BETWEEN.match(path, step.end())):
            break
        cypher, place = cypher + (f"(:{name(node[1])})" if node[1] else "()"), node.end()
    raise ValueError(f"a path has up to {_MOST_STEPS} steps, as in -[:HAS]-> or <-[:SIGNED]-(:Signature)<-[:MADE]-")


Name = Annotated[str, AfterValidator(lambda name: quoted(name) and name)]
GraphPath = Annotated[str, AfterValidator(lambda path: path_cypher(path) and path)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)


class PaperNodes(_Section):
    """A label, and the names of its properties."""

    label: Name
    key: Name
    title: Name
    abstract: Name | None = None
    year: Name | None = None
    venue: Name | None = None
    doi: Name | None = None


class Neighbours(_Section):
    """Nodes at the end of a path from the paper, or else the paper's `property` with a list or a joined string."""

    label: Name | None = None
    name: Name | None = None
    path: GraphPath | None = None
    property: Name | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        nodes = [self.label, self.name, self.path]
        if any(nodes) if self.property else not all(nodes):
            raise ValueError("give either label, name and path, or property")
        return self


class Citations(_Section):
    path: GraphPath


class ExistingGraph(_Section):
    paper: PaperNodes
    keyword: Neighbours
    author: Neighbours | None = None
    institution: Neighbours | None = None
    class_: Neighbours | None = Field(default=None, alias="class")
    citation: Citations | None = None
    new_keywords: bool = False  # whether a predicted keyword that has no node yet gets the label of the others

    @property
    def neighbours(self) -> dict[str, Neighbours]:
        """Those that are given, by their keys in the settings."""
        given = {"keyword": self.keyword, "author": self.author, "institution": self.institution, "class": self.class_}
        return {key: part for key, part in given.items() if part}
