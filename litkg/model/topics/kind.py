"""What a paper is about, as a kind of link."""

from typing import TYPE_CHECKING

from litkg.model.links import KEYWORD, PAPER, LinkInputs, LinkKind

if TYPE_CHECKING:
    import pandas as pd


class TopicLinks(LinkKind):
    name, edge, start, end = "topics", "PREDICTED_TOPIC", PAPER, KEYWORD

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        import pandas as pd

        from litkg.model.topics.find import find_topics

        accepted = pd.DataFrame(
            inputs.decided("PREDICTED_BROADER", accepted=True), columns=["keyword_id", "broader_id"]
        )
        broader = pd.concat([inputs.tables["broader"], accepted])
        return find_topics(inputs.meanings, inputs.topics, broader, inputs.tables["keywords"], inputs.language)
