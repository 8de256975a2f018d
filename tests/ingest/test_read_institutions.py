"""Affiliations become institutions, with parents, kinds and regions."""

import pytest

from litkg.ingest.cleaning.affiliations import institution_key, parse_affiliation
from tests.ingest.reading_helpers import read_column


@pytest.mark.parametrize(
    ("text", "chain", "kinds"),
    [
        ("华北电力大学经济与管理学院", "华北电力大学经济与管理学院 华北电力大学", "university university"),
        (
            "国网浙江省电力有限公司温州供电公司",
            "国网浙江省电力有限公司温州供电公司 国网浙江省电力有限公司",
            "company company",
        ),
        ("某某电力有限公司电力科学研究院", "某某电力有限公司电力科学研究院 某某电力有限公司", "institute company"),
        ("某某大学生命科学学院", "某某大学生命科学学院 某某大学", "university university"),
        ("某某大学城市学院", "某某大学城市学院 某某大学", "university university"),
        ("某某大学附属医院骨科", "某某大学附属医院骨科 某某大学附属医院 某某大学", "hospital hospital university"),
        ("中国石油大学（华东）理学院", "中国石油大学(华东)理学院 中国石油大学(华东)", "university university"),
        ("中国科学院电工研究所", "中国科学院电工研究所 中国科学院", "institute institute"),
        ("某某重点实验室(某某大学)", "某某重点实验室(某某大学) 某某大学", "university university"),
        ("中国科学院大学", "中国科学院大学", "university"),
        ("某某工业(集团)有限公司", "某某工业(集团)有限公司", "company"),
        ("某某研究院集团有限公司", "某某研究院集团有限公司", "company"),
        ("某某大学城图书馆", "某某大学城图书馆", "other"),
        ("某某大学!教授", "某某大学", "university"),
        ("某某研究所2018级硕士研究生", "某某研究所", "institute"),
        ("某某研究所 所长、研究员 邮编221009", "某某研究所", "institute"),
        ("某某大学514信箱广东江门529020", "某某大学", "university"),
        ("国网 某某电力有限公司", "国网某某电力有限公司", "company"),
        ("某某大学:经济研究所", "某某大学经济研究所 某某大学", "university university"),
        ("贵州贵阳550025", "", ""),
        ("山东烟台264000", "", ""),
        ("武汉", "", ""),
        ("副教授", "", ""),
    ],
)
def test_chinese_chains(text, chain, kinds):
    found = parse_affiliation(text)
    assert (list(found.chain), list(found.kinds)) == (chain.split(), kinds.split())


@pytest.mark.parametrize(
    ("text", "regions"),
    [
        ("清华大学电机系 北京100084", ("北京", "北京")),
        ("某某大学 518060", ("广东",)),
        ("宁波大学", ("浙江",)),
        ("中国矿业大学(北京)", ("北京",)),
        ("北京理工大学珠海学院", ("广东", "北京")),
        ("中国科学院昆明植物研究所", ("云南", "")),
        ("中国科学院某某研究所 兰州730000", ("甘肃", "")),
        ("华北电力大学", ("",)),
        ("河北工业大学", ("",)),
    ],
)
def test_regions(text, regions):
    assert parse_affiliation(text).regions == regions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Univ Michigan, Dept Sociol, Ann Arbor, MI 48104 USA.", ("Univ Michigan", "university", "United States")),
        ("Chinese Acad Sci, Inst Automat, Beijing, Peoples R China", ("Chinese Acad Sci", "institute", "China")),
        ("School of Energy,Jilin University,130000,Changchun,China", ("Jilin University", "university", "China")),
        ("Example Lab, 12 University Road, Leeds, UK. a@example.org", ("Example Lab", "institute", "United Kingdom")),
        ("Research Group, Example Power Co., Ltd. (Japan)", ("Example Power Co., Ltd", "company", "Japan")),
        ("Department of Surgery, Example Hospital, Lyon, France", ("Example Hospital", "hospital", "France")),
        ("Department of Physics University of Example", ("University of Example", "university", "")),
        ("Example University School of Medicine", ("Example University", "university", "")),
        ("University of California, Davis, CA, USA", ("University of California Davis", "university", "United States")),
        ("NASA", ("NASA", "", "")),
        ("Department of Physics, Lyon, France", None),
        ("France", None),
    ],
)
def test_english_addresses(text, expected):
    found = parse_affiliation(text)
    assert list(zip(found.chain, found.kinds, found.regions, strict=True)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("甲大学出版社!北京 100084,乙大学!天津 300071", ["甲大学出版社 北京", "乙大学 天津"]),
        ("甲大学;乙大学 江苏无锡214021;陕西 西安 710061", ["甲大学 江苏", "乙大学 陕西"]),
        ("甲大学;乙大学!贵阳;550025", ["甲大学", "乙大学 贵州"]),
        ("1.某甲研究院 研究生部；2.某乙大学,管理学院", ["某甲研究院研究生部", "某乙大学管理学院"]),
        ("某甲大学,黄冈师范学院", ["某甲大学", "黄冈师范学院"]),
        ("某甲大学.商学院管理系", ["某甲大学商学院管理系"]),
        ("College of Energy;Example University;Haifa 3200003;Israel", ["Example University, Israel"]),
        ("贵州贵阳550025", []),
    ],
)
def test_lists_of_affiliations(tmp_path, value, expected):
    assert list(read_column(tmp_path, "机构", [value], "affiliations")[0]) == expected


def test_spellings_of_one_institution_share_a_key_and_others_do_not():
    groups = [
        ["Univ Michigan", "The University of Michigan", "UNIV MICHIGAN"],
        ["Michigan Univ"],
        ["Delft Univ Technol", "Delft University of Technology (TUD)"],
        ["中国石油大学（北京）", "中國石油大學(北京)"],
        ["中国石油大学(华东)"],
        ["国网浙江省电力公司", "国网浙江省电力有限公司"],
    ]
    keys = [{institution_key(name) for name in names} for names in groups]
    assert [len(found) for found in keys] == [1] * len(groups)
    assert len(set.union(*keys)) == len(groups)
