"""A path to bytes, and bytes to text."""

import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from litkg.errors import InputError
from litkg.ingest import limits
from litkg.ingest.formats.raw import Unreadable

ENCODINGS = ["utf_8", "gb18030", "utf_16", "cp1252"]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn a failure to read into an error that names the file."""
    try:
        yield
    except Unreadable as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error


def check_size(size: int, state: str = "") -> None:
    if size > limits.FILE_BYTES:
        raise Unreadable(f"it is larger than the limit of {limits.FILE_BYTES >> 20:,} MB{state}; split it")


def read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size)
    return path.read_bytes()


def unpack(data: bytes) -> bytes:
    """The content of an xz or gzip file; any other file as it is."""
    if not data.startswith((b"\xfd7zXZ\x00", b"\x1f\x8b")):
        return data
    content = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) if data[0] == 0x1F else lzma.open(io.BytesIO(data)) as file:
            while block := file.read(1 << 22):
                content.write(block)
                check_size(content.tell(), " when unpacked")
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise Unreadable(f"the compressed file is damaged ({error})") from error
    return content.getvalue()


def decode(data: bytes) -> str:
    """Text with plain line ends. Files that were joined have byte-order marks in the middle too."""
    # Formulas and names look like noise to the default threshold, and can rank a wrong reading above valid UTF-8.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise Unreadable("it is not a workbook, or text in UTF-8, GB18030, UTF-16 or Windows-1252")
    return str(match).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
