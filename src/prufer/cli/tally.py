"""Telling the user what a command skipped."""

from collections.abc import Iterable, Set

from prufer.cli.console import note
from prufer.inputs.skips import PASSED_OVER, Skip, SkipCounts, by_reason

_NAMED = 20  # skips that are named one by one; the rest are only counted


class Tally(SkipCounts):
    """Takes each `Skip`. It names the first ones at once, and counts them all at the end."""

    def __init__(self, *, verbose: bool = False) -> None:
        super().__init__()
        self._verbose = verbose

    def __call__(self, skip: Skip) -> None:
        super().__call__(skip)
        if skip.reason in PASSED_OVER:
            return
        if self._verbose or self.skipped.total() <= _NAMED:
            note(str(skip))
        elif self.skipped.total() == _NAMED + 1:
            note("Further skips are only counted.")

    def failed(self, named: Iterable[str], spared: Set[str] = frozenset()) -> bool:
        """Say whether a file on the command line had a skip, unless it is among ``spared``."""
        return bool(self.failures(named, spared))

    def close(self) -> None:
        """Write the counts, by reason."""
        if self.passed_over:
            note(f"Passed over {by_reason(self.passed_over)}.")
        if self.skipped:
            note(f"Skipped {by_reason(self.skipped)}.")
