"""Keywords of one meaning, as a kind of link."""

from typing import TYPE_CHECKING

from litkg.model.links import KEYWORD, End, LinkInputs, LinkKind

if TYPE_CHECKING:
    import pandas as pd


class SynonymLinks(LinkKind):
    """Each link leads to the commonest keyword of that meaning. An accepted one merges the two keywords."""

    name, edge, start, end = "synonyms", "PREDICTED_SYNONYM", KEYWORD, End("Keyword", "synonym_id", "synonym")
    symmetric = True

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        from litkg.model.synonyms.find import find_synonyms

        rejected = inputs.decided(self.edge, accepted=False)
        return find_synonyms(inputs.lexicon, inputs.synonyms, rejected, inputs.language, inputs.cache)
