"""Chinese affiliations: the names among addresses and job titles, and the units within a name."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from litkg.ingest.cleaning.regions import PLACE, province_of_address
from litkg.ingest.cleaning.text import has_han
from litkg.text.spelling import HAN

_ENDING = "大学|中学|小学|公司|集团|中心|基地|银行|政府|师专|电网|[院所系部局厂社馆站台会校科处室队厅委署办组园报]"
_ENDS_AS_ORGANISATION = re.compile(rf"(?:{_ENDING})(?:\([^()]*\))?$")
_ROLE = re.compile(
    r"(?:\d{2,4}级|[副原兼]|高级|助理|特聘|客座|在读|常务|本[报刊]|实习|见习|特约){0,3}"
    r"(?:教授|讲师|助教|研究员|研究馆员|馆员|工程师|高工|经济师|会计师|主任医师|医师|教师|主任|[院所校馆处局部会科社]长|书记|院士"
    r"|博士后|[博硕]士(?:研究)?生?(?:导师)?|研究生|本科生|博导|导师|委员|编审|主编|总编|编辑|总?经理|记者|通讯员|学者|作者|专家|整理|编译|毕业生?|学生)$"
)
_POSTCODE = r"(?:邮政?编码?:?)?\(?\d{5,6}\)?"
_ADDRESS = re.compile(
    rf"(?:中国)?(?:(?:{PLACE})(?:省|市|[壮回]族自治区|维吾尔自治区|自治区)?){{0,3}}(?:[{HAN}]{{1,4}}[市县区])?(?:{_POSTCODE})?"
    rf"|\w*[路街道]\d+号\S*|\w{{0,12}}[市区]\w*\d{{3}}室|\w{{0,8}}信箱|邮政?编码?:?|[美英法德韩泰]国|日本|加拿大|澳大利亚|新加坡"
)
_ADDRESS_TAIL = re.compile(
    rf"(.+(?:{_ENDING}))(?:\d+信箱)?(\(?(?:{PLACE})[{HAN}]{{0,6}}{_POSTCODE}|{_POSTCODE}|(?:(?:{PLACE})[省市]?){{1,2}})"
)
# A footnote number or postcode before a name, a year group after it, or the first of the title marks around it.
_NUMBERING = re.compile(r"^\(?\d{1,2}\)|^\d(?=\D{4})|^\d{6}|\d{2,4}级.*|^《(?=[^《》]*》$)")
_AFTER_POSTCODE = re.compile(rf"(?<=\D\d{{6}})(?=[{HAN}]{{2,}}(?:大学|学院|研究[院所]|公司|医院))")
_HAS_POSTCODE = re.compile(r"\d{5,6}\)?$")
# The mark before a piece, and the piece. Marks inside brackets, and spaces between Latin words, do not split.
_PIECE = re.compile(
    r"([,!/、.: ]*)((?:\([^()]{0,40}\)|《[^《》]{0,40}》|(?<=[A-Za-z])[ .]+(?=[A-Za-z])|(?<=\d)\.(?=\d)|[^,!/、.: ])+)"
)
_SUBJECT = (
    "管理|经济|经管|工商|商|信息|计算|软件|电[气子力机]|自动化|机[械电]|材料|化[学工]|物理|数[学理据]|生[命物态]|环境|资源|能源"
    "|动力|土木|建筑|水利|交通|法|文|理|工|农|医|药|护理|公共|人文|外国?语|教育|体育|艺术|音乐|美术|新闻|历史|哲学|政[治法]"
    "|社会|心理|马克思|地[理球质]|研究生|国际|食品|园[艺林]|动物|基础|临床|统计|金融|会计|旅游|人工智能|网络|通信|控制"
)
_UNIT_ALONE = re.compile(
    rf"(?!{PLACE}|中[国央华共科]|全?国|[华东西][东西南北中]|.*(?:大学|公司|集团|.学院.|重点实验室|部.{{4}}))"
    rf"(?:(?:{_SUBJECT}).*学院|.*(?:[系部处室科所]|中心|研究院|研究生院)|图书馆|附属.*)$"
)
# Where a parent's name ends and a unit's begins.
_PARENT_END = re.compile(
    r"(?:大学(?!城(?![市乡镇建])|生(?:就业|创[业新]|体育|协会|杂志|活动(?!中心)))|[师科交]大(?![学附数])|银行"
    r"|学院|研究[总生]?院|设计院|工程院|研究所|公司|集团|医院|保健院|(?<!高等)学校|党校|师专|师院|[中社农]科院|(?<=..)(?:图书馆|局))"
    r"(?:\([^()]*\))?+(?!大学|学院|[和与及暨&]|股份|有限|(?:\(?集团\)?|控股|股份|有限|责任|总)*公司|集团|[^(《]*[)》])[-·]?"
)
# A title or a sponsor before the name of the institution that hosts a laboratory or a centre.
_BEFORE_HOST = re.compile(rf"(?:.*(?:基地|实验室|中心)|(?:{PLACE})[省市](?=中国))(?=.{{2,}}(?:大学|科学院)$)")
_KINDS = {
    "hospital": re.compile("(?:医院|保健院|卫生院)$"),
    "company": re.compile("(?:公司|集团|厂|银行|供电局|电业局|电网)$"),
    "institute": re.compile("(?:研究总?[院所]|科学院|[中社农电]科院|工程院|设计院|实验室|研究中心|[科研]所)$"),
    "university": re.compile("(?:大学|学院|师专|师院|[师科交]大|(?:高等.*|专科)学校|分校)$"),
    "other": re.compile("(?:[局厅馆社会委署报台站]|政府|[中小]学|[学党]校|编辑部|控制中心)$"),
}


@dataclass
class Listing:
    """Names, and the provinces of the addresses that follow them. Old CNKI records give "A,B address,address"."""

    names: list[str] = field(default_factory=list)
    provinces: list[str] = field(default_factory=list)

    def located(self) -> list[tuple[str, str]]:
        known = list(filter(None, self.provinces))
        if len(known) == len(self.names):
            return list(zip(self.names, known, strict=True))
        last = known[0] if len(set(known)) == 1 else ""
        return [(name, last if index == len(self.names) else "") for index, name in enumerate(self.names, 1)]


def is_role(text: str) -> bool:
    return bool(_ROLE.search(text[-24:]))


def is_organisation(text: str) -> bool:
    return bool(_ENDS_AS_ORGANISATION.search(text))


def is_address(text: str) -> bool:
    if _ADDRESS.fullmatch(text.strip("()")):
        return True
    return bool(_HAS_POSTCODE.search(text)) and not re.search("大学|公司|中心|[院所系部局厂校室]", text)


def names_with_provinces(entries: list[str]) -> list[tuple[str, str]]:
    """The institutions in a record's entries, each with the province of its address if that is clear."""
    listings = [Listing()]
    previous = ""  # the address just before, if any
    for entry in entries:
        parent = ""
        for mark, piece in _pieces(entry):
            name, address = _name_and_address(piece, mark, first=not parent)
            if name and parent and _continues(parent, mark, name):
                name = parent + name
                if listings[-1].names[-1:] == [parent] and not listings[-1].provinces:
                    listings[-1].names.pop()
            if name:
                if listings[-1].provinces:
                    listings.append(Listing())
                listings[-1].names.append(name)
                parent = unit_chain(name)[-1]
            if address:
                lacked_postcode = address.isdigit() and not _HAS_POSTCODE.search(previous)
                _add_address(listings[-1], address, continues=not name and (mark == " " or lacked_postcode))
            previous = address
    return [pair for listing in listings for pair in listing.located()]


def _pieces(entry: str) -> list[tuple[str, str]]:
    """Each piece with the mark before it. A 、 is inside a name unless a whole name, address or title precedes it."""
    pieces: list[tuple[str, str]] = []
    for mark, piece in _PIECE.findall(_AFTER_POSTCODE.sub(",", entry)):
        last = pieces[-1][1] if pieces and mark == "、" else ""
        if len(last) > 4 and not (is_organisation(last) or is_address(last) or is_role(last)):
            pieces[-1] = pieces[-1][0], f"{last}、{piece}"
        else:
            pieces.append((mark, piece))
    return pieces


def _continues(parent: str, mark: str, name: str) -> bool:
    """Whether a piece is the rest of a name: CSSCI's 南京大学.历史系, or 国网 浙江省电力有限公司."""
    return mark == "." or bool(_UNIT_ALONE.match(name)) or (mark == " " and not is_organisation(parent))


def _add_address(listing: Listing, address: str, continues: bool) -> None:
    province = province_of_address(address)
    if continues and listing.provinces:  # 贵州 贵阳 550025 is one address
        listing.provinces[-1] = listing.provinces[-1] or province
    else:
        listing.provinces.append(province)


@lru_cache(maxsize=1 << 16)
def _name_and_address(piece: str, mark: str, first: bool) -> tuple[str, str]:
    if is_address(piece):
        return "", piece
    if "!" in mark:
        return "", ""
    address = ""
    if tail := _ADDRESS_TAIL.fullmatch(piece):
        piece, address = tail[1], tail[2]
    if role := _ROLE.search(piece):
        piece = piece[: role.start()]
        first = False
    piece = _NUMBERING.sub("", piece)
    piece = piece if "《" in piece else piece.removesuffix("》")
    # Without a telling ending, only the head of an entry is a name (腾讯); the rest are codes and remarks.
    if len(piece) < 2 or not (is_organisation(piece) or (first and has_han(piece))):
        return "", address
    return piece, address


def unit_chain(name: str) -> list[str]:
    """A name, then the names of its parents: 华北电力大学经济与管理学院, 华北电力大学."""
    ends = [end.end() for end in _PARENT_END.finditer(name) if end.end() > 2 and len(name) - end.end() > 1]
    if not ends and (host := re.search(r"(?:实验室|中心)\((\w+大学)\)$", name)):
        return [name, host[1]]
    chain = [name, *(name[:end].rstrip("-·") for end in reversed(ends))]
    if len(chain) > 1 and (title := _BEFORE_HOST.match(chain[-1])):
        chain[-1] = chain[-1][title.end() :]
    return chain


@lru_cache(maxsize=1 << 16)
def chinese_kind(name: str) -> str:
    name = re.sub(r"\([^()]*\)$", "", name)
    return next((kind for kind, ending in _KINDS.items() if ending.search(name)), "")
