"""Proposes the topics of each paper."""

import numpy as np
import pandas as pd

from litkg.arrays import blocks, entries, entry_rows, joined, places, sparse, with_values
from litkg.model.broader.hierarchy import ancestors
from litkg.model.broader.meanings import Meanings
from litkg.model.broader.names import Names, stemmed, without_brackets
from litkg.model.data.corpus import Corpus, passages_of
from litkg.model.topics.options import TopicOptions

_WHY = {
    "en": ("in the title", "in the abstract", "a narrower keyword", "predicted as a keyword"),
    "zh": ("见于标题", "见于摘要", "有下位关键词", "被预测为关键词"),
}


def find_topics(
    corpus: Corpus,
    options: TopicOptions,
    synonyms: pd.DataFrame,
    broader: pd.DataFrame,
    predictions: pd.DataFrame,
    language: str,
) -> pd.DataFrame:
    """The links to publish, with the columns paper_id, keyword_id, keyword, score and why."""
    meanings = Meanings.of(corpus, synonyms)
    is_topic, shape = (meanings.papers >= options.min_papers) & ~meanings.empty, meanings.given.shape
    text = without_brackets(corpus.keyword_text)
    names, stems = Names.of(text, stemmed(text.pieces), meanings, is_topic), stemmed(corpus.text.pieces)
    parts = [sparse(np.zeros(0, int), np.zeros(0, int), (0, len(meanings)))]
    for papers in blocks(np.arange(len(corpus)), 512):
        block = corpus.text.take(passages_of(papers))
        found = names.find(block, stems)
        size = (len(block), len(meanings))
        parts.append(sparse(block.passage[found.starts], found.meanings, size, np.where(found.exact, 1, 0.6)))
    counts = joined(parts)
    rows = pd.Index(corpus.papers["id"]).get_indexer(pd.Index(predictions["paper_id"]))
    columns = meanings.numbers(predictions["keyword_id"])
    known = (rows >= 0) & (columns >= 0)
    above = ancestors(*meanings.pairs(broader["keyword_id"], broader["broader_id"]), len(meanings))
    signs = [
        counts[0::2],
        0.25 * counts[1::2],
        1.5 * (meanings.given @ above),
        2 * sparse(rows[known], columns[known], shape, predictions["probability"].to_numpy(np.float32)[known]),
    ]
    total = signs[0] + signs[1] + signs[2] + signs[3]
    total = with_values(total, 1 - np.exp(-total.data))
    papers, topics, scores = entry_rows(total), total.indices, total.data.astype(np.float64).round(2)
    barred = meanings.numbers(corpus.rejected["keyword"])
    refusals = sparse(corpus.rejected["paper"].to_numpy(np.int64)[barred >= 0], barred[barred >= 0], shape)
    kept = is_topic[topics] & (scores >= options.min_score) & (entries(meanings.given + refusals, papers, topics) == 0)
    kept[kept] = places(papers[kept], scores[kept]) < options.max_per_paper
    papers, topics = papers[kept], topics[kept]
    strongest = np.argmax([entries(sign, papers, topics) for sign in signs], axis=0)
    table = {
        "paper_id": corpus.papers["id"].to_numpy(object)[papers],
        "keyword_id": meanings.ids[topics],
        "keyword": meanings.names[topics],
    }
    why = pd.array(np.array(_WHY[language], object)[strongest], "str")
    return pd.DataFrame(table, dtype="str").assign(score=scores[kept], why=why)
