"""Groups that merge and split, and the ids that follow them."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from litkg.text.spelling import make_id

T = TypeVar("T")


def connected(items: Sequence[T], marks: Iterable[Iterable[Hashable]]) -> list[list[T]]:
    """Group the items that share a mark, directly or through others. `marks` gives each item's."""
    # Not scipy's DisjointSet: ingest would then have to import scipy, which it otherwise does without.
    leader = list(range(len(items)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_with: dict[Hashable, int] = {}
    for index, own in enumerate(marks):
        for mark in own:
            if (other := first_with.setdefault(mark, index)) != index:
                leader[find(index)] = find(other)
    groups = defaultdict(list)
    for index, item in enumerate(items):
        groups[find(index)].append(item)
    return list(groups.values())


class Member(NamedTuple):
    seed: str  # the id of a node that this member founds
    former: str  # the id of the node that it has been part of, if any


def inherit_ids(
    groups: Sequence[Sequence[Member]],
    aliases: Mapping[str, Sequence[str]],
    standing: Container[str],
    taken: Iterable[str],
) -> list[list[str]]:
    """Each group's id, and then its aliases.

    When a node splits, each of its ids goes to the part with the member that founded it, or else to the largest part.
    So undoing a merge gives both nodes their ids back. Of the ids that a group gets, one that a node has (`standing`)
    stays in use. A group that gets none takes a seed that is not `taken`.
    """
    parts: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for index, group in enumerate(groups):
        for seed, former in group:
            if former:
                parts[former][index].append(seed)
    claims: dict[int, list[tuple[bool, int, str]]] = defaultdict(list)
    for former, seeds in parts.items():
        largest = min((-len(own), min(own), index) for index, own in seeds.items())[-1]
        for old in (former, *aliases.get(former, ())):
            heir = next((index for index, own in seeds.items() if old in own), largest)
            claims[heir].append((old not in standing, -len(seeds[heir]), old))
    used = {*taken, *(claim[-1] for own in claims.values() for claim in own)}
    return [
        list(dict.fromkeys(claim[-1] for claim in sorted(claims[index])))
        if index in claims
        else [_unused(min(group).seed, used)]
        for index, group in enumerate(groups)
    ]


def _unused(seed: str, used: set[str]) -> str:
    while seed in used:
        seed = make_id(seed[: seed.index("_") + 1], seed)
    used.add(seed)
    return seed
