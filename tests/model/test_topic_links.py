"""Synonyms, broader keywords, topics and institutions' other names, on small invented fields."""

import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from litkg.arrays import sparse
from litkg.errors import InputError
from litkg.model.aliases.find import find_aliases
from litkg.model.broader.find import find_broader
from litkg.model.broader.hierarchy import acyclic
from litkg.model.kinds import KEYWORDS
from litkg.model.lexicon.latent import latent_vectors
from litkg.model.lexicon.lexicon import Lexicon
from litkg.model.lexicon.meanings import Meanings
from litkg.model.synonyms import encoder
from litkg.model.synonyms.find import find_synonyms
from litkg.model.synonyms.options import SynonymOptions
from litkg.model.synonyms.publishable import worth_publishing
from litkg.model.topics.find import find_topics
from litkg.model.topics.options import TopicOptions
from litkg.model.topics.similar_papers import SimilarPapers
from tests.model.papers import corpus_from, id_of, paper_id

# Each field has words of its own, and keywords that its papers take in turn.
FIELDS = {
    "limb cortex rhythm cursor electrode": ["motor imagery (MI)"] * 2 + ["Motor imagery", "MI"],
    "entropy channel bound code capacity": ["mutual information (MI)", "mutual information"],
    "pigment dye textile fibre loom": ["colour fastness", "color fastness"],
    "馈线 短路 行波 录波 测距": ["故障定位", "故障定位", "故障定位方法", "配电网故障定位"],
    "土壤 作物 灌溉 施肥 产量": ["养分评价", "养分评估"],
    "pipe valve pump seal flange": ["linear model", "linear model", "non-linear model", "type 1 seal", "type 2 seal"],
}
EXTRA = [
    {"title": "行波故障定位的误差", "abstract": "馈线 短路"},
    {"title": "Cursor control", "abstract": "Motor imagery moves a cursor. Motor imagery needs an electrode."},
    {"title": "The mi of a scale", "abstract": "A note, mi, and again mi."},
    {"title": "另一篇故障定位论文", "rejected": ["故障定位"]},
    {"title": "Indexed only", "index_terms": ["故障定位"]},
]


def rows():
    draw = random.Random(0)
    made = [
        {
            "title": f"{' '.join(draw.sample(words.split(), 3))} {n}",
            "abstract": words,
            "keywords": [names[n % len(names)]],
        }
        for words, names in FIELDS.items()
        for n in range(20)
    ]
    return made + EXTRA


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.of(corpus_from(rows()))


def synonyms(lexicon, rejected=(), cache=None, **options):
    return find_synonyms(lexicon, SynonymOptions(**options), rejected, "en", cache)


def groups(table):
    return {frozenset([centre, *rows["keyword"]]) for centre, rows in table.groupby("synonym")}


@pytest.fixture(scope="module")
def meanings(lexicon):
    return Meanings.of(lexicon, synonyms(lexicon))


def test_synonyms_join_one_meaning_and_never_two(lexicon):
    table = synonyms(lexicon)
    found = {group - {"MI"} for group in groups(table)}
    assert found == {
        frozenset(names)
        for names in (
            ["motor imagery (MI)", "Motor imagery"],
            ["mutual information (MI)", "mutual information"],
            ["colour fastness", "color fastness"],
            ["故障定位", "故障定位方法"],
            ["养分评价", "养分评估"],
        )
    }
    assert table.set_index("keyword").loc["故障定位方法", "synonym"] == "故障定位"
    assert table["score"].between(0.5, 1).all() and table["why"].str.len().min() > 10


def test_a_rejected_pair_stays_apart(lexicon):
    table = synonyms(lexicon, [(id_of("养分评估"), id_of("养分评价"))])
    assert groups(synonyms(lexicon)) - groups(table) == {frozenset(["养分评价", "养分评估"])}


def test_an_abbreviation_is_learnt_from_a_definition_in_an_abstract():
    made = [
        {"title": f"核函数 分类 {n}", "abstract": "核函数 分类 间隔", "keywords": [["支持向量机", "SVM"][n % 2]]}
        for n in range(8)
    ]
    made[1]["abstract"] += " 采用支持向量机(Support Vector Machine, SVM)分类"
    assert groups(synonyms(Lexicon.of(corpus_from(made)))) == {frozenset(["支持向量机", "SVM"])}


def test_the_encoder_is_asked_once_for_each_name(lexicon, tmp_path, monkeypatch):
    asked = []

    def by_field(names, _):
        asked.extend(names)
        return np.eye(len(names), dtype=np.float32)

    monkeypatch.setattr(encoder, "_encode", by_field)
    first, second = (synonyms(lexicon, cache=tmp_path, encoder="some/model") for _ in range(2))
    assert first.equals(second) and len(asked) == len(set(asked)) > 5


def test_an_encoder_that_cannot_be_loaded_is_one_line(lexicon, tmp_path):
    with pytest.raises(InputError, match=r"synonyms.encoder"):
        synonyms(lexicon, cache=tmp_path, encoder=str(tmp_path / "no" / "such" / "folder"))


def test_broader_keywords_follow_the_wording_and_the_decisions(meanings):
    link = (id_of("配电网故障定位"), id_of("故障定位"))
    assert find_broader(meanings, [], [], "zh")[["keyword", "broader"]].to_numpy().tolist() == [
        ["配电网故障定位", "故障定位"]
    ]
    assert find_broader(meanings, [], [link], "zh").empty
    assert find_broader(meanings, [link[::-1]], [], "zh").empty, "it would close a cycle"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(lambda link: link[0] != link[1]), min_size=1))
def test_links_are_dropped_only_to_break_cycles(links):
    kept = acyclic(*np.array(links).T, 7)
    graph = nx.DiGraph([link for link, keep in zip(links, kept, strict=True) if keep])
    assert nx.is_directed_acyclic_graph(graph)
    assert all(nx.has_path(graph, end, start) for (start, end), keep in zip(links, kept, strict=True) if not keep)


def topics(meanings, **options):
    table = find_topics(
        meanings, TopicOptions(**options), find_broader(meanings, [], [], "en"), KEYWORDS.no_links(), "en"
    )
    return table[table["publishable"]].set_index("paper_id")


def test_topics_come_from_mentions_and_narrower_keywords(meanings):
    table, (titled, twice, note, rejected, indexed) = topics(meanings, min_score=0.3), map(paper_id, EXTRA)
    assert table.loc[titled, "keyword"] == "故障定位" and "named in the title" in table.loc[titled, "why"]
    assert table.loc[twice, "keyword"] == "motor imagery (MI)"
    narrower = [paper_id(row) for row in rows() if row.get("keywords") == ["配电网故障定位"]]
    found = table[table["keyword"] == "故障定位"]
    assert found.loc[narrower, "why"].str.startswith("has a narrower keyword").all()
    assert not {note, rejected, indexed} & set(table.index)


def test_topics_are_bounded_and_common(meanings):
    assert topics(meanings, min_score=0.05, max_per_paper=1).index.is_unique
    assert set(topics(meanings, min_score=0.05, min_papers=17)["keyword"]) < set(
        topics(meanings, min_score=0.05)["keyword"]
    )


def test_at_full_rank_the_estimate_from_similar_papers_is_a_ridge_regression():
    draw = np.random.default_rng(0)
    texts, about = draw.random((80, 6), np.float32), (draw.random((80, 3)) < 0.4).astype(np.float32)
    labelled = np.arange(80) % 4 > 0
    fitted = SimilarPapers.fit(
        latent_vectors(csr_array(texts)), csr_array(about), csr_array(about * labelled[:, None]), labelled
    )

    def ridge(rows, targets):
        return texts[0] @ np.linalg.solve(texts[rows].T @ texts[rows] + np.eye(6), texts[rows].T @ targets[rows])

    others = about * (np.arange(80) > 0)[:, None]  # a paper's own evidence is left out of its estimate
    assert fitted(np.array([0])).toarray()[0] == pytest.approx(
        ridge(slice(None), others) + ridge(labelled, about), abs=0.02
    )


def test_a_paper_is_given_one_name_of_a_thing_and_none_of_its_own(meanings):
    has_one = next(row for row in rows() if row.get("keywords") == ["养分评价"])
    proposed = [(has_one, "养分评估", 0.9), (EXTRA[1], "Motor imagery", 0.4), (EXTRA[1], "motor imagery (MI)", 0.5)]
    proposed += [
        (EXTRA[1], "cursor control", 0.6),
        (EXTRA[1], "Cursor controlling (CC)", 0.5),
        (EXTRA[1], "CC", 0.4),
        (EXTRA[1], "needs an", 0.25),
        (EXTRA[0], "特点分析", 0.9),
        (EXTRA[0], "建国以来", 0.9),
    ]
    table = pd.DataFrame(
        [(paper_id(row), id_of(name), name, chance) for row, name, chance in proposed],
        columns=["paper_id", "keyword_id", "keyword", "probability"],
    )
    table["known"] = table["keyword_id"].isin(meanings.ids)
    assert table["keyword"][worth_publishing(meanings, table)].tolist() == ["motor imagery (MI)", "cursor control"]


def test_institutions_short_names(lexicon):
    names = [
        "福建师范大学",
        "福建师大",
        "北岚工业大学",
        "北岚工程大学",
        "北岚工大",
        "Tarn Institute of Technology",
        "TIT",
        "Open Lab of Norvik",
        "OLN",
    ]
    size, papers = len(lexicon.corpus), np.arange(len(names))
    corpus = replace(
        lexicon.corpus,
        institutions=pd.DataFrame({"id": names, "name": names}),
        at_institution=sparse(np.append(papers, [20, 21]), np.append(papers, [0, 5]), (size, len(names))),
        by_author=sparse(np.array([5, 6]), np.zeros(2, int), (size, 1)),
    )
    found = find_aliases(corpus, [], "zh")
    assert {frozenset(pair) for pair in found[["institution", "alias"]].to_numpy().tolist()} == {
        frozenset(pair) for pair in (names[:2], ["北岚工业大学", "北岚工大"], names[5:7])
    }


def test_a_slip_in_an_abbreviation_does_not_join_two_meanings():
    names = ["fault tree", "fault tree", "dynamic fault tree (DFT)", "dynamic fault tree (DFT)"] * 3
    made = [{"title": f"pump seal {n}", "keywords": [name]} for n, name in enumerate([*names, "fault tree (DFT)"])]
    assert groups(synonyms(Lexicon.of(corpus_from(made)))) == {frozenset(["fault tree", "fault tree (DFT)"])}
