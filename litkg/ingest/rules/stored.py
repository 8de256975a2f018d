"""The rules that a graph keeps: copies of the user's files, and the decisions on pairs of keywords or institutions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from litkg.ingest.cleaning.affiliations import institution_key
from litkg.ingest.cleaning.classes import Taxonomy
from litkg.ingest.rules.authors import People
from litkg.store.graph import Reader, Store, Transaction
from litkg.text.spelling import keyword_key

SYNONYM, ALIAS, BROADER = "PREDICTED_SYNONYM", "PREDICTED_ALIAS", "PREDICTED_BROADER"
PARTNER = "PREDICTED_PARTNER"


class Rules(NamedTuple):
    """Keywords and institutions are given by their keys."""

    thesaurus: dict[str, str]  # keyword -> the name that it goes by, or "" for a stop keyword
    aliases: dict[str, str]  # institution -> the name that it goes by
    parents: dict[str, str]  # institution -> its parent's name
    taxonomy: Taxonomy
    people: People


class PairDecision(NamedTuple):
    """A reviewer's verdict on a link between two keywords or institutions. `accepted=None` undoes an earlier one."""

    edge: str  # PREDICTED_SYNONYM, PREDICTED_ALIAS, PREDICTED_BROADER or PREDICTED_PARTNER
    start: str  # a name, as is `end`
    end: str
    accepted: bool | None


def stored_rules(reader: Reader) -> Rules:
    """The rules in force: those of the files, with the accepted synonyms and aliases."""
    return _rules(reader.state("rules"))


def file_rules(reader: Reader) -> Rules:
    """What the user's files said when they were last read."""
    return _rules(reader.state("file-rules") or reader.state("rules"))


def _rules(stored: dict[str, Any] | None) -> Rules:
    return Rules(**{name: {} for name in Rules._fields} | (stored or {}))


def pair_decisions(reader: Reader) -> list[PairDecision]:
    """The decisions on pairs that stand, oldest first."""
    return [PairDecision(*decision) for decision in reader.state("pair-decisions") or ()]


def standing(decisions: Iterable[PairDecision]) -> list[PairDecision]:
    """The last decision on each pair, unless it undoes. Only a broader link has a direction."""
    latest: dict[tuple[str, ...], PairDecision] = {}
    for decision in decisions:
        keys = list(
            map(institution_key if decision.edge in (ALIAS, PARTNER) else keyword_key, (decision.start, decision.end))
        )
        pair = (decision.edge, *(keys if decision.edge == BROADER else sorted(keys)))
        if latest.get(pair) != decision:  # a repeated decision keeps its place, since order decides a merged name
            latest.pop(pair, None)
            latest[pair] = decision
    return [decision for decision in latest.values() if decision.accepted is not None]


def adopt_rules(store: Store, parts: dict[str, Any], decided: Sequence[PairDecision] = ()) -> bool:
    """Take over some of the files' rules, and decisions on pairs. Return whether any is new."""
    held = file_rules(store), pair_decisions(store)
    wanted = held[0]._replace(**parts), standing([*held[1], *decided])
    if wanted != held:
        store.write(lambda tx: put_rules(tx, *wanted))
    return wanted != held


def put_rules(tx: Transaction, files: Rules, decisions: Sequence[PairDecision]) -> None:
    """Store the rules. If that changes those in force, they are marked as not yet applied to the papers."""
    rules = with_decisions(files, decisions)
    tx.set_state("file-rules", files._asdict())
    tx.set_state("pair-decisions", decisions)
    if rules != stored_rules(tx):
        tx.set_state("rules", rules._asdict())
        tx.set_state("rules-applied", False)
        targets = {key: keyword_key(name) for key, name in rules.thesaurus.items()}
        tx.set_state("thesaurus", {key: target for key, target in targets.items() if target != key})


def with_decisions(files: Rules, decisions: Sequence[PairDecision]) -> Rules:
    """The files' rules, and a further line for each accepted synonym and alias."""
    synonyms, aliases = ([d for d in decisions if d.accepted and d.edge == edge] for edge in (SYNONYM, ALIAS))
    names = _merged(files.aliases, aliases, institution_key)
    # A merged institution keeps the parent that the file gave it, unless the one that it joins has its own.
    inherited = {institution_key(names[key]): parent for key, parent in files.parents.items() if key in names}
    parents = inherited | files.parents
    return files._replace(thesaurus=_merged(files.thesaurus, synonyms, keyword_key), aliases=names, parents=parents)


def _merged(lines: dict[str, str], merges: Iterable[PairDecision], key: Callable[[str], str]) -> dict[str, str]:
    """What goes by the name of a merge's start gets the name of its end. Stop keywords stay dropped."""
    names = dict(lines)
    members = defaultdict(set)
    for own, name in names.items():
        members[key(name)].add(own)
    for merge in merges:
        start, end = (names.get(key(name), name) for name in (merge.start, merge.end))
        if key(start) and key(end) and key(start) != key(end):
            moved = members.pop(key(start), set()) | {key(start), key(end)}
            members[key(end)] |= moved
            names |= dict.fromkeys(moved, end)
    return names
