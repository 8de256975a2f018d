"""Writing a file so that a reader sees the old one or the whole new one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from litkg.errors import InputError

# A spreadsheet takes CSV text that starts so for a formula. An apostrophe before it keeps it text.
FORMULA_START = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[Path]:
    """Give a hidden path beside `path` to write to. It takes the place of `path` if the block ends well.

    A `durable` file is on the disk before it does, so that a power cut leaves the old file or the new one.
    """
    draft = path.parent / f".litkg-{secrets.token_hex(6)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if durable:
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
