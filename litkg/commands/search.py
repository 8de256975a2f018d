"""Search: the papers on a topic, best first, each with how it was found."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from litkg.commands.query import QueryResult
from litkg.errors import InputError
from litkg.queries.parameters import year_range
from litkg.queries.title_search import MAX_CHARACTERS
from litkg.search.index import SearchIndex, index_version, open_index
from litkg.search.link_index import Array, Way
from litkg.search.ranking import Ranking, rank
from litkg.search.text_index import Within, terms_of
from litkg.text.spelling import keyword_id, keyword_key, normalise
from litkg.text.table import text_table

if TYPE_CHECKING:
    from litkg.library import Library

COLUMNS = ["paper_id", "title", "year", "score", "why", "found_by", "missed_by_text_search", "authors", "venue", "doi"]
_FACTS = {Way.AUTHORS: "authors", Way.ACCEPTED: "accepted", Way.INDEXER: "indexer"}
_WHY = {
    "authors": ("its authors gave the keyword “{}”", "作者关键词“{}”"),
    "accepted": ("a review accepted the keyword “{}”", "审核接受的关键词“{}”"),
    "indexer": ("indexed under “{}”", "标引词“{}”"),
    "synonym": ("has the synonym “{}”", "有同义关键词“{}”"),
    "narrower": ("has the narrower keyword “{}”", "有下位关键词“{}”"),
    "title": ("in the title", "见于标题"),
    "keywords": ("inside one of its keywords", "见于关键词之中"),
    "abstract": ("in the abstract", "见于摘要"),
    "words": ("has all the words", "含有全部检索词"),
    "similar": ("shares words or topics with the best hits", "与最相关的论文用词或主题相近"),
}


class SearchResult(QueryResult):
    """`missed_by_text_search` marks a paper whose title, abstract and keywords lack one of the words searched for."""

    def lines(self) -> list[str]:
        rows = [["*" * r["missed_by_text_search"], r["score"], r["year"], r["title"], r["why"]] for r in self.rows]
        return text_table(["", "score", "year", "title", "why"], rows, decimals=2) if rows else []

    def headline(self) -> str:
        missed = sum(row["missed_by_text_search"] for row in self.rows)
        return f"Papers: {len(self.rows):,}. Of these, a search for the words would miss {missed:,} (*)."


def search(library: "Library", text: str, *, limit: int = 20, years: str | int | None = None) -> SearchResult:
    """The papers on a topic, best first. The text may be a keyword or any words. `years` is such as "2018-2022"."""
    with library.store() as store:
        index, thesaurus = library.kept(
            "search", index_version(store), lambda: (open_index(store), store.state("thesaurus") or {})
        )
    return SearchResult.of(
        library, store, COLUMNS, search_index(index, thesaurus, text, library.settings.language, limit, years)
    )


def search_index(
    index: SearchIndex,
    thesaurus: dict[str, str],
    text: str,
    language: str,
    limit: int,
    years: str | int | None = None,
    among: Array | None = None,
    skip: int = 0,
) -> list[dict[str, Any]]:
    """The best `limit` hits, less the first `skip`. `among` has the index's rows of the papers to search."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text to search for is longer than {MAX_CHARACTERS:,} characters")
    text = text.encode(errors="replace").decode()
    if not (terms := terms_of(text)):
        raise InputError("the text to search for has no letter or digit")
    if limit < 1:
        raise InputError("the limit must be at least 1")
    within, key = Within(year_range(years) if years else None, among), keyword_key(text)
    keyword = index.links.keyword(keyword_id(thesaurus.get(key, key)))
    ranking = rank(index, text, keyword, within, limit)
    ranking = replace(ranking, rows=ranking.rows[skip:], scores=ranking.scores[skip:], edges=ranking.edges[skip:])
    chinese = language == "zh" or (language == "auto" and not normalise(text).isascii())
    return _rows(index, ranking, terms, keyword, chinese)


def _rows(
    index: SearchIndex, ranking: Ranking, terms: list[str], keyword: int | None, chinese: bool
) -> list[dict[str, Any]]:
    links, papers, rows = index.links, ranking.rows.tolist(), []
    places = index.text.places(terms, papers) if papers else {}
    for paper, score, edge in zip(papers, ranking.scores.tolist(), ranking.edges.tolist(), strict=True):
        if edge < 0:
            place = next(iter(places[paper]), "similar")
            way, why = "similar" if place == "similar" else "text", _WHY[place][chinese]
        elif links.ways[edge] in _FACTS:
            other = int(links.keywords[edge])
            related = "synonym" if other in ranking.topic.synonyms else "narrower"
            way = _FACTS[links.ways[edge]] if other == keyword else related
            why = _WHY[way][chinese].format(links.name(other))
        else:
            way, why = "predicted", links.reason(edge)
        found = {"score": round(score, 3), "why": why, "found_by": way, "missed_by_text_search": not places[paper]}
        row = links.paper(paper) | found
        rows.append({column: row[column] for column in COLUMNS})
    return rows
