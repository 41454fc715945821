"""Forests that come with what else parsing found."""

from typing import Self

from prufer.adapters.builder import Builder
from prufer.errors import OptionError, PruferError
from prufer.trees import Forest


class Parsed(Forest):
    """The forest that `prufer.parse_batch` gives."""

    __slots__ = ("errors", "flat_columns")
    errors: dict[int, PruferError]
    """The error of each source that failed, by its index."""
    flat_columns: dict[str, Forest]
    """The columns that were asked for, each token a leaf under a root."""

    @classmethod
    def built(cls, builder: Builder, errors: dict[int, PruferError]) -> Self:
        """Take all that a builder has gathered."""
        self, settings = cls.of(builder.trees()), builder.settings
        self.errors = errors
        self.flat_columns = {
            name: builder.calls()
            if name == "api"
            else builder.tokens(placeholders=settings.placeholders)
            for name in settings.columns
        }
        return self

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Put the results of chunks end to end."""
        if len(parts) == 1:
            return parts[0]
        self, done = cls(parts), 0
        self.errors = {}
        for part in parts:
            self.errors |= {done + i: error for i, error in part.errors.items()}
            done += len(part)
        self.flat_columns = {
            name: Forest(part.flat_columns[name] for part in parts)
            for name in parts[0].flat_columns
        }
        return self

    def column(self, name: str) -> list[list[str]]:
        """Give each source's ``"tokens"``, less comments, or ``"api"``, the names it calls."""
        if name not in self.flat_columns:
            raise OptionError(f"pass columns=[{name!r}] to parse_batch to have this column")
        flat = self.flat_columns[name]
        labels = [text or kind for kind, text in zip(flat.kinds, flat.texts, strict=True)]
        ends = flat.offsets.tolist()
        return [labels[ends[i] + 1 : ends[i + 1]] for i in range(len(flat))]


class Functions(Forest):
    """The forest that `prufer.parse_functions` gives."""

    __slots__ = ("errors", "lines", "names")
    names: list[str]
    lines: list[tuple[int, int]]
    """Each function's first and last line, from 1."""
    errors: list[PruferError]
    """The errors of the functions that are left out, and those between functions."""
