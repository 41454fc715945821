"""A source as parsers see it, and the way back from their offsets to the user's."""

import re
from bisect import bisect_left
from functools import cached_property

import numpy as np

from prufer.adapters.settings import ParseSettings
from prufer.errors import EncodingError, LimitError, OptionError, ParseError
from prufer.files import to_text
from prufer.jit import Ints


def check_size(size: int, max_bytes: int) -> None:
    """Refuse a source that is too large. Parsing takes up to 250 times its size in memory."""
    if size > max_bytes:
        raise LimitError(
            f"the source is over the limit of {max_bytes:,} bytes; raise max_bytes (--max-bytes)"
        )


class Source:
    """Text with LF line ends and no byte order mark, and the same in UTF-8 as `data`."""

    def __init__(self, source: str | bytes, settings: ParseSettings) -> None:
        if not isinstance(source, str | bytes):
            raise OptionError(f"a source is str or bytes, not {type(source).__name__}")
        check_size(len(source), settings.max_bytes)
        text = self._given = (
            source if isinstance(source, str) else to_text(source, settings.encoding)
        )
        if "\r" in text:  # a lone CR would not end a line comment
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text.removeprefix("\ufeff")
        if "\0" in text:
            raise EncodingError(
                f"character {self._given.index(chr(0))} is NUL: this is binary data"
            )
        try:
            self.data = self.text.encode()
        except UnicodeEncodeError as error:
            raise EncodingError(f"character {error.start} is a lone surrogate") from None
        check_size(len(self.data), settings.max_bytes)

    @cached_property
    def _line_ends(self) -> list[int]:
        ends: list[int] = np.flatnonzero(np.frombuffer(self.data, np.uint8) == 10).tolist()
        return ends

    def line(self, offset: int) -> int:
        """Give the line, from 1, of an offset into `data`."""
        return bisect_left(self._line_ends, offset) + 1

    def place(self, offset: int) -> tuple[int, int]:
        """Give the line and the column in characters, both from 1, of an offset into `data`."""
        before = self.data[self.data.rfind(b"\n", 0, offset) + 1 : offset]
        return self.line(offset), len(before.decode(errors="ignore")) + 1

    def error(self, cause: str, offset: int) -> ParseError:
        """Make an error that names the place of an offset into `data`."""
        return ParseError(cause, *self.place(offset))

    @cached_property
    def _continuations(self) -> Ints:
        return np.flatnonzero(np.frombuffer(self.data, np.uint8) >> 6 == 2).astype(np.int32)

    def in_characters(self, offsets: Ints) -> Ints:
        """Turn offsets into `data` into offsets into `text`."""
        if len(self.data) == len(self.text):
            return offsets
        return offsets - np.searchsorted(self._continuations, offsets).astype(np.int32)

    @cached_property
    def _removed(self) -> Ints:
        places = np.array(
            [m.start() for m in re.finditer("^\ufeff|\r(?=\n)", self._given)], np.int32
        )
        # A CR goes with its LF, so an offset passes it only after that; the mark is passed at once.
        places -= np.arange(len(places), dtype=np.int32)
        places[:1] -= self._given.startswith("\ufeff")
        return places

    def as_given(self, offsets: Ints) -> Ints:
        """Turn offsets into `text` into offsets into the text that the user gave."""
        if len(self._given) == len(self.text):
            return offsets
        return offsets + np.searchsorted(self._removed, offsets).astype(np.int32)
