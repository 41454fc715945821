"""A source as parsers see it, and the way back from their offsets to the user's."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prufer.adapters.settings import ParseSettings
from prufer.errors import EncodingError, LimitError, OptionError, ParseError
from prufer.files import to_text
from prufer.jit import Ints, Longs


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
            source
            if isinstance(source, str)
            else to_text(source, settings.encoding, keep_bom=settings.concrete)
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

    @property
    def is_as_given(self) -> bool:
        """Whether each offset into `text` is the same in the text that the user gave."""
        return len(self._given) == len(self.text)

    @property
    def is_plain(self) -> bool:
        """Whether each offset into `data` is the same in the text that the user gave."""
        return len(self._given) == len(self.text) == len(self.data)

    def in_characters(self, offsets: Ints) -> Ints:
        """Turn offsets into `data` into offsets into `text`."""
        if len(self.data) == len(self.text):
            return offsets
        return offsets - _count_below(self._continuations, offsets)

    def as_given(self, offsets: Ints) -> Ints:
        """Turn offsets into `text` into offsets into the text that the user gave."""
        return offsets if self.is_as_given else offsets + _count_below(self._removed, offsets)

    @cached_property
    def given_data(self) -> bytes:
        """The text that the user gave, with its byte order mark and line ends, in UTF-8."""
        return self.data if self._given is self.text else self._given.encode()

    def in_given_data(self, offsets: Ints) -> Ints:
        """Turn offsets into `data` into offsets into `given_data`."""
        return offsets + _count_below(self._removed_bytes, offsets)

    def given_characters(self, offsets: Ints) -> Ints:
        """Turn offsets into `given_data` into offsets into the text that the user gave."""
        return offsets - _count_below(_continuations(self.given_data), offsets)

    @cached_property
    def _continuations(self) -> Longs:
        return _continuations(self.data)

    @cached_property
    def _removed(self) -> Longs:
        return _removed(
            np.frombuffer(self._given.encode("utf-32-le"), np.uint32), int(self._has_bom)
        )

    @cached_property
    def _removed_bytes(self) -> Longs:
        return _removed(np.frombuffer(self.given_data, np.uint8), 3 * self._has_bom)

    @property
    def _has_bom(self) -> bool:
        return self._given.startswith("\ufeff")


def _continuations(data: bytes) -> Longs:
    """Give the offsets of the bytes that start no character."""
    return np.flatnonzero(np.frombuffer(data, np.uint8) >> 6 == 2)


def _removed(given: NDArray[np.unsignedinteger], mark: int) -> Longs:
    """Give the offset in the cleaned text of each unit that cleaning removed.

    A CR belongs with its LF, so it takes the offset of that. The `mark` units of the byte order
    mark come before any offset.
    """
    places = np.flatnonzero((given[:-1] == 13) & (given[1:] == 10))
    return np.append(np.full(mark, -1), places - np.arange(len(places)) - mark)


def _count_below(places: Longs, offsets: Ints) -> Ints:
    return np.searchsorted(places, offsets).astype(np.int32)
