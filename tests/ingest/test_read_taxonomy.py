"""Classes become chains of concepts."""

import json
import string

import pytest

from litkg.errors import InputError
from litkg.ingest.cleaning.classes import concept_chain, read_taxonomy
from tests.ingest.reading_helpers import read_column


@pytest.mark.parametrize(
    ("label", "codes"),
    [
        ("TM732", "TM732 TM73 TM7 TM T"),
        ("ｔｍ７３", "TM73 TM7 TM T"),
        ("TM912.1", "TM912.1 TM912 TM91 TM T"),
        ("TM7-39", "TM7-39 TM7 TM T"),
        ("TM28+.1", "TM28.1 TM28 TM2 TM T"),
        ("[TM12]", "TM12 TM1 TM T"),
        ("F42(712)", "F42 F4 F"),
        ("K8=4", "K8 K"),
        ("R-01", "R-01 R"),
        ("TP3-C1", "TP3-C1 TP3 TP T"),
    ],
)
def test_prefix_rule(label, codes):
    assert [code for code, _ in concept_chain(label)] == codes.split()


def test_shipped_names():
    assert concept_chain("TK831.1") == [
        ("TK831.1", "TK831.1"),
        ("TK831", "TK831"),
        ("TK83", "风力机械和设备"),
        ("TK8", "风能、风力机械"),
        ("TK", "能源与动力工程"),
        ("T", "工业技术"),
    ]
    named = [letter for letter in string.ascii_uppercase if concept_chain(letter)[0][1] != letter]
    assert "".join(named) == "ABCDEFGHIJKNOPQRSTUVXZ"


@pytest.mark.parametrize("subject", ["电力工业", "军事", "Engineering, Civil", "AI", "Art", "H02J3/38"])
def test_subjects_are_flat(tmp_path, subject):
    assert read_column(tmp_path, "分类号", [subject, "甲;乙"], "classes")[0] == (subject,)
    assert concept_chain(subject) == [("", subject)]


def test_codes_are_found_whatever_is_between_them(tmp_path):
    values = ["TM73;TP3-05", "TM73，TP3-05", "tm73 TP3-05", "TM73TP3-05", "[TM73]/TP3-05"]
    assert read_column(tmp_path, "分类号", values, "classes") == [("TM73", "TP3-05")] * len(values)


def taxonomy(tmp_path, rows):
    (tmp_path / "taxonomy.csv").write_text("code,name,parent\n" + rows, encoding="utf-8")
    return json.loads(json.dumps(read_taxonomy(tmp_path / "taxonomy.csv")))


def test_a_users_taxonomy_names_and_moves_concepts(tmp_path):
    own = taxonomy(tmp_path, "TM732,运行,TM6\nTM6,发电,\n,电力工业,发电\nx1,Energy,\n,Wind,x1\n")
    above = [("TM6", "发电"), ("TM", "电工技术"), ("T", "工业技术")]
    assert concept_chain("TM732.1", own) == [("TM732.1", "TM732.1"), ("TM732", "运行"), *above]
    assert concept_chain("电力工业", own) == [("", "电力工业"), *above]
    assert concept_chain("发电", own) == above
    assert concept_chain("WIND", own)[:2] == [("", "Wind"), ("X1", "Energy")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("TM7,电网,TM732\n", "row 2: the parents of TM7 run in a circle"),
        ("TM7,电网,\n,风电,新能源\n", "row 3: the parent 新能源 has no row"),
        (",,TM\n", "row 2: it has neither a code nor a name"),
    ],
)
def test_a_faulty_taxonomy_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        taxonomy(tmp_path, rows)
