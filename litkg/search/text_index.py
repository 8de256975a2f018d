"""The words of titles, abstracts and keywords, in a tantivy index. A user's text reaches it only as terms."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Filter, Occur, Query

from litkg.text.spelling import HAN, normalise

WEIGHTS = {"title": 1.5, "keywords": 1.5, "abstract": 1.0}
_HAN_RUN = re.compile(f"[{HAN}]+")
_ANALYSER = "litkg"
_K1 = 1.2  # of tantivy's BM25


class Within(NamedTuple):
    """The papers to search among. None allows all."""

    years: tuple[int, int] | None = None
    rows: NDArray[Any] | None = None


class Found(NamedTuple):
    rows: NDArray[np.int64]
    scores: NDArray[np.float64]


@cache
def _analyser() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (Filter.remove_long(100), Filter.lowercase(), Filter.ascii_fold(), Filter.stemmer("english")):
        builder = builder.filter(step)
    return builder.build()


def _spaced(text: str) -> str:
    """Chinese as overlapping pairs of characters, and the last character of each run alone."""
    if text.isascii():
        return text
    return _HAN_RUN.sub(lambda run: f" {' '.join(run[0][at : at + 2] for at in range(len(run[0])))} ", normalise(text))


def terms_of(text: str) -> list[str]:
    """The terms that stand in a row wherever a text occurs."""
    terms = _analyser().analyze(_spaced(text))
    return terms[:-1] if len(terms) > 1 and _HAN_RUN.fullmatch(terms[-2]) and terms[-2][1:] == terms[-1] else terms


def write_text_index(folder: Path, papers: Iterable[tuple[str, str, Sequence[str], int]]) -> None:
    """`papers` gives each one's title, abstract, keywords and year, in the order of their rows."""
    schema = tantivy.SchemaBuilder()
    for field in WEIGHTS:
        schema.add_text_field(field, tokenizer_name=_ANALYSER)
    schema.add_integer_field("row", indexed=True, fast=True)
    schema.add_integer_field("year", indexed=True, fast=True)
    index = tantivy.Index(schema.build(), path=str(folder))
    index.register_tokenizer(_ANALYSER, _analyser())
    writer = index.writer(heap_size=256_000_000, num_threads=1)  # one order of papers, so that ties fall alike
    for row, (title, abstract, keywords, year) in enumerate(papers):
        texts = {"title": _spaced(title), "abstract": _spaced(abstract), "keywords": list(map(_spaced, keywords))}
        writer.add_document(tantivy.Document.from_dict({**texts, "row": row, "year": year}, index.schema))
    writer.commit()
    writer.wait_merging_threads()


class TextIndex:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        self._schema, self._searcher = index.schema, index.searcher()

    def any_word(self, terms: Sequence[str], within: Within, depth: int) -> Found:
        """The best papers by BM25."""
        whole = [term for at, term in enumerate(terms) if not (at and len(term) == 1 and terms[at - 1][1:] == term)]
        return self._best(_either(self._anywhere([term]) for term in dict.fromkeys(whole)), within, depth)

    def holding(self, field: str, phrases: Sequence[Sequence[str]], within: Within, depth: int) -> Found:
        """Papers that have one of these runs of terms in a field."""
        return self._best(_either(self._phrase(field, terms) for terms in phrases), within, depth)

    def counts(self, field: str, terms: Sequence[str], within: Within, depth: int) -> Found:
        """How often papers have a run of terms in a field, scaled to a text of the usual length, from BM25."""
        found, papers = self._best(self._phrase(field, terms), within, depth), self._searcher.num_docs
        having = np.array([self._searcher.doc_freq(field, term) for term in terms])
        saturation = (found.scores / (_K1 + 1) / np.log1p((papers - having + 0.5) / (having + 0.5)).sum()).clip(max=0.9)
        return Found(found.rows, _K1 * saturation / (1 - saturation))

    def places(self, terms: Sequence[str], rows: Sequence[int]) -> dict[int, list[str]]:
        """For each of some papers, the fields that hold the terms in a row, and "words" if it has each one."""
        every_word = Query.boolean_query([(Occur.Must, self._anywhere([term])) for term in dict.fromkeys(terms)])
        tests = {field: self._phrase(field, terms) for field in WEIGHTS} | {"words": every_word}
        # Each test that a paper passes adds a bit to its score.
        bits = [(Occur.Should, Query.const_score_query(test, 2**bit)) for bit, test in enumerate(tests.values())]
        wanted = Query.const_score_query(Query.term_set_query(self._schema, "row", list(rows)), 0)
        found = self._best(Query.boolean_query([(Occur.Must, wanted), *bits]), Within(), len(rows))
        scored = zip(found.rows.tolist(), found.scores.tolist(), strict=True)
        return {row: [name for bit, name in enumerate(tests) if int(score) >> bit & 1] for row, score in scored}

    def _anywhere(self, terms: Sequence[str]) -> Query:
        return _either(Query.boost_query(self._phrase(field, terms), weight) for field, weight in WEIGHTS.items())

    def _phrase(self, field: str, terms: Sequence[str]) -> Query:
        if len(terms[-1]) == 1 and _HAN_RUN.match(terms[-1]):  # a last lone character may start a pair
            if len(terms) == 1:
                return Query.regex_query(self._schema, field, f"{terms[0]}.?")
            return Query.phrase_prefix_query(self._schema, field, list(terms))
        if len(terms) == 1:
            return Query.term_query(self._schema, field, terms[0])
        return Query.phrase_query(self._schema, field, list(terms))

    def _best(self, query: Query, within: Within, depth: int) -> Found:
        filters = []
        if within.years:
            filters.append(Query.range_query(self._schema, "year", tantivy.FieldType.Integer, *within.years))
        if within.rows is not None:
            filters.append(Query.term_set_query(self._schema, "row", within.rows.tolist()))
        if filters:
            tests = [(Occur.Must, Query.const_score_query(test, 0)) for test in filters]
            query = Query.boolean_query([(Occur.Must, query), *tests])
        hits = self._searcher.search(query, max(1, min(depth, self._searcher.num_docs)), count=False).hits
        rows = self._searcher.fast_field_values("row", [address for _, address in hits])
        return Found(np.array(rows, np.int64), np.array([score for score, _ in hits], np.float64))


def _either(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])
