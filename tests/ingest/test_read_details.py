"""Volume, pages, funds and the like come out the same from every format."""

import pytest

from litkg.ingest.details import Details, merge_details, read_details
from tests.ingest.reading_helpers import read

FUNDS = ("Line Fund [1; 2]", "Pole Trust")
SAME_PAPER = {
    "ris": "TY  - JOUR\nTI  - Icing\nVL  - 3\nIS  - 2\nSP  - 349\nEP  - 369\nSN  - 1234567X (ISSN)\n"
    "N1  - Cited By :7\nN1  - Funds: Line Fund [1; 2]\nN1  - Funds: Pole Trust\nER  - \n",
    "wos": "PT J\nTI Icing\nVL 3\nIS 2\nBP 349\nEP 369\nSN 1234-567X\nTC 7\nFU Line Fund [1; 2]; Pole\n   Trust\nER\n",
    "refworks": "RT Journal Article\nT1 Icing\nvo 3\nIS 2\nOP 349-369\nSN 1234-567X\nNO Times cited: 7\n"
    "基金项目 Line Fund [1; 2];Pole Trust\n",
    "bibtex": "@article{a, title={Icing}, volume=3, number=2, pages={349--369}, issn={1234-567X}, times-cited={7},\n"
    "funding={Line Fund [1; 2]; Pole Trust}}",
    "table": "Title-题名,Volume-卷,Period-期,页码,ISSN,被引,基金\n"
    "Icing,3,2,349-69,1234-567x,7,Line Fund [1; 2];Pole Trust\n",
}


@pytest.mark.parametrize("text", SAME_PAPER.values(), ids=SAME_PAPER)
def test_details_by_meaning(tmp_path, text):
    [record] = read(tmp_path, text).records
    assert read_details(record.raw) == Details(
        volume="3", issue="2", first_page="349", last_page="369", issn=("1234-567X",), times_cited=7, funds=FUNDS
    )


def test_references_keep_their_authors_and_dois():
    cited = ("Ode B.; Moll E., Sag, (2019)", "Venn T, 1999, DOI 10.1002/(SICI)1:3<1::AID>3.0.CO;2-P")
    assert read_details({"Title": "Icing", "References": "; ".join(cited)}).references == cited


def test_unnamed_columns_are_kept_but_predictions_are_not():
    raw = {"Title": "Icing", "Shelf": "B2", "Predicted Keywords": "frost"}
    assert read_details(raw).other == (("Shelf", "B2"),)


def test_merging_fills_gaps_and_never_mixes_page_ranges():
    first, second = Details(first_page="e5", times_cited=0), Details("3", first_page="1", last_page="9", times_cited=4)
    assert merge_details([first, second]) == Details("3", first_page="e5", times_cited=4)
