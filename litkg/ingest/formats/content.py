"""A path to bytes, and bytes to text."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from litkg.errors import InputError
from litkg.ingest import limits
from litkg.ingest.formats.raw import Unreadable

ENCODINGS = ["gb18030", "cp950", "utf_16", "cp1252"]
# What Windows-1252 makes of UTF-8's letters and quotes, as in "cafÃ©". One stray row is enough to force that reading.
_GARBLED_UTF8 = re.compile("[ÂÃÄÅÎÏ][\xa0-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]|â[€ˆ‰„†]")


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
    try:
        text = data.decode()  # charset_normalizer would take UTF-8 that is rich in symbols for GB18030
    except UnicodeDecodeError:
        match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
        text = str(match)
        if match is None or (match.encoding == "cp1252" and _GARBLED_UTF8.search(text)):
            raise Unreadable(
                "it is not text in one encoding out of UTF-8, GB18030, Big5, UTF-16 and Windows-1252. "
                "If it was joined from several files, give those; otherwise save it as UTF-8"
            ) from None
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
