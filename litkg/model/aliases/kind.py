"""Institutions' other names, as a kind of link."""

from typing import TYPE_CHECKING

from litkg.model.links import INSTITUTION, End, LinkInputs, LinkKind

if TYPE_CHECKING:
    import pandas as pd


class AliasLinks(LinkKind):
    """Each link leads to the institution's commonest name. An accepted one merges the two nodes."""

    name, edge = "aliases", "PREDICTED_ALIAS"
    start, end = INSTITUTION, End("Institution", "alias_id", "alias")
    symmetric = True

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        from litkg.model.aliases.find import find_aliases

        return find_aliases(inputs.corpus, inputs.decided(self.edge, accepted=False), inputs.language)
