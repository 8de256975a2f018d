from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litkg.arrays import places, sparse, strongest
from litkg.model.keywords.respelling import signatures
from litkg.model.keywords.spans import Spans
from litkg.model.keywords.vocabulary import DICTIONARY_WORD, Vocabulary
from litkg.text import document_frequency as tally
from litkg.text.segmentation import key_hashes, segment
from litkg.text.spelling import keyword_key
from litkg.text.tfidf import Terms
from tests.model.papers import corpus_from

seeded = settings(derandomize=True, max_examples=60, deadline=None)
PARTS = [
    "配电网",
    "故障",
    "電力",
    "ＡＢ",
    "C++",
    "networks",
    "Network",
    "3.5",
    "互联网+",
    " ",
    "-",
    "(",
    ")",
    "，",
    "_",
    "é",
    "😀",
    "\n",
]
texts = st.lists(st.sampled_from(PARTS), max_size=8).map("".join) | st.text(max_size=12)


@seeded
@given(st.lists(texts, max_size=5))
def test_a_passage_has_the_hash_of_its_keyword_key(passages):
    text = segment(passages)
    keys = [keyword_key(passage) for passage in passages]
    assert text.passage_hashes().tolist() == key_hashes(keys).tolist()
    assert len(set(text.passage_hashes().tolist())) == len(set(keys))


def test_spans_are_spelled_as_written():
    assert segment(["“基于 LSTM的负荷预测”。", "  Brain-computer\ninterfaces!", ""]).spelled() == [
        "基于 LSTM的负荷预测",
        "Brain-computer interfaces",
        "",
    ]


def found_in(title, keywords, dictionary=()):
    corpus = corpus_from([{"title": title, "keywords": keywords}])
    spans = Spans.with_phrases(corpus.text, Vocabulary.of(corpus, dictionary))
    spelled = corpus.text.spans(spans.starts, spans.ends).spelled()
    return dict(zip(spelled, spans.meanings.tolist(), strict=True)), corpus


def test_keywords_are_found_in_any_spelling_but_not_across_a_stop():
    keywords = ["brain computer interface", "CiteSpace", "C", "数据分析"]
    found, corpus = found_in("Brain-Computer Interfaces in Cite Space and C++: 数据，分析", keywords)
    known = {span: corpus.keywords["name"][number] for span, number in found.items() if number >= 0}
    assert known == {"Brain-Computer Interfaces": "brain computer interface", "Cite Space": "CiteSpace"}


def test_phrases_leave_out_function_words_at_their_edges_and_empty_words():
    found, _ = found_in("基于深度学习的故障研究", [])
    assert set(found) == {
        "深度",
        "学习",
        "故障",
        "深度学习",
        "故障研究",
        "学习的故障",
        "深度学习的故障",
        "学习的故障研究",
        "深度学习的故障研究",
    }


def test_a_known_or_dictionary_word_teaches_an_edge_that_jieba_missed():
    assert "电网故障" not in found_in("配电网故障", [])[0]
    assert "电网故障" in found_in("配电网故障", ["电网"])[0]
    assert found_in("配电网故障", [], dictionary=["电网"])[0]["电网"] == DICTIONARY_WORD


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("motor imagery (MI)", "Motor-imagery", True),
        ("electroencephalography (EEG)", "EEG", True),
        ("behavioural modelling", "behavioral modeling", True),
        ("支持向量机(SVM)", "支持向量机", True),
        ("poly(lactic acid)", "poly(vinyl alcohol)", False),
        ("奶牛", "牛奶", False),
        ("C", "C++", False),
    ],
)
def test_respellings(one, other, same):
    first, second = signatures(segment([one, other]))
    assert bool(set(first) & set(second)) == same


def test_tf_idf_by_hand():
    text = segment(["red red, fox", "red, fox", "red", "owl"])
    terms = Terms.of(text)
    red, fox = terms.lookup(key_hashes(["red", "fox"]))
    weights = np.array([(1 + np.log(2)) * np.log(1 + 4 / 3), np.log(1 + 4 / 2)])
    assert len(terms) == 2
    assert terms.weigh(terms.counts(text)).toarray()[0, [red, fox]] == pytest.approx(weights / np.linalg.norm(weights))


@seeded
@given(st.lists(st.lists(st.integers(1, 8), max_size=6), max_size=8))
def test_a_tally_counts_rows(rows):
    counter = tally.DocumentFrequency(100)
    for row in rows:
        counter.add(np.zeros(len(row), int), np.array(row, np.uint64))
    expected = Counter(value for row in rows for value in set(row))
    assert dict(zip(*map(list, counter.repeated()), strict=True)) == {k: n for k, n in expected.items() if n > 1}


def test_a_tally_keeps_repeated_counts_when_it_merges(monkeypatch):
    monkeypatch.setattr(tally, "_MOST_WAITING", 3)
    counter = tally.DocumentFrequency(10)
    for _ in range(7):
        counter.add(np.zeros(2, int), np.array([5, 9], np.uint64))
    assert [part.tolist() for part in counter.repeated()] == [[5, 9], [7, 7]]


@seeded
@given(st.lists(st.tuples(st.integers(0, 3), st.floats(-9, 9, width=32)), max_size=20))
def test_places_against_counting(rows):
    groups, scores = np.array([g for g, _ in rows], int), np.array([s for _, s in rows])
    expected = [
        sum(g == group and (s > score or (s == score and j < i)) for j, (g, s) in enumerate(rows))
        for i, (group, score) in enumerate(rows)
    ]
    assert places(groups, scores).tolist() == expected


def test_strongest_keeps_the_largest_of_each_row():
    matrix = sparse(np.array([0, 0, 0, 2]), np.array([0, 1, 2, 1]), (3, 3), np.array([2.0, 1, 3, 4]))
    assert strongest(matrix, 2).toarray().tolist() == [[2, 0, 3], [0, 0, 0], [0, 4, 0]]
