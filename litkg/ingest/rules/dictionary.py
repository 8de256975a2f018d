"""A user's dictionary: terms that should be found whole in titles and abstracts."""

import re
from pathlib import Path

from litkg.ingest.formats.content import decode, naming, read_bytes

# jieba's own dictionaries may give a frequency and a part of speech after the word.
_JIEBA_TAIL = re.compile(r"(?<=[^\x00-\x7f])(?:\s+\d+)?(?:\s+[a-z]{1,4})?$|\s+\d+\s+[a-z]{1,4}$")


def read_dictionary(path: Path | None) -> list[str]:
    """A text file with a term on each line."""
    if path is None:
        return []
    with naming(path):
        lines = decode(read_bytes(path)).splitlines()
    return [term for line in lines if (term := _JIEBA_TAIL.sub("", " ".join(line.split()), count=1))]
