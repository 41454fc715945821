"""How long a dataset's code, summaries and sequences are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self, TypeVar

import numpy as np

from prufer.corpus.dataset import Dataset
from prufer.corpus.splits import SPLITS
from prufer.errors import OptionError, PruferError
from prufer.files import printable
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
    """The mean, mode, median and maximum of some lengths, as the paper's tables give them.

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
        """Give the statistics of one or more ``lengths``, with the share below ``under``."""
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

    What ``splits`` do not store in full is derived, so the ``max_length`` of a stored column does
    not hide a true length. ``workers`` is the number of processes, and ``progress`` is called with
    the rows that are done and their total.

    Raises `OptionError` for a column with ``max_length``, a `PruferError` if the splits have no
    rows, and what `Dataset.column` raises.

    >>> from pathlib import Path
    >>> from prufer.corpus import build_dataset
    >>> _ = Path("Kiln.java").write_text("/** Gives the heat. */ int heat() { return 900; }")
    >>> lengths(build_dataset("Kiln.java", "data"), [Column("sbt", "sbt")])
    {'code': array([9]), 'summary': array([4]), 'sbt': array([32])}
    """
    check_names(columns, [CODE, SUMMARY])
    for column in columns:
        if "max_length" in column.options:
            raise OptionError(f"{column.name}: lengths are counted only without max_length")
    counted = [Column(CODE, "tokens"), *columns]
    parts = [part for _, part in over_rows(dataset, splits, counted, _lengths, workers, progress)]
    if not parts:
        raise PruferError(f"{dataset.path} has no rows in {', '.join(splits)}")
    names = [CODE, SUMMARY, *(column.name for column in columns)]
    return {name: np.concatenate([part[name] for part in parts]) for name in names}


def as_text(rows: Mapping[str, Statistics]) -> str:
    """Lay out statistics as a table, with a line under each name.

    >>> print(as_text({"code": Statistics.of(np.array([2, 2, 3, 9]), under=3)}))
           mean   mode median    max
    code   4.00      2    2.5      9    50.00% under 3
    """
    left = max(len(printable(name)) for name in rows)
    wide = max(len(f"{row.max:,.2f}") for row in rows.values()) + 2
    lines = [" " * left + "".join(f" {head:>{wide}}" for head in ("mean", "mode", "median", "max"))]
    lines += [
        f"{printable(name):{left}} {row.mean:{wide},.2f} {row.mode:{wide},} "
        f"{row.median:{wide},.9g} {row.max:{wide},} {row.share_under:9.2%} under {row.under:,}"
        for name, row in rows.items()
    ]
    return "\n".join(lines)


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

    The task runs in a worker, so that only its result has to be sent back.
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
