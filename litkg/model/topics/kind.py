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

        synonyms, broader, keywords = (inputs.tables[name] for name in ("synonyms", "broader", "keywords"))
        if accepted := inputs.decided("PREDICTED_BROADER", accepted=True):
            names = inputs.corpus.keywords.set_index("id")["name"]
            sure = pd.DataFrame(accepted, columns=["keyword_id", "broader_id"]).assign(score=1.0, why="")
            sure = sure.assign(keyword=sure["keyword_id"].map(names), broader=sure["broader_id"].map(names))
            broader = pd.concat([broader, sure.dropna()], ignore_index=True)
        return find_topics(inputs.corpus, inputs.topics, synonyms, broader, keywords, inputs.language)
