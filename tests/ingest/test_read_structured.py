"""One paper in each of the XML and JSON formats, however the file was saved."""

import json

import pytest
from lxml import etree

from tests.ingest.reading_helpers import content, read

ABSTRACT = "Ice loads the lines of the north."
PUBMED = """<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year><Month>Apr</Month></PubDate></JournalIssue>
<Title>Grid Letters</Title></Journal>
<ArticleTitle>Frost on <i>rural</i> feeders</ArticleTitle><ELocationID EIdType="doi">10.5555/GL.1</ELocationID>
<Abstract><AbstractText>Ice loads the lines</AbstractText><AbstractText>of the north.</AbstractText></Abstract>
<AuthorList><Author><LastName>Orlák</LastName><ForeName>Pia</ForeName>
<AffiliationInfo><Affiliation>University of Norvik, Norway</Affiliation></AffiliationInfo></Author>
<Author><CollectiveName>Pole and Line Committee</CollectiveName></Author></AuthorList>
<PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Ice</DescriptorName><QualifierName>analysis</QualifierName></MeshHeading>
</MeshHeadingList><KeywordList Owner="NOTNLM"><Keyword>icing</Keyword><Keyword>sag</Keyword></KeywordList>
</MedlineCitation></PubmedArticle></PubmedArticleSet>"""
ENDNOTE = f"""<xml><records><record><ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style>Orlák, Pia</style></author><author><style>Pole and Line Committee</style></author>
</authors></contributors>
<auth-address><style>University of Norvik, Norway</style></auth-address>
<titles><title><style>Frost on </style><style face="italic">rural</style><style> feeders</style></title>
<secondary-title>Grid Letters</secondary-title></titles><abstract>{ABSTRACT}</abstract>
<keywords><keyword>icing</keyword><keyword>sag</keyword></keywords>
<dates><year>2019</year><pub-dates><date>Apr</date></pub-dates></dates>
<electronic-resource-num>10.5555/gl.1</electronic-resource-num></record></records></xml>"""
CSL = {
    "id": "a",
    "type": "article-journal",
    "title": "Frost on rural feeders",
    "author": [
        {"family": "Orlák", "given": "Pia", "affiliation": [{"name": "University of Norvik, Norway"}]},
        {"literal": "Pole and Line Committee"},
    ],
    "issued": {"date-parts": [[2019, 4]]},
    "container-title": "Grid Letters",
    "DOI": "10.5555/gl.1",
    "abstract": ABSTRACT,
    "keyword": "icing, sag",
}
OPENALEX = {
    "id": "https://openalex.org/W1",
    "doi": "https://doi.org/10.5555/gl.1",
    "title": "Frost on rural feeders",
    "publication_year": 2019,
    "publication_date": "2019-04",
    "type": "article",
    "primary_location": {"source": {"display_name": "Grid Letters"}},
    "authorships": [
        {"author": {"display_name": "Orlák, Pia"}, "institutions": [{"display_name": "University of Norvik, Norway"}]},
        {"author": {"display_name": "Pole and Line Committee"}, "institutions": []},
    ],
    "abstract_inverted_index": {"the": [2, 5], "Ice": [0], "loads": [1], "lines": [3], "of": [4], "north.": [6]},
    "keywords": [{"display_name": "Ice", "score": 0.7}],
}
PAPER = {
    "title": "Frost on rural feeders",
    "abstract": ABSTRACT,
    "year": 2019,
    "date": "2019-04",
    "doi": "10.5555/gl.1",
    "venue": "Grid Letters",
    "type": "article",
    "authors": ("Orlák, Pia", "Pole and Line Committee"),
    "affiliations": ("University of Norvik, Norway",),
    "keywords": ("icing", "sag"),
    "classes": (),
}


def indented(xml):
    return etree.tostring(etree.fromstring(xml.encode()), pretty_print=True, encoding="unicode")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "keywords", "index_terms"),
    [
        *((form(PUBMED), ("icing", "sag"), ("Ice",)) for form in (str, indented)),
        (ENDNOTE, ("icing", "sag"), ()),
        *((json.dumps(form), ("icing", "sag"), ()) for form in ([CSL], {"message": {"items": [CSL]}})),
        (json.dumps([CSL], indent=2, ensure_ascii=False), ("icing", "sag"), ()),
        *((json.dumps(form), (), ("Ice",)) for form in (OPENALEX, {"meta": {}, "results": [OPENALEX]})),
    ],
)
def test_each_form_gives_the_same_paper(tmp_path, text, keywords, index_terms, encoding):
    reading = read(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    assert content(reading) == [PAPER | {"keywords": keywords}]
    assert reading.records[0].index_terms == index_terms


def test_json_with_a_work_on_each_line(tmp_path):
    text = "".join(json.dumps(OPENALEX | {"title": title}) + "\n" for title in ("One", "Two"))
    assert [record.title for record in read(tmp_path, text).records] == ["One", "Two"]


def test_xml_reads_no_other_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    start = f'<!DOCTYPE xml [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    [record] = read(tmp_path, start + ENDNOTE.replace("Frost", "Frost&e;")).records
    assert "hidden" not in str(record)


@pytest.mark.parametrize(
    ("database", "terms", "own"),
    [
        ("DB  - Scopus", ["Open innovation", "R&D", "Knowledge management", "Sales"], 2),
        ("DB  - Embase", ["abdominal pain", "adult"], 0),
        ("AN  - CN-01068882", ["Adult", "Aspirin [*therapeutic use]"], 0),
        ("AN  - WOS:1", ["icing", "PMU", "MODEL", "RISK"], 2),
        ("DP  - litkg", ["Humans", "Male"], 2),
        ("", ["female labour", "Male", "input/output analysis"], 3),
    ],
)
def test_indexers_terms_are_told_by_what_the_record_shows(tmp_path, database, terms, own):
    lines = ["TY  - JOUR", "TI  - Icing seen by a PMU", *(f"KW  - {term}" for term in terms), database, "ER  - "]
    [record] = read(tmp_path, "\n".join(lines)).records
    assert record.keywords == tuple(terms[:own])
    assert record.index_terms == tuple(term.partition(" [")[0] for term in terms[own:])
