"""Forests that come with what else parsing found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from prufer.adapters.builder import Builder
from prufer.errors import OptionError, PruferError
from prufer.jit import Longs
from prufer.trees import Forest


class Parsed(Forest):
    """The forest that `prufer.parse_batch` gives. A slice keeps its errors and columns."""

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
    def joined(cls, parts: list[Self], columns: Sequence[str]) -> Self:
        """Put results end to end. Each has these flat columns."""
        if len(parts) == 1:
            return parts[0]
        self, done = cls(parts), 0
        self.errors = {}
        for part in parts:
            self.errors |= {done + i: error for i, error in part.errors.items()}
            done += len(part)
        self.flat_columns = {
            name: Forest(part.flat_columns[name] for part in parts) for name in columns
        }
        return self

    def _select(self, indices: Longs) -> Self:
        part, chosen = self.of(super()._select(indices).columns), indices.tolist()
        part.errors = {
            new: self.errors[old] for new, old in enumerate(chosen) if old in self.errors
        }
        part.flat_columns = {name: flat[chosen] for name, flat in self.flat_columns.items()}
        return part

    def column(self, name: str) -> list[list[str]]:
        """Give each source's ``"tokens"``, less comments, or ``"api"``, the names it calls."""
        if name not in self.flat_columns:
            raise OptionError(f"pass columns=[{name!r}] to parse_batch to have this column")
        flat = self.flat_columns[name]
        labels = [text or kind for kind, text in zip(flat.kinds, flat.texts, strict=True)]
        ends = flat.offsets.tolist()
        return [labels[ends[i] + 1 : ends[i + 1]] for i in range(len(flat))]


class Functions(Forest):
    """The forest that `prufer.parse_functions` gives. A slice keeps its names, lines and errors."""

    __slots__ = ("errors",)
    errors: list[PruferError]
    """The errors of the source's functions that are left out, and those between its functions."""

    if TYPE_CHECKING:  # here these are never None

        @property
        def names(self) -> list[str]: ...
        @property
        def lines(self) -> list[tuple[int, int]]: ...

    def _select(self, indices: Longs) -> Self:
        part = self.of(super()._select(indices).columns)
        part.errors = list(self.errors)
        return part
