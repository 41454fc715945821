"""Reading bytes as text, and writing files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prufer.errors import EncodingError

PathLike = str | os.PathLike[str]


def to_text(data: bytes, encoding: str | None = None) -> str:
    """Decode bytes: by ``encoding`` if given, else by their BOM, as UTF-8, or as detected."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    known = [encoding] if encoding else []
    text = UnicodeDammit(data, known, user_encodings=["utf-8"]).unicode_markup
    if text is None or "\0" in text:
        raise EncodingError("this is binary data, or text in an encoding that must be named")
    return text


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Give a temporary path that takes the place of ``path`` when the block ends without error."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal or a picture would obey, or could not show.

    >>> printable("red\x1b[31m\n")
    'red\\x1b[31m\\n'
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
