"""The errors that input can cause."""

import importlib
from types import ModuleType


class PruferError(ValueError):
    """The base of every error that input can cause."""

    reason = "bad input"
    """A few words under which a job counts the inputs that it skipped for this error."""

    def within(self, place: str) -> "PruferError":
        """Give the same error, naming the file or the item in which it arose."""
        return type(self)(f"{place}: {self}")


class TreeError(PruferError):
    """Edges, parents or a code that describe no tree."""

    reason = "not a tree"


class OptionError(PruferError):
    """An argument with a value that it cannot take. The command exits with 2."""

    reason = "not for these options"


class FormatError(PruferError):
    """Stored data (token rows, a vocabulary, a dataset, a run) that cannot be read."""

    reason = "malformed"


class LimitError(PruferError):
    """Input past a stated limit of size, depth or time."""

    reason = "over a limit"


class EncodingError(PruferError):
    """Bytes that are not text."""

    reason = "not text"


class ParseError(PruferError):
    """Source code that does not parse. ``line`` and ``column`` count from 1."""

    reason = "syntax error"

    def __init__(self, cause: str, line: int = 1, column: int = 1, source: str = "") -> None:
        super().__init__(cause, line, column, source)
        self.cause, self.line, self.column, self.source = cause, line, column, source

    def within(self, place: str) -> "ParseError":
        return ParseError(self.cause, self.line, self.column, place)

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: {self.cause}"
        return f"{self.source}: {place}" if self.source else place


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PruferError(
            f"{error.name} is not installed. It comes with the extra '{extra}': "
            f"in a clone of prufer, run pip install '.[{extra}]'"
        ) from None


def counted(count: int, noun: str) -> str:
    """Give "1 tree" or "2,000 trees"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
