"""A paper with all that its records and the graph say of it, and what the writers share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from litkg.files import replacing
from litkg.ingest.details import Details
from litkg.ingest.sync.entries import Fields

DATABASE = "litkg"  # a reader that sees this as a record's database takes its lists as they stand
_SEVERAL = (tuple, list)
_LABELS = {"times_cited": "Cited By", "references": "Cited References", "pmid": "PMID", "isbn": "ISBN"}


@dataclass(frozen=True, slots=True)
class PaperRecord:
    id: str
    fields: Fields  # `keywords` are the authors' and the accepted ones, under their merged names
    details: Details
    predicted: Sequence[str]  # keywords, likeliest first

    @property
    def pages(self) -> str:
        return "-".join(filter(None, (self.details.first_page, self.details.last_page)))

    def notes(self, *tagged: str) -> Iterator[str]:
        """As labelled notes, all that a format has no tag for. `tagged` names the fields and details that it has."""
        lists = {
            "index_terms": ("Index Keywords", self.fields.index_terms),
            "classes": ("Classification", self.fields.classes),
            "predicted": ("Predicted Keywords", self.predicted),
        }
        yield from (f"{label}: {'; '.join(own)}" for name, (label, own) in lists.items() if own and name not in tagged)
        for name, value in zip(Details._fields[:-2], self.details, strict=False):
            if (value or value == 0) and name not in tagged:
                label = _LABELS.get(name) or name.replace("_", " ").capitalize()
                yield from (f"{label}: {item}" for item in (value if isinstance(value, tuple) else [value]))
        yield from self.details.notes
        yield from (f"{header}: {value}" for header, value in self.details.other)


Writer = Callable[[Iterable[PaperRecord], Path], None]
Tagged = Iterable[tuple[str, object]]  # tags with their values; a tuple or list stands for several


def tagged_lines(pairs: Tagged, between: str) -> list[str]:
    """A line for each value that is not empty."""
    lines = []
    for tag, value in pairs:
        if isinstance(value, _SEVERAL):
            lines += [f"{tag}{between}{item}\n" for item in value if item]
        elif value or value == 0:
            lines.append(f"{tag}{between}{value}\n")
    return lines


def write_text(texts: Iterable[str], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(texts)
