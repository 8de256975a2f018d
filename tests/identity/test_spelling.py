import re
import subprocess
import unicodedata
from pathlib import Path

import opencc
import pytest

from litkg.text.spelling import ATOM, HAN, atom_key, keyword_id, keyword_key, normalise


@pytest.mark.parametrize(
    "spellings",
    [
        "brain-computer interface|Brain Computer Interfaces|BRAIN–COMPUTER INTERFACE|braincomputer interface",
        "SVM|ＳＶＭ|SVMs|svm",
        "GPU|GPUs",
        "EV|EVs",
        "神經網絡|神经网络|神经 网络",
        "COVID-19|covid19",
        "case study|Case Studies",
        "movie|movies",
        "cache|caches",
        "approach|approaches",
        "tax|taxes",
        "virus|viruses|VIRUS",
        "house|houses",
        "business|businesses",
        "hero|heroes",
        "crisis|crises",
        "working woman|Working Women",
        "fuzzy set|FUZZY SETS",
        "rTMS|RTMS|rtms",
        "AIDS|Aids",
        "SIRS|sirs",
        "互联网+|“互联网＋”",
    ],
)
def test_spellings_of_one_keyword(spellings):
    assert len({keyword_key(name) for name in spellings.split("|")}) == 1


@pytest.mark.parametrize(
    "names", ["C|C++|C#", "SIR|SIRS", "AID|AIDS", "new|news", "us|use", "互联网|互联网+", "Web 2.0|Web 20", "CS|C"]
)
def test_different_keywords(names):
    assert len({keyword_key(name) for name in names.split("|")}) == len(names.split("|"))


def test_a_keyword_is_found_in_text_by_its_atoms():
    keys = [atom_key(atom) for atom in ATOM.findall(normalise("On Neural-Networks in C++."))]
    assert "".join(keys[1:3]) == keyword_key("neural network")
    assert keys[-1] == keyword_key("c++")


def test_ids_are_those_that_stored_graphs_have():
    # printf neuralnetwork | b2sum -l 64
    assert keyword_id(keyword_key("Neural networks")) == "lkk_ae10379d44464e22"


def test_skipping_simplified_text_changes_nothing_in_openccs_dictionaries(tmp_path):
    clib, texts = Path(opencc.__file__).parent / "clib", []
    for name in ("TSPhrases", "TSCharacters", "TSCharactersExt"):
        formats = ["-f", "ocd2", "-t", "text"]
        paths = ["-i", clib / f"share/opencc/{name}.ocd2", "-o", tmp_path / name]
        subprocess.run([clib / "bin/opencc_dict", *formats, *paths], check=True)
        texts += unicodedata.normalize("NFKC", (tmp_path / name).read_text(encoding="utf-8")).split()
    texts = [text for text in texts if re.search(f"[{HAN}]", text)]
    assert len(texts) > 5000
    assert list(map(normalise, texts)) == list(map(opencc.OpenCC("t2s").convert, texts))
