"""Tells which stored file a new file corrects, and which stored record each of its changed records corrects."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import orjson

from litkg.errors import InputError
from litkg.ingest.cleaning.authors import author_short_key
from litkg.ingest.staging import StagedFile, Staging
from litkg.ingest.sync.entries import Entry, Fields, text_key
from litkg.ingest.sync.sources import Source, list_sources, records_of, source_id, stored_entries
from litkg.store.graph import Reader

_MOST_RIVALS = 20  # records that share a sign; one that more have tells nothing
_FEW = 5  # records, which a person may well have deleted by hand
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Comparison:
    """A new file beside a stored one."""

    source: Source
    records: list[str]  # of the stored file, in order
    corrected: dict[str, Entry]  # the new version of each changed record, by the old one's id
    lost: list[str]  # the records that the new file lacks
    broken_off: bool  # whether the new file ends in the middle of a record

    @property
    def kept(self) -> int:
        return len(self.records) - len(self.lost)

    @property
    def looks_cut_short(self) -> bool:
        only_the_end = bool(self.lost) and self.lost == self.records[self.kept :]
        many = len(self.lost) > max(_FEW, (0.1 if only_the_end else 0.5) * len(self.records))
        return many or (only_the_end and self.broken_off)


@dataclass(frozen=True)
class Correction:
    file: StagedFile
    earlier: list[Source]
    lost: list[str]


def compare(reader: Reader, staging: Staging, file: StagedFile, source: Source) -> Comparison:
    records, given = list(dict.fromkeys(records_of(reader, [source]))), set(file.record_ids)
    known = set(records)
    old = stored_entries(reader, [record for record in records if record not in given])
    new = [entry for entry in staging.entries(file) if entry.id not in known]
    corrected = _paired(old, new, _places(records, given) | _places(file.record_ids, known))
    lost = [entry.id for entry in old if entry.id not in corrected]
    ends_cut = bool(new and old) and new[-1].id == file.record_ids[-1] and _starts(new[-1], old[0])
    return Comparison(source, records, corrected, lost, ends_cut or bool(file.reading.rejects))


def find_corrections(reader: Reader, staging: Staging, files: Sequence[StagedFile], asked: bool) -> list[Correction]:
    """The stored versions that the files correct.

    If the user `asked` for that, doubt is an error. Otherwise only a version of which no paper would be lost counts.
    """
    stored, given = [s for s in list_sources(reader) if s.state == "stored"], set(map(source_id, files))
    earlier = [source for source in stored if source.id not in given]
    records = {source.id: set(records_of(reader, [source])) for source in earlier if files and not asked}
    corrections = []
    for file in files:
        ids = set(file.record_ids)
        renamed = {source for source, own in records.items() if len(own) / 2 <= len(own & ids) < len(own)}
        versions = [compare(reader, staging, file, s) for s in earlier if s.name == file.name or s.id in renamed]
        if asked:
            versions = _replaced(file, versions, is_stored=any(s.id == source_id(file) for s in stored))
        else:
            versions = [version for version in versions if version.corrected and not version.lost]
        if versions:
            lost = [record for version in versions for record in version.lost]
            corrections.append(Correction(file, [version.source for version in versions], lost))
    return corrections


def _replaced(file: StagedFile, versions: list[Comparison], is_stored: bool) -> list[Comparison]:
    """Of the stored files with this one's name, those that it corrects."""
    advice = "Nothing was changed. Take out the old version with `litkg remove ID`, or leave out --replace"
    alike = [v for v in versions if v.kept and v.kept >= min(len(v.records), len(file.record_ids)) / 2]
    if not alike and (is_stored or not any(file.location in version.source.paths for version in versions)):
        return []
    if not alike or (len(alike) > 1 and any(v.kept < _NEARLY_ALL * len(v.records) and len(v.lost) > 1 for v in alike)):
        listed = "; ".join(str(version.source) for version in (alike or versions)[:_FEW])
        raise InputError(f"{file.reading.path}: it is unclear which stored file it corrects: {listed}. {advice}")
    for version in alike:
        if version.looks_cut_short:
            raise InputError(
                f"{file.reading.path}: it looks cut short, as it lacks {len(version.lost):,} of the records of "
                f"{version.source}. {advice}"
            )
    return alike


def _starts(cut: Entry, whole: Entry) -> bool:
    """Whether one record is what is left of another when a file breaks off in it."""
    part, full = orjson.loads(cut.raw_json), orjson.loads(whole.raw_json)
    return all(str(full.get(name, "")).startswith(str(value).rstrip("']")) for name, value in part.items())


def _places(ids: Sequence[str], shared: set[str]) -> dict[str, Hashable]:
    """The place of each changed record: the unchanged one before it, and how far it is from that."""
    places: dict[str, Hashable] = {}
    anchor, distance = "", 0
    for record in ids:
        anchor, distance = (record, 0) if record in shared else (anchor, distance + 1)
        places[record] = anchor, distance
    return places


def _paired(old: list[Entry], new: list[Entry], places: dict[str, Hashable]) -> dict[str, Entry]:
    """For each old record the new one that is most like it, if the two are plainly one paper."""

    def signs(entry: Entry) -> Iterator[Hashable]:
        fields = entry.fields
        values = (
            entry.raw_json,
            entry.title_key,
            fields.doi,
            fields.abstract,
            *map(tuple, (fields.authors, fields.keywords)),
        )
        yield from ((kind, value) for kind, value in enumerate((*values, places[entry.id])) if value)

    by_sign = defaultdict(list)
    for entry in old:
        for sign in signs(entry):
            by_sign[sign].append(entry)
    pairs = []
    for entry in new:
        rivals = {r.id: r for sign in signs(entry) if len(by_sign[sign]) <= _MOST_RIVALS for r in by_sign[sign]}
        pairs += [(likeness, r.id, entry) for r in rivals.values() if (likeness := _likeness(r, entry))]
    corrected: dict[str, Entry] = {}
    used = set()
    for _, record, entry in sorted(pairs, key=lambda pair: (-pair[0], pair[1], pair[2].id)):
        if record not in corrected and entry.id not in used:
            corrected[record] = entry
            used.add(entry.id)
    return corrected


def _likeness(old: Entry, new: Entry) -> float:
    """Above 0 if the second record is the first with a correction, and higher the less was changed."""
    from rapidfuzz import fuzz

    one, other = old.fields, new.fields
    if old.raw_json == new.raw_json:
        return 100
    title = fuzz.ratio(text_key(one.title), text_key(other.title)) / 100
    agreement = _agreement(one, other)
    differing = sum(not same for same in agreement.values())
    if agreement.get("doi") and (title > 0.5 or agreement.get("authors", True)):
        plain = True
    elif title == 1:
        plain = agreement.get("doi", True) and differing <= max(1, len(agreement) // 2)
    elif agreement.get("abstract") and len(one.abstract) > 50:
        plain = agreement.get("doi", True) and differing <= 1
    else:
        # "Part 1" and "Part 2" are alike too, but differ in their other fields.
        plain = not differing and (title >= 0.85 or (title >= 0.5 and len(agreement) > 1) or len(agreement) > 3)
    return 1 + title + sum(agreement.values()) if plain else 0


def _agreement(one: Fields, other: Fields) -> dict[str, bool]:
    """For each field but the title that both records have, whether they agree on it."""
    ours, theirs = ({*map(author_short_key, side.authors)} for side in (one, other))
    fields = ("doi", "year", "abstract", "venue", "keywords", "affiliations")
    values = {name: (getattr(one, name), getattr(other, name)) for name in fields}
    agreement = {name: a == b or (isinstance(a, list) and a == list(b)) for name, (a, b) in values.items() if a and b}
    return agreement | ({"authors": 2 * len(ours & theirs) >= max(len(ours), len(theirs))} if ours and theirs else {})
