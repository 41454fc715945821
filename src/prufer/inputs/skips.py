"""What a job leaves out, and why."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from prufer.errors import ParseError, PruferError

# Files that are met in a folder but are no input. They are counted apart from inputs that fail.
OTHER_TYPE, IGNORED, LINK = PASSED_OVER = ("other file type", "in .gitignore", "symbolic link")


class Skip(NamedTuple):
    """A file, or a place in one, that gave no row."""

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


def by_reason(counts: Counter[str]) -> str:
    """Give "3 (syntax error: 2, not text: 1)"."""
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in counts.most_common())
    return f"{counts.total():,} ({reasons})"
