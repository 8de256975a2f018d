"""What the predicted links add for a few topics."""

import numpy as np
from pydantic import BaseModel

from litkg.search.link_index import LinkIndex, Way

_COMMONEST = 40


class TopicGain(BaseModel):
    keyword: str
    before: int  # papers that have the keyword
    after: int  # with those that its synonyms, narrower keywords and predicted links add


def topic_gains(links: LinkIndex, count: int = 5) -> list[TopicGain]:
    """For keywords at even steps through the commonest. Those that gain most would flatter a run."""
    papers = np.bincount(links.keywords[links.ways <= Way.INDEXER], minlength=len(links.keyword_ids))
    commonest = np.argsort(-papers, kind="stable")[: min(_COMMONEST, np.count_nonzero(papers > 1))]
    gains = []
    for keyword in commonest[:: max(1, len(commonest) // count)][:count].tolist():
        topic = links.topic(keyword)
        same, narrower = links.edges_of(topic.synonyms), links.edges_of(topic.narrower)
        edges = np.concatenate([same[links.ways[same] < Way.REJECTED], narrower[links.ways[narrower] <= Way.INDEXER]])
        after = len(np.unique(links.papers[edges]))
        gains.append(TopicGain(keyword=links.name(keyword), before=papers[keyword], after=after))
    return gains
