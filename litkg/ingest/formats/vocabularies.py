"""The names that each format gives to each field, and how a file's names show which format wrote it."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache

# For each field, its names from best to worst. A record takes the first that it has a value for.
# `index_terms`, `notes` and `database` take the values under all of their names.
_HEADERS = {
    "title": "title, article title, document title, item title, paper title, 标题, 题名, 篇名, 题目, 来源篇名, "
    "论文题目, 论文标题, 论文名称, 文献标题, 文章标题, 文献题名, 中文题名, 中文标题, 中文篇名, 正标题, 书名, "
    "专利名称, 成果名称, 標題, 題名, display_name, paper name, article name, primary title, 文章名称, 文献名称, "
    "文章题目, 文献题目, 论文名, 文章名, 英文篇名, 英文题名, 英文标题, translated title",
    "authors": "author full names, authors, author, author/s, author(s), author names, "
    "authorships.author.display_name, authorships.raw_author_name, 作者, 来源作者, 作者姓名, 全部作者, 所有作者, "
    "论文作者, 中文作者, 发明人, 完成人, book authors, group authors, 第一作者, FirstDuty, 第一责任人, first author",
    "affiliations": "addresses, affiliations, affiliation, author affiliations, institution, institutions, "
    "organization, organisation, organizations, author address, Research Organizations - standardized, "
    "Authors Affiliations, Authors Affiliations - Name of Research organization, Authors (Raw Affiliation), "
    "authorships.institutions.display_name, authorships.raw_affiliation_strings, Organ, 机构, 单位, 作者单位, "
    "作者机构, 机构名称, 单位名称, 所属机构, 归属机构, 发文机构, 機構, 學位授予單位, 学位授予单位, 授予单位, 申请人, "
    "第一机构, authors with affiliations, author addresses, reprint addresses, correspondence address",
    "abstract": "abstract, abstract note, summary, 摘要, 文摘, 中文摘要, 内容摘要, 论文摘要, 英文摘要",
    "keywords": "author keywords, author supplied keywords, keywords, keyword, manual tags, automatic tags, "
    "关键词, 关键字, 作者关键词, 作者关键字, 中文关键词, 關鍵詞, 關鍵字, 主题词, 英文关键词",
    "index_terms": "index keywords, indexed keywords, index terms, keywords plus, MeSH, MeSH terms, MeSH headings, "
    "mesh.descriptor_name, IEEE terms, INSPEC controlled terms, INSPEC non-controlled terms, controlled terms, "
    "subject terms, subject headings, descriptors, Emtree terms, Emtree drug index terms, Emtree medical index terms, "
    "Emtree Drug Index Terms (Major Focus), Emtree Medical Index Terms (Major Focus), 索引关键字, 索引关键词, "
    "机标关键词, 标引词, keywords.display_name",
    "classes": "CLC, 中图分类号, 分类号, 中图类号, 中图法分类号, 分類號, classification, classifications, classes, "
    "class, WoS Categories, Web of Science Categories, research areas, categories, category, subject category, "
    "subjects, Fields of Research (ANZSRC 2020), FOR (ANZSRC) Categories, primary_topic.display_name, 学科分类, "
    "学科, 专题, 分类",
    "date": "date, publication date, date published, PubTime, pub date, published, 发表时间, 发表日期, 出版日期, "
    "出版时间, 發表時間, 日期, 时间, 会议时间, 公开日, issue date, online date, date of publication",
    "year": "year, publication year, PubYear, year published, 年, 年份, 发表年份, 发表年度, 出版年, 出版年份, 年度, "
    "学位年度, 年代卷期, 年卷期, early access date",
    "doi": "DOI, item DOI, DOI link",
    "venue": "source title, publication title, journal, journal/book, journal name, journal title, venue, "
    "primary_location.source.display_name, 文献来源, 期刊, 刊名, 期刊名称, 来源期刊, 来源出版物名称, 来源, 出处, "
    "会议名称, conference name, conference title, secondary title, publication, source",
    "type": "document type, item type, content type, reference type, publication type, document identifier, type, "
    "SrcDatabase, 来源库, 文献类型, 文章类型, 资源类型, 类型",
    "publisher": "publisher",
    "database": "library catalog, database provider, name of database",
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
    "database": "UT, DB",
}
_RIS = {
    "title": "TI, T1, CT, ST",
    "authors": "AU, A1",
    "affiliations": "AD",
    "abstract": "AB, N2",
    "keywords": "KW",
    "index_terms": "MH",
    "date": "DA, Y1",
    "year": "PY",
    "doi": "DO, DI, DOI, L3, M3",
    "venue": "JF, T2, JO, JA, BT",
    "type": "TY",
    "publisher": "PB",
    "notes": "N1",
    "database": "DB, DP, AN, UR, WE",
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
    "applicant": "A2",
    "notes": "NO",
    "database": "DB, DS, AN, UL",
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
    "notes": "%Z",
    "database": "%~, %W, %M, %U",
}
_PUBMED = {
    "title": "TI, BTI, TT",
    "authors": "FAU, AU, CN",
    "affiliations": "AD",
    "abstract": "AB",
    "keywords": "OT",
    "index_terms": "MH",
    "date": "DP",
    "doi": "LID, AID",
    "venue": "JT, TA",
    "type": "PT",
    "database": "OTO, OWN",
}
_BIBTEX = {
    "title": "title",
    "authors": "author",
    "affiliations": "affiliations, affiliation, institution, school",
    "abstract": "abstract",
    "keywords": "author_keywords, keywords, keyword",
    "index_terms": "index_keywords, keywords-plus, mesh",
    "classes": "web-of-science-categories, research-areas, classification",
    "date": "date, month",
    "year": "year",
    "doi": "doi",
    "venue": "journal, journaltitle, booktitle",
    "type": "entry type",
    "database": "source, url",
}
_ENDNOTE_XML = {
    "title": "titles.title, titles.short-title",
    "authors": "contributors.authors.author",
    "affiliations": "auth-address",
    "abstract": "abstract",
    "keywords": "keywords.keyword",
    "date": "dates.pub-dates.date",
    "year": "dates.year",
    "doi": "electronic-resource-num",
    "venue": "titles.secondary-title, periodical.full-title",
    "type": "ref-type",
    "publisher": "publisher",
    "notes": "notes",
    "database": "remote-database-name, remote-database-provider, accession-num, urls.related-urls.url",
}
_PUBMED_XML = {
    "title": "ArticleTitle, Book.BookTitle, VernacularTitle",
    "authors": "AuthorList.Author",
    "affiliations": "AuthorList.Author.AffiliationInfo.Affiliation, AuthorList.Author.Affiliation",
    "abstract": "Abstract",
    "keywords": "KeywordList.Keyword",
    "index_terms": "MeshHeadingList.MeshHeading.DescriptorName",
    "date": "Journal.JournalIssue.PubDate, Book.PubDate, ArticleDate",
    "doi": "ELocationID.doi, ArticleIdList.ArticleId.doi",
    "venue": "Journal.Title, Book.BookTitle",
    "type": "PublicationTypeList.PublicationType, PublicationType",
    "database": "KeywordList.Owner",
}
_CSL_JSON = {
    "title": "title, title-short",
    "authors": "author",
    "affiliations": "author.affiliation.name, author.affiliation",
    "abstract": "abstract",
    "keywords": "keyword",
    "classes": "categories, subject",
    "date": "issued, published",
    "doi": "DOI",
    "venue": "container-title, event-title, event",
    "type": "type",
    "publisher": "publisher",
    "notes": "note",
    "database": "source, archive, archive_location, URL",
}
_TAG = re.compile(r"[A-Z][A-Z0-9]{1,4}|vo|基金项目")
_BILINGUAL = re.compile(r"([a-z]{3,})([\u4e00-\u9fff/]{1,8}|(?<=^doi)doi)")

# A header's key leads to its field and its rank.
Names = dict[str, tuple[str, int]]


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Fold the case, width, spacing and brackets of a header. EndNote's tags, such as %u and %U, stay as they are."""
    if len(header) == 2 and header[0] == "%":
        return header
    return re.sub(r"[\s_*:,()【】\[\]\"'-]", "", unicodedata.normalize("NFKC", header).lower())


def rank_names(*tables: Mapping[str, str]) -> Names:
    """For the key of each name in the tables, its field and its rank. A lower rank is better."""
    pairs = [(name.strip(), field) for table in tables for field, names in table.items() for name in names.split(",")]
    # Where two fields share a name, the first has it.
    return {header_key(name): (field, rank) for rank, (name, field) in reversed(list(enumerate(pairs)))}


VOCABULARIES = {
    "table": rank_names(_HEADERS, _WOS),
    # Only here is ID Keywords Plus, and not the number of a row.
    "wos": rank_names(_HEADERS, _WOS, {"index_terms": "ID, MH"}),
    "ris": rank_names(_RIS),
    "refworks": rank_names(_REFWORKS),
    "endnote": rank_names(_ENDNOTE),
    "pubmed": rank_names(_PUBMED),
    "bibtex": rank_names(_BIBTEX),
    "endnote xml": rank_names(_ENDNOTE_XML),
    "pubmed xml": rank_names(_PUBMED_XML),
    "csl json": rank_names(_CSL_JSON),
}


def look_up(header: str, vocabulary: str, names: Mapping[str, Names] = VOCABULARIES) -> tuple[str, int] | None:
    """The field and rank of a header or tag. A table's headers may be in two languages, or numbered."""
    key, known = header_key(header), names[vocabulary]
    if key in known or vocabulary not in ("table", "wos"):
        return known.get(key)
    if (halves := _BILINGUAL.fullmatch(key)) and not re.search("[:：].", header):  # CNKI's Title-题名
        return known.get(halves[1]) or known.get(halves[2])
    stem = key.rstrip("0123456789")  # 关键词1, 关键词2
    return known.get(stem) if len(stem) > 2 or not stem.isascii() else None


def vocabulary_of(headers: Collection[str]) -> str:
    """The key in `VOCABULARIES` for a file whose records have these names.

    The names alone decide, because they are all that a stored record remembers of its file.
    """
    tags_only = all(map(_TAG.fullmatch, headers))
    signs = {
        "endnote": all(len(header) == 2 and header[0] == "%" for header in headers),
        "ris": tags_only and "TY" in headers,
        "refworks": tags_only and "RT" in headers,
        "pubmed": tags_only and ("PMID" in headers or "OWN" in headers) and "PY" not in headers,
        "bibtex": "entry type" in headers and all(header == header.lower() for header in headers),
        "endnote xml": "titles.title" in headers or "ref-type" in headers,
        "pubmed xml": "PubmedArticle" in headers,
        "csl json": "CSL type" in headers,
        "wos": "TI" in headers and any(tag in headers for tag in ("PT", "UT", "DE")),
    }
    return next((name for name, shown in signs.items() if shown), "table")
