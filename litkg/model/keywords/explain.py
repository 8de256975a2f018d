"""Why a keyword was proposed: the evidence that raised its score most, in words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from litkg.arrays import Flags, Floats
from litkg.model.keywords.evidence import Evidence

_MOST_REASONS = 3
_SEPARATORS = {"en": "; ", "zh": "；"}


@dataclass(frozen=True)
class Reason:
    kinds: tuple[str, ...]  # of evidence, whose contributions it gets
    holds: Callable[[Evidence], Flags]  # where its sentence is true
    en: str
    zh: str
    numbers: Callable[[Evidence], tuple[Floats, ...]] = lambda _: ()

    def sentences(self, evidence: Evidence, language: str) -> np.ndarray:
        code = np.zeros(len(evidence.table), np.int64)
        numbers = [column.astype(np.int64) for column in self.numbers(evidence)]
        for column in numbers:
            code = code << 31 | column
        _, firsts, which = np.unique(code, return_index=True, return_inverse=True)
        template = getattr(self, language)
        return np.array([template.format(*(column[row] for column in numbers)) for row in firsts], object)[which]


def _mention(holds: Callable[[Floats, Floats], Flags], en: str, zh: str) -> Reason:
    """What the wording and its place say is all owed to the mention."""
    kinds = ("title", "abstract", "wording", "edges_of_phrase", "name", "words_in_text", "variants")
    return Reason(
        kinds, lambda e: holds(e["title.count"], e["abstract.count"]), en, zh, lambda e: (e["abstract.count"],)
    )


def _shared(kind: str, en: str, zh: str) -> Reason:
    return Reason((kind,), lambda e: e[f"{kind}.count"] > 0, en, zh)


def _annotated(kind: str, en: str, zh: str) -> Reason:
    """A model of a graph that has no such links has no such column."""
    share = f"{kind}.share"
    return Reason((kind,), lambda e: e[share] > 0 if share in e.names else np.zeros(len(e.table), bool), en, zh)


def _unmentioned(evidence: Evidence) -> Flags:
    return np.asarray(evidence["title.count"] + evidence["abstract.count"] == 0)


_GRAPH_MODEL = Reason(
    ("graph_model",),
    lambda e: e["popularity.papers"] > 0,
    "ranked {0} by the graph model",
    "图模型排名第{0}",
    lambda e: (e["graph_model.place"] + 1,),
)
_REASONS = (
    _mention(lambda title, abstract: (title > 0) & (abstract == 0), "in the title", "见于标题"),
    _mention(lambda title, abstract: (title > 0) & (abstract == 1), "in the title and the abstract", "见于标题和摘要"),
    _mention(
        lambda title, abstract: (title > 0) & (abstract > 1),
        "in the title, and {0} times in the abstract",
        "见于标题，摘要中出现{0}次",
    ),
    _mention(lambda title, abstract: (title == 0) & (abstract == 1), "in the abstract", "见于摘要"),
    _mention(lambda title, abstract: (title == 0) & (abstract > 1), "{0} times in the abstract", "摘要中出现{0}次"),
    Reason(
        ("words_in_text", "variants"),
        lambda e: _unmentioned(e) & (e["words_in_text.share"] >= 0.3),
        "some of its words are in the text",
        "部分用词见于标题或摘要",
    ),
    Reason(
        ("mention_record",),
        lambda e: ~_unmentioned(e) & (e["mention_record.linked"] > 0),
        "a keyword of {0} of the {1} papers that mention it",
        "提到该词的{1}篇论文中有{0}篇以它为关键词",
        lambda e: (e["mention_record.linked"], e["mention_record.mentioned"]),
    ),
    Reason(
        ("similar_papers",),
        lambda e: e["similar_papers.count"] > 0,
        "on {0} of the {1} most similar papers",
        "最相似的{1}篇论文中有{0}篇使用",
        lambda e: (e["similar_papers.count"], e["similar_papers.of"]),
    ),
    _shared("shared_keywords", "listed with this paper's keywords on other papers", "在其他论文中与本文关键词同时出现"),
    _shared("shared_authors", "on other papers by these authors", "作者的其他论文用过"),
    _shared("shared_institutions", "on other papers of this institution", "同一机构的其他论文用过"),
    _shared("shared_classes", "on other papers of this class", "同一分类的其他论文用过"),
    _annotated("index_terms", "on other papers with the same index terms", "标引词相同的其他论文用过"),
    _annotated("citations", "on papers linked to this one by citations", "有引用关系的论文用过"),
    Reason(
        ("popularity",),
        lambda e: e["popularity.papers"] > 1,
        "a keyword of {0} papers",
        "{0}篇论文以它为关键词",
        lambda e: (e["popularity.papers"],),
    ),
    Reason((), lambda e: e["popularity.papers"] == 0, "no paper has this keyword yet", "尚无论文使用该关键词"),
    _GRAPH_MODEL,
)


def explain(evidence: Evidence, contributions: Evidence | None, language: str) -> np.ndarray:
    """A sentence per row. Without contributions there is no ranker, and the graph model is the only reason."""
    if contributions is None:
        return _GRAPH_MODEL.sentences(evidence, language)
    kinds = [name.partition(".")[0] for name in contributions.names]
    weights = contributions.table @ np.array([[kind in each.kinds for each in _REASONS] for kind in kinds], np.float32)
    holds = np.stack([reason.holds(evidence) for reason in _REASONS], axis=1)
    weights[~holds] = -np.inf
    strongest = np.argsort(-weights, axis=1, kind="stable")[:, :_MOST_REASONS]
    told = np.take_along_axis(weights, strongest, axis=1) >= 0
    told[:, 0] = True
    parts = np.full(strongest.shape, "", object)
    for number in np.unique(strongest[told]):
        rows, places = np.nonzero(told & (strongest == number))
        parts[rows, places] = _REASONS[number].sentences(evidence.rows(rows), language)
    return np.array([_SEPARATORS[language].join(filter(None, row)) for row in parts.tolist()], object)
