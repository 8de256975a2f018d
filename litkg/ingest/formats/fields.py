"""The field map: which header or tag of which database holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from litkg.errors import InputError

# For each field, its headers from best to worst. A record takes the first that it has a value for.
# Indexers' terms (Keywords Plus, MeSH, Index Keywords) are absent on purpose: keywords are the authors' own.
_HEADERS = {
    "title": "title, article title, document title, item title, paper title, 标题, 题名, 篇名, 题目, 来源篇名, "
    "论文题目, 论文标题, 论文名称, 文献标题, 文章标题, 文献题名, 中文题名, 中文标题, 中文篇名, 正标题, 书名, "
    "专利名称, 成果名称, 標題, 題名, display_name, 英文篇名, 英文题名, 英文标题, translated title",
    "authors": "author full names, authors, author, author/s, author(s), author names, "
    "authorships.author.display_name, authorships.raw_author_name, 作者, 来源作者, 作者姓名, 全部作者, 所有作者, "
    "论文作者, 中文作者, 发明人, 完成人, book authors, group authors, 第一作者, FirstDuty, 第一责任人, first author",
    "affiliations": "addresses, affiliations, affiliation, author affiliations, institution, institutions, "
    "organization, organisation, organizations, author address, Research Organizations - standardized, "
    "Authors Affiliations, Authors Affiliations - Name of Research organization, Authors (Raw Affiliation), "
    "authorships.institutions.display_name, authorships.raw_affiliation_strings, Organ, 机构, 单位, 作者单位, "
    "作者机构, 机构名称, 单位名称, 所属机构, 归属机构, 发文机构, 機構, 學位授予單位, 学位授予单位, 授予单位, 申请人, "
    "第一机构, reprint addresses",
    "abstract": "abstract, abstract note, summary, 摘要, 文摘, 中文摘要, 内容摘要, 论文摘要, 英文摘要",
    "keywords": "author keywords, keywords, keyword, manual tags, automatic tags, keywords.display_name, 关键词, "
    "关键字, 作者关键词, 作者关键字, 中文关键词, 關鍵詞, 關鍵字, 主题词, 英文关键词",
    "classes": "CLC, 中图分类号, 分类号, 中图类号, 中图法分类号, 分類號, classification, classifications, classes, "
    "class, WoS Categories, Web of Science Categories, research areas, categories, category, subject category, "
    "subjects, Fields of Research (ANZSRC 2020), FOR (ANZSRC) Categories, primary_topic.display_name, 学科分类, "
    "学科, 专题, 分类",
    "date": "date, publication date, date published, PubTime, pub date, published, 发表时间, 发表日期, 出版日期, "
    "出版时间, 發表時間, 日期, 时间, 会议时间, 公开日, issue date, online date",
    "year": "year, publication year, PubYear, year published, 年, 年份, 发表年份, 发表年度, 出版年, 出版年份, 年度, "
    "学位年度, 年代卷期, 年卷期, early access date",
    "doi": "DOI, item DOI, DOI link",
    "venue": "source title, publication title, journal, journal/book, journal name, venue, "
    "primary_location.source.display_name, 文献来源, 期刊, 刊名, 期刊名称, 来源期刊, 来源出版物名称, 来源, 出处, "
    "会议名称, conference name, conference title, secondary title, source",
    "type": "document type, item type, content type, reference type, publication type, document identifier, type, "
    "SrcDatabase, 来源库, 文献类型, 文章类型, 资源类型, 类型",
    "publisher": "publisher",
}
_WOS = {
    "title": "TI",
    "authors": "AF, AU, BF, BA, CA, GP",
    "affiliations": "C1, C3, RP",
    "abstract": "AB",
    "keywords": "DE",
    "classes": "WC, SC",
    "date": "PD",
    "year": "PY, EA",
    "doi": "DI",
    "venue": "SO",
    "type": "DT, PT",
}
_RIS = {
    "title": "TI, T1, CT, ST",
    "authors": "AU, A1",
    "affiliations": "AD",
    "abstract": "AB, N2",
    "keywords": "KW",
    "date": "DA, Y1",
    "year": "PY",
    "doi": "DO, DI, DOI",
    "venue": "JF, T2, JO, JA, BT",
    "type": "TY",
    "publisher": "PB",
}
_REFWORKS = {
    "title": "T1",
    "authors": "A1",
    "affiliations": "AD",
    "abstract": "AB",
    "keywords": "K1",
    "classes": "CL",
    "date": "FD",
    "year": "YR",
    "doi": "DO, DOI",
    "venue": "JF, JO",
    "type": "RT",
    "publisher": "PB",
}
_ENDNOTE = {
    "title": "%T",
    "authors": "%A",
    "affiliations": "%+",
    "abstract": "%X",
    "keywords": "%K",
    "date": "%8",
    "year": "%D",
    "doi": "%R",
    "venue": "%J, %B",
    "type": "%0",
    "publisher": "%I",
}
_PUBMED = {
    "title": "TI, BTI, TT",
    "authors": "FAU, AU, CN",
    "affiliations": "AD",
    "abstract": "AB",
    "keywords": "OT",
    "date": "DP",
    "doi": "LID, AID",
    "venue": "JT, TA",
    "type": "PT",
}
_BIBTEX = {
    "title": "title",
    "authors": "author",
    "affiliations": "affiliations, affiliation, institution, school",
    "abstract": "abstract",
    "keywords": "author_keywords, keywords, keyword",
    "classes": "web-of-science-categories, research-areas",
    "date": "date, month",
    "year": "year",
    "doi": "doi",
    "venue": "journal, journaltitle, booktitle",
    "type": "entry type",
}
# `publisher` is read only as the university of a thesis.
FIELDS = tuple(field for field in _HEADERS if field != "publisher")
_LONGEST_HEADER = 120
_BILINGUAL = re.compile(r"([a-z]{3,})([\u4e00-\u9fff/]{1,8}|(?<=^doi)doi)")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Fold the case, width, spacing and brackets of a header."""
    return re.sub(r"[\s_*:,()【】\[\]\"'-]", "", unicodedata.normalize("NFKC", header).lower())


def _ranks(*tables: Mapping[str, str]) -> dict[str, tuple[str, int]]:
    pairs = [(name, field) for table in tables for field, names in table.items() for name in names.split(",")]
    return {header_key(name): (field, rank) for rank, (name, field) in enumerate(pairs)}


VOCABULARIES = {
    "table": _ranks(_HEADERS, _WOS),
    "wos": _ranks(_WOS),
    "ris": _ranks(_RIS),
    "refworks": _ranks(_REFWORKS),
    "endnote": _ranks(_ENDNOTE),
    "pubmed": _ranks(_PUBMED),
    "bibtex": _ranks(_BIBTEX),
}


class FieldMap:
    """The built-in map, under the user's choice of a header for some fields."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._chosen = {}
        for name, header in columns.items():
            field, _ = VOCABULARIES["table"].get(header_key(name), (name.strip().lower(), 0))
            if field not in FIELDS:
                raise InputError(f"--column {name}={header}: the fields are {', '.join(FIELDS)}")
            self._chosen[header_key(header)] = field

    def _look_up(self, header: str, vocabulary: str) -> tuple[str, int] | None:
        key = header_key(header)
        if key in self._chosen:
            return self._chosen[key], -1
        known = VOCABULARIES[vocabulary]
        if key in known or vocabulary != "table":
            return known.get(key)
        if (halves := _BILINGUAL.fullmatch(key)) and not re.search("[:：].", header):  # CNKI's Title-题名
            return known.get(halves[1]) or known.get(halves[2])
        stem = key.rstrip("0123456789")  # 关键词1, 关键词2
        return known.get(stem) if len(stem) > 2 or not stem.isascii() else None

    def header_score(self, cells: list[str]) -> int:
        """How many fields a row names, if the title is one of them."""
        if max(map(len, cells), default=0) > _LONGEST_HEADER:
            return 0
        fields = {found[0] for cell in cells if (found := self._look_up(cell, "table"))}
        return len(fields) if "title" in fields else 0

    def columns(self, headers: Iterable[str], vocabulary: str) -> dict[str, list[list[str]]]:
        """For each field, its headers from best to worst, with those that are equally good together."""
        ranked: dict[str, dict[int, list[str]]] = {}
        for header in headers:
            if found := self._look_up(header, vocabulary):
                ranked.setdefault(found[0], {}).setdefault(found[1], []).append(header)
        columns = {field: [ranks[rank] for rank in sorted(ranks)] for field, ranks in ranked.items()}
        for field, groups in columns.items():
            # Beside authors' keywords, plain "keywords" are the indexers'.
            if -1 in ranked[field] or header_key(groups[0][0]) == "authorkeywords":
                del groups[1:]
        return columns
