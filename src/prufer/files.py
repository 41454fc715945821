"""Reading bytes as text, and writing files that appear whole or not at all."""

import codecs
import io
import json
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from prufer.errors import EncodingError, FormatError, LimitError, OptionError

PathLike = str | os.PathLike[str]
MAX_LINE = 500_000_000  # room for the tokens of the largest source, but an end to a gzip bomb

# Or it would print a warning of its own about bytes that `to_text` goes on to refuse.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def codec_name(encoding: str | None) -> str | None:
    """Check the name of an encoding, if there is one."""
    try:
        return encoding and codecs.lookup(encoding).name
    except LookupError:
        raise OptionError(f"there is no encoding {encoding!r}") from None


def to_text(data: bytes, encoding: str | None = None) -> str:
    """Decode bytes: by ``encoding`` if given, else by their BOM, as UTF-8, or as detected."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    known = [name] if (name := codec_name(encoding)) else []
    decoded = UnicodeDammit(data, known, user_encodings=["utf-8"])
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or "\0" in text:
        raise EncodingError("this is binary data, or text whose encoding must be named")
    return text


def text_lines(stream: IO[bytes], encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Give the number and the text of each line that is not blank, without reading ahead."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    wide = json.detect_encoding(buffered.peek(4)[:4])
    # Lines of 16 or 32 bits must be decoded to be split. Latin-1 passes all other bytes through.
    narrow = wide.startswith("utf-8")
    text = io.TextIOWrapper(buffered, "latin-1" if narrow else wide)
    number = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise LimitError(f"line {number} is over the limit of {MAX_LINE:,} characters")
            if narrow and not line.isascii():
                line = to_text(line.encode("latin-1"), encoding)
            if line and not line.isspace():
                yield number, line.rstrip("\n")
    except (UnicodeError, EncodingError) as error:
        raise EncodingError(f"line {number}: {error}") from None


def read_text(path: Path) -> str:
    """Read a whole file as `to_text` does."""
    try:
        return to_text(path.read_bytes())
    except EncodingError as error:
        raise error.within(str(path)) from None


def read_json(path: Path) -> Any:
    """Read a JSON file in any of the encodings that JSON allows."""
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path}: this is not JSON: {error}") from None


def check_version(data: Any, name: str, newest: int, place: PathLike) -> None:
    """Check that stored data states the format ``name``, in a version that this release reads."""
    if not isinstance(data, dict) or data.get("format") != name:
        raise FormatError(f"{place}: this is not a {name} file")
    if (version := data.get("format_version")) not in range(1, newest + 1):
        raise FormatError(
            f"{place}: the format version is {version!r}, and this release reads up to {newest}"
        )


@contextmanager
def unpacking(place: PathLike) -> Iterator[None]:
    """Blame stored data for a part that the block finds missing, or of the wrong kind."""
    try:
        yield
    except KeyError as error:
        raise FormatError(f"{place} is damaged: {error} is missing") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise FormatError(f"{place} is damaged: {error}") from None


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Give a temporary path that takes the place of ``path`` when the block ends without error."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename is not None and Path(error.filename) == partial:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: PathLike, data: str | bytes) -> None:
    """Write bytes, or text as UTF-8, to a file that appears whole or not at all."""
    with written_whole(path) as partial:
        partial.write_bytes(data.encode() if isinstance(data, str) else data)


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal or a picture would obey, or could not show.

    >>> printable("red\x1b[31m\n")
    'red\\x1b[31m\\n'
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
