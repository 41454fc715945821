"""What a job leaves out, and why."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from typing import NamedTuple

from prufer.errors import ParseError, PruferError
from prufer.files import PathLike

# Why a file in a folder is no input. Such files are counted apart from inputs that fail.
OTHER_TYPE, IGNORED, LINK = "other file type", "in .gitignore", "symbolic link"
NOTEBOOK = "notebook, which is not read"
PASSED_OVER = (OTHER_TYPE, IGNORED, LINK, NOTEBOOK)


class Skip(NamedTuple):
    """A file, or a place in one, that gave no row.

    >>> print(Skip("A.java", 3, "syntax error", "line 3, column 9: missing ;"))
    A.java: line 3, column 9: missing ;
    """

    path: str
    line: int | None
    reason: str
    """A few words that all skips of one kind share."""
    detail: str = ""

    @classmethod
    def of(cls, path: str, error: PruferError | OSError, line: int | None = None) -> "Skip":
        """Describe the error that cost a file, or the part of it that starts at `line`."""
        if isinstance(error, OSError):
            return cls(path, line, "unreadable", error.strerror or str(error))
        if isinstance(error, ParseError) and line is None:
            return cls(path, error.line, error.reason, str(error))
        return cls(path, line, error.reason, f"line {line}: {error}" if line else str(error))

    def __str__(self) -> str:
        return f"{self.path}: {self.detail or self.reason}"


OnSkip = Callable[[Skip], None]


@contextmanager
def skipping(path: str, on_skip: OnSkip, line: int | None = None) -> Iterator[None]:
    """Report an error that input causes in the block as a skip, and go on after the block."""
    try:
        yield
    except (PruferError, OSError) as error:
        on_skip(Skip.of(path, error, line))


class SkipCounts:
    """An `OnSkip` that counts by reason, and keeps the first skip of each file that failed."""

    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()
        self.passed_over: Counter[str] = Counter()
        self.first: dict[str, Skip] = {}

    def __call__(self, skip: Skip) -> None:
        if skip.reason in PASSED_OVER:
            self.passed_over[skip.reason] += 1
        else:
            self.skipped[skip.reason] += 1
            self.first.setdefault(skip.path, skip)

    def failures(self, named: Iterable[PathLike], spared: Set[str] = frozenset()) -> list[Skip]:
        """Give the first skip of each path that the user named, unless it is among ``spared``."""
        paths = (path for path in map(shown, named) if path not in spared)
        return [self.first[path] for path in paths if path in self.first]


def by_reason(counts: Counter[str]) -> str:
    """Give "3 (syntax error: 2, not text: 1)"."""
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in counts.most_common())
    return f"{counts.total():,} ({reasons})"


def shown(path: PathLike) -> str:
    """Give a path as rows and messages hold it: with ``/`` between folders on every system.

    Bytes that are not UTF-8 are spelled out, since JSON and Arrow cannot hold them.
    """
    return os.fsencode(os.fspath(path).replace(os.sep, "/")).decode(errors="backslashreplace")
