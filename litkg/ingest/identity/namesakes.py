"""Which mentions of one name are one author: those joined by a co-author or a parent institution in common.

An Author's `tally` holds its mentions, `{paper id: [spelling, circle]}`. A circle is the keys of the paper's other
authors and the ids of its top institutions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from litkg.ingest.identity.grouping import Member, connected, inherit_ids
from litkg.ingest.sync.changes import Changes, commonest, keeping_edits
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.store.records import nodes_with
from litkg.text.spelling import make_id

# A circle has only a paper's first authors and institutions, so that its cost follows their sum, not their product.
CIRCLE = 20
# Every member of a large collaboration is on all its papers, so a far smaller circle joins their mentions.
LARGE_COLLABORATION, CIRCLE_IN_LARGE = 100, 2
RULED = " ="  # in the key of an author whom the authors file names


class Mention(NamedTuple):
    paper: str
    spelling: str
    circle: Sequence[str]
    former: str  # the Author that it has been part of, if any


@dataclass
class Namesakes:
    """The mentions that a revision makes and withdraws, by the key of the name."""

    made: dict[str, list[Mention]] = field(default_factory=lambda: defaultdict(list))
    withdrawn: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # paper ids

    def mention(self, paper: str, names: dict[str, str], institutions: Iterable[str], formers: dict[str, str]) -> None:
        """Note a paper's authors. `names` and `formers` give their spellings and earlier ids by key."""
        size = CIRCLE_IN_LARGE if len(names) > LARGE_COLLABORATION else CIRCLE
        everyone = [*list(names)[:size], *sorted(set(institutions))[:size]]
        for key, spelling in names.items():
            circle = [key] if RULED in key else [mark for mark in everyone if mark != key]
            self.made[key].append(Mention(paper, spelling, circle, formers.get(key, "")))

    def settle(self, reader: Reader, changes: Changes) -> Iterator[tuple[str, str, list[Mention]]]:
        """Change the Author nodes. Give the key, the id and the mentions of each author who was looked at."""
        keys = self.made.keys() | self.withdrawn.keys()
        stored: dict[str, dict[str, Row]] = defaultdict(dict)
        for node in nodes_with(reader, "Author", "key", keys, ["name", "key", "aliases", "tally"]):
            stored[node["key"]][node["id"]] = node
        for key in sorted(keys):
            nodes, made, withdrawn = stored.get(key, {}), self.made.get(key, []), self.withdrawn.get(key, set())
            before = _concerned(nodes, made, withdrawn) if nodes else {}
            mentions = [m for own in before.values() for m in own if m.paper not in withdrawn] + made
            people = connected(mentions, (m.circle for m in mentions)) if len(mentions) != 1 else [mentions]
            for (author, *aliases), person in zip(_ids(key, people, nodes), people, strict=True):
                earlier = {"name": _name(before.pop(author))} if author in before else {}
                row = keeping_edits(nodes.get(author), earlier, {"name": _name(person)})
                tally = orjson.dumps({m.paper: (m.spelling, m.circle) for m in person}, option=orjson.OPT_SORT_KEYS)
                row |= {"id": author, "key": key, "aliases": sorted(aliases) or None, "tally": tally.decode()}
                changes.put("Author", nodes.get(author), row)
                yield key, author, person
            for author in before:
                changes.put("Author", nodes[author], nodes[author] | {"aliases": None, "tally": None})
                changes.unclaimed["Author"].append(author)


def _ids(key: str, people: list[list[Mention]], nodes: dict[str, Row]) -> list[list[str]]:
    members = [[Member(make_id("lka_", f"{key}\n{m.paper}"), m.former) for m in person] for person in people]
    if not nodes:
        return [[min(person).seed] for person in members]
    aliases = {author: node["aliases"] or [] for author, node in nodes.items() if node["tally"]}
    return inherit_ids(members, aliases, nodes, [*aliases, *(alias for own in aliases.values() for alias in own)])


def _concerned(stored: dict[str, Row], made: list[Mention], withdrawn: set[str]) -> dict[str, list[Mention]]:
    """The mentions of those authors who lose one, or whom a new one may join."""
    marks = {mark for mention in made for mark in mention.circle}
    concerned = {}
    for author, node in stored.items():
        tally = orjson.loads(node["tally"] or "{}")
        if not withdrawn.isdisjoint(tally) or any(not marks.isdisjoint(circle) for _, circle in tally.values()):
            concerned[author] = [Mention(paper, name, circle, author) for paper, (name, circle) in tally.items()]
    return concerned


def _name(mentions: list[Mention]) -> str:
    return mentions[0].spelling if len(mentions) == 1 else commonest(Counter(m.spelling for m in mentions))
