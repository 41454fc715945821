"""How long a dataset's code, summaries and sequences are."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self, TypeVar

import numpy as np

from prufer.corpus.dataset import Dataset
from prufer.corpus.splits import SPLITS
from prufer.errors import OptionError, PruferError
from prufer.jit import Longs
from prufer.metrics import tokenize
from prufer.rows.columns import Column, check_names
from prufer.schemes import Sequences

R = TypeVar("R")

CODE, SUMMARY = "code", "summary"
DEFAULT_COLUMNS = tuple(
    Column(name, name) for name in ("syntactic-leaves", "context", "lossless", "sbt", "bfs")
)


class Statistics(NamedTuple):
    """A row of the paper's Tables 1, 2 and 5.

    >>> Statistics.of(np.array([2, 2, 3, 9]), under=3)
    Statistics(mean=4.0, mode=2, median=2.5, max=9, under=3, share_under=0.5)
    """

    mean: float
    mode: int
    """The commonest length; of several, the shortest."""
    median: float
    max: int
    under: int
    share_under: float
    """The share, from 0 to 1, of lengths strictly below `under`."""

    @classmethod
    def of(cls, lengths: Longs, *, under: int) -> Self:
        """Sum up at least one length."""
        values, counts = np.unique(lengths, return_counts=True)
        return cls(
            float(lengths.mean()),
            int(values[counts.argmax()]),
            float(np.median(lengths)),
            int(values[-1]),
            under,
            float(np.mean(lengths < under)),
        )


def lengths(
    dataset: Dataset,
    columns: Sequence[Column] = DEFAULT_COLUMNS,
    *,
    splits: Sequence[str] = SPLITS,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Longs]:
    """Give each row's number of tokens in ``"code"``, in ``"summary"`` and in each column.

    They are counted from the code, so a cap on a stored column does not hide a true length.
    """
    check_names(columns, [CODE, SUMMARY])
    for column in columns:
        if "max_length" in column.options:
            raise OptionError(f"{column.name}: lengths are counted whole, so without max_length")
    counted = [Column(CODE, "tokens"), *columns]
    parts = [part for _, part in over_rows(dataset, splits, counted, _lengths, workers, progress)]
    if not parts:
        raise PruferError(f"{dataset.path} has no rows in {', '.join(splits)}")
    names = [CODE, SUMMARY, *(column.name for column in columns)]
    return {name: np.concatenate([part[name] for part in parts]) for name in names}


def _lengths(batches: dict[str, Sequences]) -> dict[str, Longs]:
    return {name: batch.lengths for name, batch in batches.items()}


def over_rows(
    dataset: Dataset,
    splits: Sequence[str],
    columns: Sequence[Column],
    task: Callable[[dict[str, Sequences]], R],
    workers: int | None,
    progress: Callable[[int, int], None] | None,
) -> Iterator[tuple[str, R]]:
    """Give a split and what ``task`` makes of the columns and summaries of its next few rows.

    Each row is parsed once, and its tokens stay in the worker.
    """
    work, done = partial(_with_summaries, task), 0
    for split in splits:
        for rows, made in dataset.map(split, columns, work, workers=workers):
            yield split, made
            if progress:
                progress(done := done + rows, sum(dataset.sizes[split] for split in splits))


def _with_summaries(
    task: Callable[[dict[str, Sequences]], R], batches: dict[str, Sequences], summaries: list[str]
) -> R:
    return task(batches | {SUMMARY: Sequences.from_tokens(list(map(tokenize, summaries)))})
