"""Each named query against a count in plain Python, on a graph that also holds someone else's nodes."""

import math
from collections import Counter, defaultdict

import pytest

from litkg import api
from litkg.errors import InputError
from litkg.queries.catalogue import NAMES
from tests.queries.graph import BROADER, KEYWORDS, PART_OF, SYNONYMS, TITLES, keyword, small_graph

GRAPH = small_graph()


def links(floor, fact="HAS_KEYWORD", predicted="PREDICTED_KEYWORD"):
    """(paper, target) -> probability, which is None for a fact."""
    edges = GRAPH.edges[fact] + [edge for edge in GRAPH.edges[predicted] if edge["probability"] >= floor]
    return {(edge["start"], edge["end"]): edge.get("probability") for edge in edges}


def papers_on(target, floor):
    return {paper: p for (paper, end), p in links(floor).items() if end == target}


def topic_edges(floor):
    return {
        (e["start"], e["end"]): e["score"] for e in GRAPH.edges["PREDICTED_TOPIC"] if floor <= e["score"] and floor < 1
    }


def topic_of(k, floor):
    """The keyword with its synonyms, and the keywords under those."""
    number = {keyword(name): n for n, name in enumerate(KEYWORDS)}[k]
    same = {number} | {start for start, end, score in SYNONYMS if end == number and score >= floor}
    under = set()
    for _ in BROADER:
        under |= {start for start, end, score in BROADER if end in same | under and score >= floor}
    return [{keyword(KEYWORDS[n]) for n in numbers} for numbers in (same, under)]


def found_on(k, floor):
    """paper -> how it is found, its probability, the reason and its score."""
    (same, under), found = topic_of(k, floor), {}
    for paper in (node["id"] for node in GRAPH.nodes["Paper"]):
        own = {e["end"]: e["source"] for e in GRAPH.edges["HAS_KEYWORD"] if e["start"] == paper}
        chance = max((p for end, p in keywords_of(paper, floor).items() if p and end in same), default=None)
        score = max(
            (s for (start, end), s in topic_edges(floor).items() if start == paper and end in same), default=None
        )
        if k in own:
            found[paper] = ({"author": "authors"}.get(own[k], own[k]), None, None, None)
        elif others := own.keys() & same or own.keys() & under:
            found[paper] = (
                "synonym" if others <= same else "narrower",
                None,
                min(GRAPH.node(o)["name"] for o in others),
                None,
            )
        elif chance or score:
            found[paper] = ("predicted", chance, "in the title" if chance else "named in the abstract", score)
    return found


def on_topic(k, floor):
    """paper -> whether only enrichment finds it."""
    return {paper: way not in ("authors", "accepted") for paper, (way, *_) in found_on(k, floor).items()}


def keywords_of(paper, floor):
    return {end: p for (start, end), p in links(floor).items() if start == paper}


def lineage(institution):
    number = int(institution.removeprefix("lki_"))
    return [institution, *(lineage(f"lki_{PART_OF[number]}") if number in PART_OF else [])]


def published(floor):
    return links(floor, "PUBLISHED", "PREDICTED_PUBLISHED").items()


def tops(paper, floor=2):
    """topmost institution -> the probability, which is None for a fact."""
    return {lineage(institution)[-1]: p for (institution, end), p in published(floor) if end == paper}


def papers_from(institution, floor=2):
    return {paper: p for (start, paper), p in published(floor) if institution in lineage(start)}


def degree(target):
    return len(papers_on(target, 2)) + 1  # The stranger's paper counts: a degree is only a weight.


def tally(hits):
    """Rows of (id, name, papers, predicted) from (id, whether the hit rests on a prediction)."""
    papers, predicted = Counter(node for node, _ in hits), Counter(node for node, guess in hits if guess)
    order = sorted(papers, key=lambda node: (-papers[node], node))
    return [(node, GRAPH.node(node)["name"], papers[node], predicted[node]) for node in order]


def described(paper):
    return paper, GRAPH.node(paper)["title"], GRAPH.node(paper)["year"]


def newest_first(rows):
    return sorted(rows, key=lambda row: (-(row[2] or 0), row[0]))


def keyword_papers(k, floor):
    return newest_first(
        (*described(paper), on_topic(k, floor)[paper], p, why, way, score, None, None, GRAPH.node(paper)["doi"])
        for paper, (way, p, why, score) in found_on(k, floor).items()
    )


def missed_papers(k, floor):
    return sorted(
        (row for row in keyword_papers(k, floor) if row[3]),
        key=lambda row: (["synonym", "narrower", "predicted"].index(row[6]), -max(row[4] or 0, row[7] or 0), row[0]),
    )


def paper_keywords(paper, floor):
    sources = {edge["end"]: edge["source"] for edge in GRAPH.edges["HAS_KEYWORD"] if edge["start"] == paper}
    found = sorted(keywords_of(paper, floor).items(), key=lambda item: (-(item[1] or 2), item[0]))
    return [(k, GRAPH.node(k)["name"], sources.get(k), bool(p), p, p and "in the title") for k, p in found]


def similar_papers(paper, floor):
    edges, topics = links(floor), topic_edges(floor)
    strengths = {edge: max(edges.get(edge) or 0, topics.get(edge, 0)) or None for edge in edges.keys() | topics.keys()}
    shared = defaultdict(list)
    for (start, k), own in strengths.items():
        for (other, end), p in strengths.items():
            if start == paper != other and end == k:
                shared[other].append(
                    (math.floor(1e6 * (own or 1) / math.sqrt(degree(k) + 1) * (p or 1)), bool(own or p))
                )
    rows = []
    for other, parts in shared.items():
        points = sum(weight for weight, _ in parts) // (2 if len(parts) == 1 else 1)
        rows.append((*described(other), points / 1e6, len(parts), sum(guess for _, guess in parts)))
    return sorted(rows, key=lambda row: (-row[3], row[0]))


def related_keywords(k, floor):
    papers, same = on_topic(k, floor).items(), topic_of(k, floor)[0]
    return tally(
        [(o, own or p) for paper, own in papers for o, p in keywords_of(paper, floor).items() if o not in same]
    )


def keyword_trend(k, floor):
    years = defaultdict(list)
    for paper, p in on_topic(k, floor).items():
        years[GRAPH.node(paper)["year"]].append(bool(p))
    return [(year, len(years[year]), sum(years[year])) for year in sorted(years, key=lambda year: year or 9999)]


def topic_institutions(k, floor):
    return tally([(top, p or q) for paper, p in on_topic(k, floor).items() for top, q in tops(paper, floor).items()])


def topic_authors(k, floor):
    papers = on_topic(k, floor)
    return tally([(author, papers[paper]) for author, paper in GRAPH.pairs("WROTE") if paper in papers])


def institution_papers(institution, floor):
    found = papers_from(institution, floor).items()
    return newest_first((*described(paper), bool(p), p, p and "names") for paper, p in found)


def institution_topics(institution, floor):
    papers = papers_from(institution, floor).items()
    return tally([(k, p or q) for paper, p in papers for k, q in keywords_of(paper, floor).items()])


def institution_collaborators(institution):
    hits = [
        (top, paper) for paper in papers_from(institution) for top in tops(paper) if top not in lineage(institution)
    ]
    years = {top: [y for t, p in hits if t == top and (y := GRAPH.node(p)["year"])] or [None] for top, _ in hits}
    return [(top, name, papers, min(years[top]), max(years[top])) for top, name, papers, _ in tally(hits)]


def institution_partners(institution, floor):
    edges = links(floor, "ACCEPTED_PARTNER", "PREDICTED_PARTNER").items()
    found = sorted(((end, p) for (start, end), p in edges if start in lineage(institution)), key=lambda e: -(e[1] or 1))
    return [(end, GRAPH.node(end)["name"], bool(p), p, p and "shared") for end, p in found]


def class_papers(concept, floor):
    under = {"lkc_0": ["lkc_0", "lkc_1", "lkc_2"], "lkc_1": ["lkc_1", "lkc_2"]}.get(concept, [concept])
    found = defaultdict(list)
    for (paper, end), p in links(floor, "INSTANCE_OF", "PREDICTED_CLASS").items():
        if end in under:
            found[paper].append(p)
    return newest_first((*described(paper), all(ps), max(ps) if all(ps) else None) for paper, ps in found.items())


SUBJECTS = {
    "keyword": [keyword(name) for name in KEYWORDS[:3]],
    "paper": ["lkp_00", "lkp_03", GRAPH.edges["PREDICTED_KEYWORD"][0]["start"]],
    "institution": ["lki_0", "lki_1", "lki_5"],
    "class": ["lkc_0", "lkc_1", "lkc_3"],
}
REFERENCES = {
    "keyword": [keyword_papers, missed_papers, related_keywords, keyword_trend, topic_institutions, topic_authors],
    "paper": [paper_keywords, similar_papers],
    "institution": [institution_papers, institution_topics, institution_collaborators, institution_partners],
    "class": [class_papers],
}
CASES = {f.__name__.replace("_", "-"): (subject, f) for subject, each in REFERENCES.items() for f in each}


def rows(settings, name, **params):
    return [tuple(row.values()) for row in api.query(name, params, all_rows=True, settings=settings).rows]


@pytest.mark.parametrize("name", [name for name in NAMES if name != "search"])
def test_rows_are_those_counted_by_hand(loaded, name):
    subject, reference = CASES[name]
    answers = []
    if name == "institution-collaborators":  # which rests on facts alone
        assert all(rows(loaded, name, institution=node) == reference(node) != [] for node in SUBJECTS[subject])
        return
    for node in SUBJECTS[subject]:
        for floor in (0, 0.5, 1):
            answers.append(reference(node, floor))
            assert rows(loaded, name, **{subject: node}, min_probability=floor) == answers[-1]
        if name != "keyword-trend":
            assert rows(loaded, name, **{subject: node}, limit=2) == reference(node, 0)[:2]
    assert answers[0::3] != answers[2::3], "the graph must make predictions matter"


def test_exact_gives_the_keywords_own_papers_and_predictions(loaded):
    found = rows(loaded, "keyword-papers", keyword=KEYWORDS[0], exact="true")
    assert {row[0]: row[4] for row in found} == papers_on(keyword(KEYWORDS[0]), 0)
    assert len(found) < len(rows(loaded, "keyword-papers", keyword=KEYWORDS[0]))


def test_years_keep_the_papers_within_them(loaded):
    expected = [row for row in keyword_papers(keyword(KEYWORDS[0]), 0) if row[2] in (2019, 2020)]
    assert rows(loaded, "keyword-papers", keyword=KEYWORDS[0], years="2019-") == expected != []


def test_general_keywords_do_not_make_papers_alike(loaded):
    assert rows(loaded, "similar-papers", paper="lkp_00")
    assert rows(loaded, "similar-papers", paper="lkp_00", max_papers=1) == []


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("配电网", [0, 4]),
        ("配電網 故障", [4]),
        ("电 规划", [1]),
        ("构", [0]),
        ("ｐｍｕ", [4]),
        ("基于PMU的", [4]),
        ("neural", [2, 3]),
        ("NETWORK", [2]),
        ("the smart", [2]),
        ("of", [3, 5]),
        ("c++", [3]),
        ("(and", [3]),
        ("women's", [5]),
        ("neural OR 配电网", []),
        ('title:neural~ "', []),
        (".*ral", []),
    ],
)
def test_search_in_titles(loaded, text, titles):
    found = rows(loaded, "search", text=text, min_probability=0.5)
    expected = sorted((f"lkp_{n:02}" for n in titles), key=lambda paper: (len(GRAPH.node(paper)["title"]), paper))
    counts = [list(keywords_of(paper, 0.5).values()) for paper in expected]
    assert found == [(*described(p), len(c), sum(map(bool, c))) for p, c in zip(expected, counts, strict=True)]


@pytest.mark.parametrize(
    ("name", "subject", "node", "spellings"),
    [
        ("keyword-papers", "keyword", keyword("配电网"), ["配電網", " 配电网 ", "Distribution Networks"]),
        ("keyword-papers", "keyword", keyword("Neural Network"), ["ＮＥＵＲＡＬ-networks"]),
        ("keyword-papers", "keyword", keyword("C++"), ["c++"]),
        ("similar-papers", "paper", "lkp_03", ["lkp_old3", "https://doi.org/10.1000/X3", TITLES[3].lower()]),
        ("similar-papers", "paper", "lkp_00", [TITLES[0]]),
        ("institution-topics", "institution", "lki_3", ["Harvard Univ", "harvard university"]),
        ("class-papers", "class", "lkc_1", ["tm7", "输配电"]),
        ("class-papers", "class", "lkc_3", ["political science"]),
    ],
)
def test_any_spelling_finds_the_node(loaded, name, subject, node, spellings):
    expected = CASES[name][1](node, 0)
    assert expected
    for spelling in spellings:
        assert rows(loaded, name, **{subject: spelling}) == expected


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("keyword-papers", {"keyword": "nueral network"}, "the nearest are: Neural Network$"),
        ("keyword-papers", {"keyword": "故障"}, "the nearest are: 故障诊断$"),
        ("keyword-papers", {"keyword": "stranger"}, "no keyword is called 'stranger'"),
        ("keyword-papers", {"keyword": "' OR 1=1 //"}, "no keyword is called"),
        ("keyword-papers", {"keyword": "研究"}, "the thesaurus drops"),
        ("keyword-papers", {}, "needs --param keyword="),
        (
            "keyword-papers",
            {"keyword": "C", "year": 1},
            "no parameter 'year'; it takes keyword, min_probability, limit",
        ),
        ("keyword-papers", {"keyword": "C", "min_probability": "20"}, "min_probability=20: .* less than or equal to 1"),
        ("keyword-papers", {"keyword": "C", "limit": "many"}, "limit=many"),
        ("paper-keywords", {"paper": "editorial"}, r"more than one paper .* lkp_06 \(2020\), lkp_07$"),
        ("paper-keywords", {"paper": "故障定位"}, r"the nearest are: 基于PMU的配电网故障定位 \(lkp_04\)"),
        ("institution-topics", {"institution": "华北电力"}, "the nearest are: 华北电力大学;"),
        ("search", {"text": "*"}, "no letter or digit"),
        ("keyword-paper", {}, "did you mean keyword-papers"),
    ],
)
def test_a_miss_says_what_to_do(loaded, name, params, message):
    with pytest.raises(InputError, match=message):
        api.query(name, params, settings=loaded)
