"""The links that a paper's keywords, affiliations, classes and review decisions give it under a set of rules."""

from collections.abc import Iterable
from functools import lru_cache, partial

from litkg.ingest.cleaning.affiliations import institution_key, institution_kind, parse_affiliation
from litkg.ingest.cleaning.classes import concept_chain
from litkg.ingest.rules.stored import Rules
from litkg.ingest.sync.entries import Fields
from litkg.ingest.sync.provenance import Decision, Ledger, Link, PropertyVote
from litkg.text.spelling import keyword_id, keyword_key, make_id

_CACHED = 1 << 17
# A name from a review or from an edge added in Cypher. It names a node only if no record does.
FALLBACK_NAME = "fallback"
# An indexer's spelling, such as "Neural Networks, Computer". It names a keyword only if no author's does.
INDEXED_NAME = "indexed"
# By label: the edges that an accepted and a rejected link become.
_DECIDED_EDGES = {
    "Keyword": ("HAS_KEYWORD", "REJECTED_KEYWORD"),
    "Concept": ("INSTANCE_OF", "REJECTED_CLASS"),
    "Institution": ("PUBLISHED", "REJECTED_PUBLISHED"),
}


def _institution_id(key: str) -> str:
    return make_id("lki_", key)


def _concept_id(code: str, name: str) -> str:
    return make_id("lkc_", f"code {code}" if code else f"name {keyword_key(name) or name}")


class Linker:
    def __init__(self, rules: Rules) -> None:
        self._rules, self.people = rules, rules.people
        # A node's own id -> the id and the name that the rules give it, or None for a stop keyword.
        self._renamed: dict[str, tuple[str, str] | None] = {
            keyword_id(key): (keyword_id(keyword_key(name)), name) if name else None
            for key, name in rules.thesaurus.items()
        } | {
            _institution_id(key): (_institution_id(institution_key(name)), name) for key, name in rules.aliases.items()
        }
        # For each list of a record: the function that gives the link of one of its items.
        self.makers = [
            (field, lru_cache(_CACHED)(make))
            for field, make in (
                ("keywords", partial(self._keyword, "author", "name")),
                ("index_terms", partial(self._keyword, "indexer", INDEXED_NAME)),
                ("affiliations", self._affiliation),
                ("classes", self._class),
            )
        ]

    def of_fields(self, fields: Fields) -> list[Link]:
        """One link for each keyword, institution and class, however often the records name it."""
        links: dict[str, Link] = {}
        for field, make in self.makers:
            for text in sorted(getattr(fields, field)):
                if link := make(text):
                    links.setdefault(link.origin, link)
        return list(links.values())

    def of_decisions(self, decisions: Iterable[Decision]) -> list[Link]:
        """Of decisions on keywords that the thesaurus has merged, the latest counts."""
        return list({link.target: link for link in map(self.of_decision, decisions) if link}.values())

    def of_decision(self, decision: Decision) -> Link | None:
        """The edge that a stored decision gives, unless the thesaurus drops its keyword."""
        fact, rejection = _DECIDED_EDGES[decision.label]
        edge, source = (fact, "accepted") if decision.accepted else (rejection, None)
        if decision.label == "Concept":
            link = self._class(decision.name)
        elif decision.label == "Institution":
            claim = self._claim(origin := self.origin(decision), {FALLBACK_NAME: decision.name})
            link = claim and Link(edge, source, origin, (claim,))
        else:
            link = self._keyword("accepted", FALLBACK_NAME, decision.name)
        return link and link._replace(edge=edge, source=source)

    def decide(self, ledger: Ledger, decision: Decision) -> None:
        """Enter a decision. It overrules earlier ones on that node or its synonyms, and edits to their edges."""
        origin = self.origin(decision)

        def target(node: str) -> str:
            return (self._renamed.get(node) or [node])[0]

        def stands(earlier: Decision) -> bool:
            own = self.origin(earlier)
            return own != origin and (target(own) != target(origin) or earlier.accepted == decision.accepted)

        def is_overruled(edge: str, source: str | None, node: str) -> bool:
            decided = edge == _DECIDED_EDGES[decision.label][1] or source == "accepted"
            return decided and target(node) == target(origin)

        ledger.decisions = [*filter(stands, ledger.decisions), *([decision] if decision.accepted is not None else [])]
        ledger.deleted = [link for link in ledger.deleted if not is_overruled(*link)]
        ledger.added = [link for link in ledger.added if not is_overruled(*link[:3])]

    def origin(self, decision: Decision) -> str:
        """The id of the node that a stored decision names, before any thesaurus."""
        if decision.label == "Concept":
            return _concept_id(*concept_chain(decision.name, self._rules.taxonomy)[0])
        if decision.label == "Institution":
            return _institution_id(institution_key(decision.name))
        return keyword_id(keyword_key(decision.name))

    def of_added(self, link: Link) -> Link:
        """An edge that was added in Cypher follows merges, but no stop list takes it away."""
        name = {FALLBACK_NAME: link.claims[0][1][FALLBACK_NAME]}
        claim = self._claim(link.origin, name) or (link.origin, {})
        return link._replace(claims=((claim[0], claim[1] | name),))

    def is_retired(self, node: str) -> bool:
        """Whether the rules have merged this node into another, or dropped it."""
        return node in self._renamed and (self._renamed[node] or [""])[0] != node

    def _claim(self, node: str, values: dict[str, str]) -> PropertyVote | None:
        if node not in self._renamed:
            return node, values
        if not (renamed := self._renamed[node]):
            return None
        target, name = renamed
        return target, values | {"name": name} | ({"aliases": node} if target != node else {})

    def _keyword(self, source: str, vote: str, name: str) -> Link | None:
        origin = keyword_id(key := keyword_key(name))
        claim = self._claim(origin, {vote: name})
        return Link("HAS_KEYWORD", source, origin, (claim,)) if key and claim else None

    def _class(self, label: str) -> Link | None:
        chain = concept_chain(label, self._rules.taxonomy)
        claims = tuple((_concept_id(code, name), _given(code=code, name=name)) for code, name in chain)
        return Link("INSTANCE_OF", None, claims[0][0], claims) if claims else None

    def _affiliation(self, text: str) -> Link | None:
        ahead = _institutions_in(text)
        if not ahead:
            return None
        origin = _institution_id(institution_key(ahead[0]["name"]))
        claims: dict[str, dict[str, str]] = {}
        while ahead:
            own = ahead.pop(0)
            node, values = self._claim(_institution_id(institution_key(own["name"])), own) or ("", {})
            if node in claims:  # an alias has made a unit its own parent
                continue
            claims[node] = values | (_given(kind=institution_kind(values["name"])) if "aliases" in values else {})
            if parent := self._rules.parents.get(institution_key(values["name"])):
                first, *above = _institutions_in(parent) or [{}]
                ahead = [first | {"name": parent}, *above]
        return Link("PUBLISHED", None, origin, tuple(claims.items()))


def _institutions_in(text: str) -> list[dict[str, str]]:
    """The properties of an institution, and then of its parents."""
    found = parse_affiliation(text)
    return [_given(name=n, kind=k, region=r) for n, k, r in zip(found.chain, found.kinds, found.regions, strict=True)]


def _given(**values: str) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}
