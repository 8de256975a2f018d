"""The one list of the kinds of predicted link. This module loads no heavy library."""

from litkg.errors import InputError
from litkg.model.aliases.kind import AliasLinks
from litkg.model.broader.kind import BroaderLinks
from litkg.model.classes.kind import ClassLinks
from litkg.model.institutions.kind import AffiliationLinks, PartnerLinks
from litkg.model.keywords.kind import KeywordLinks
from litkg.model.links import LinkKind
from litkg.model.synonyms.kind import SynonymLinks
from litkg.model.topics.kind import TopicLinks

KEYWORDS, CLASSES, SYNONYMS = KeywordLinks(), ClassLinks(), SynonymLinks()
AFFILIATIONS, PARTNERS = AffiliationLinks(), PartnerLinks()
# In the order of fitting and scoring: a kind may use the links of those before it.
KINDS: tuple[LinkKind, ...] = (
    KEYWORDS,
    CLASSES,
    SYNONYMS,
    BroaderLinks(),
    TopicLinks(),
    AliasLinks(),
    AFFILIATIONS,
    PARTNERS,
)


def kind_named(name: str) -> LinkKind:
    for kind in KINDS:
        if kind.name == name:
            return kind
    raise InputError(f"no kind of link is called {name!r}; there are {', '.join(kind.name for kind in KINDS)}")
