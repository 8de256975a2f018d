"""The corpora of a data folder: tables with a title, an abstract and keywords in fixed columns."""

import pandas as pd

from litkg.text.spelling import keyword_key

CORPORA = ["zh_mixed", "en_bci", "en_social"]
TITLE, ABSTRACT, KEYWORDS = 0, 4, 5


def read_papers(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def keyword_lists(papers):
    """For each paper, its keywords' names by their keys."""
    return [{key: name for name in cell.split(";") if (key := keyword_key(name))} for cell in papers.iloc[:, KEYWORDS]]


def with_keywords(papers, lists):
    papers = papers.copy()
    papers.iloc[:, KEYWORDS] = [";".join(names.values()) for names in lists]
    return papers


def rows_by_title(papers):
    """A function from titles, as litkg has cleaned them, to the papers' row numbers, or -1."""
    rows = {keyword_key(title): row for row, title in enumerate(papers.iloc[:, TITLE])}
    return lambda titles: [rows.get(keyword_key(title), -1) for title in titles]
