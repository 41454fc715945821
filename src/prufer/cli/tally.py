"""Telling the user what a command skipped."""

from collections import Counter
from collections.abc import Iterable, Set

from prufer.cli.console import note
from prufer.inputs.skips import PASSED_OVER, Skip, by_reason
from prufer.inputs.sources import shown

_NAMED = 20  # skips that are named one by one; the rest are only counted


class Tally:
    """Takes each `Skip`. It names the first ones at once, and counts them all at the end."""

    def __init__(self, *, verbose: bool = False) -> None:
        self.skipped: Counter[str] = Counter()
        self.passed_over: Counter[str] = Counter()
        self._paths: set[str] = set()
        self._verbose = verbose

    def __call__(self, skip: Skip) -> None:
        if skip.reason in PASSED_OVER:
            self.passed_over[skip.reason] += 1
            return
        self.skipped[skip.reason] += 1
        self._paths.add(skip.path)
        if self._verbose or self.skipped.total() <= _NAMED:
            note(str(skip))
        elif self.skipped.total() == _NAMED + 1:
            note("Further skips are only counted.")

    def failed(self, named: Iterable[str], spared: Set[str] = frozenset()) -> bool:
        """Say whether a file that was named outright had a skip, unless it is among ``spared``."""
        return not (self._paths - spared).isdisjoint(map(shown, named))

    def close(self) -> None:
        """Write the counts, by reason."""
        if self.passed_over:
            note(f"Passed over {by_reason(self.passed_over)}.")
        if self.skipped:
            note(f"Skipped {by_reason(self.skipped)}.")
