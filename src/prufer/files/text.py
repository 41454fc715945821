"""Bytes as text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from prufer.errors import EncodingError, LimitError, OptionError

MAX_LINE = 500_000_000  # room for the tokens of the largest source, but an end to a gzip bomb
BOM = "\ufeff"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_BLOCK = 1 << 16
_NOT_TEXT = "this is binary data, or text whose encoding must be named (--encoding)"


def codec_name(encoding: str | None) -> str | None:
    """Give the standard name of a text encoding, or None for None."""
    try:
        return encoding and codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding).encoding).name
    except LookupError:
        raise OptionError(f"there is no encoding {encoding!r} for text") from None


def to_text(data: bytes, encoding: str | None = None, *, keep_bom: bool = False) -> str:
    r"""Decode bytes: strictly if ``encoding`` is given, else by their BOM, as UTF-8 or as detected.

    >>> to_text(b"caf\xe9", "utf-8")
    Traceback (most recent call last):
    prufer.errors.EncodingError: line 1: byte 0xe9 is not utf-8
    """
    name = codec_name(encoding) or _detected(data)
    try:
        text = data.decode(name)
    except UnicodeError as error:
        raise _undecodable(error, 1) from None
    if "\0" in text:
        raise EncodingError(_NOT_TEXT)
    marked = keep_bom and name.startswith("utf") and data.startswith(_MARKS)
    return BOM * marked + text.removeprefix(BOM)


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a whole file as `to_text` does."""
    try:
        return to_text(path.read_bytes(), encoding)
    except EncodingError as error:
        raise error.within(str(path)) from None


def text_lines(stream: IO[bytes], encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Give the number and the text of each line that is not blank."""
    return (line for line in enumerate(all_lines(stream, encoding), 1) if line[1].strip())


def all_lines(stream: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """Give each line without its end, decoded as `to_text` does but in bounded memory."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, unfinished = 1, io.StringIO()
    try:
        for block in _text_blocks(stream, codec_name(encoding)):
            if "\0" in block:
                raise EncodingError(_NOT_TEXT)
            *lines, rest = newlines.decode(block).split("\n")
            if lines:
                lines[0], unfinished = unfinished.getvalue() + lines[0], io.StringIO()
                yield from (line.removeprefix(BOM) for line in lines)
                number += len(lines)
            unfinished.write(rest)
            if unfinished.tell() > MAX_LINE:
                raise LimitError(f"line {number} is over the limit of {MAX_LINE:,} characters")
    except UnicodeError as error:
        raise _undecodable(error, number) from None
    if last := unfinished.getvalue():
        yield last.removeprefix(BOM)


def _text_blocks(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    block = stream.read(_BLOCK)
    if not encoding:
        # ASCII says nothing about the encoding, so the sample starts where the ASCII ends.
        while block and block.isascii():
            yield block.decode()
            block = stream.read(_BLOCK)
        block += stream.read(_BLOCK)
        encoding = _detected(block)
    decoder = codecs.getincrementaldecoder(encoding)()
    while block:
        yield decoder.decode(block)
        block = stream.read(_BLOCK)
    yield decoder.decode(b"", final=True)


def _detected(data: bytes) -> str:
    with suppress(UnicodeError):  # chardet would agree, but takes a fifth as long as parsing
        data.decode()
        return "utf-8"
    import chardet

    # Among all encodings, chardet takes Windows-1252 code with a few accents for a DOS code page.
    era = chardet.EncodingEra.MODERN_WEB
    if not (name := chardet.detect(data, encoding_era=era, max_bytes=len(data))["encoding"]):
        raise EncodingError(_NOT_TEXT)
    return name.lower()


def _undecodable(error: UnicodeError, first_line: int) -> EncodingError:
    if not isinstance(error, UnicodeDecodeError):  # a stream of UTF-16 without its BOM, for one
        return EncodingError(str(error))
    line = first_line + error.object.count(b"\n", 0, error.start)
    name = "in the file's encoding" if error.encoding == "charmap" else error.encoding
    return EncodingError(f"line {line}: byte {error.object[error.start]:#04x} is not {name}")


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal or a picture would obey, or could not show.

    >>> printable("red\x1b[31m\n")
    'red\\x1b[31m\\n'
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
