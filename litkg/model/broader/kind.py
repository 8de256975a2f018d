"""The hierarchy of keywords, as a kind of link."""

from typing import TYPE_CHECKING

from litkg.model.links import KEYWORD, End, LinkInputs, LinkKind

if TYPE_CHECKING:
    import pandas as pd


class BroaderLinks(LinkKind):
    name, edge, start, end = "broader", "PREDICTED_BROADER", KEYWORD, End("Keyword", "broader_id", "broader")
    accepted_edge = "BROADER"

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        from litkg.model.broader.find import find_broader

        accepted, rejected = (inputs.decided(self.edge, verdict) for verdict in (True, False))
        return find_broader(inputs.meanings, accepted, rejected, inputs.language)
