"""How long a dataset's code, summaries and sequences are."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self, TypeVar

import numpy as np

from prufer.corpus.columns import Column, check_names
from prufer.corpus.dataset import Dataset
from prufer.corpus.recipe import encode_codes
from prufer.corpus.splits import SPLITS
from prufer.errors import OptionError, PruferError
from prufer.jit import Longs
from prufer.metrics import tokenize
from prufer.schemes import Sequences
from prufer.workers import SMALL_JOB, CrashError, chunked, run, run_here, worker_count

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
    work, count, done = partial(_work, dataset, columns, task), worker_count(workers), 0
    for split in splits:
        table = dataset.read(split, ["language", CODE, SUMMARY])
        rows = (row for batch in table.to_batches(1000) for row in batch.to_pylist())
        chunks = chunked(rows, lambda row: len(row[CODE]), SMALL_JOB // 4)
        pooled = count > 1 and table.nbytes > 2 * SMALL_JOB
        row = 0
        for chunk, result in run(work, chunks, count) if pooled else run_here(work, chunks):
            made, errors = (None, {0: result}) if isinstance(result, CrashError) else result
            if made is None:
                raise errors[min(errors)].within(f"{dataset.path / split}, row {row + min(errors)}")
            yield split, made
            row, done = row + len(chunk), done + len(chunk)
            if progress:
                progress(done, sum(dataset.sizes[split] for split in splits))


def _work(
    dataset: Dataset,
    columns: Sequence[Column],
    task: Callable[[dict[str, Sequences]], R],
    rows: list[dict[str, str]],
) -> tuple[R | None, dict[int, PruferError]]:
    settings = dataset.recipe.settings(max_bytes=dataset.manifest["settings"]["max_bytes"])
    batches, _, errors = encode_codes([(r["language"], r[CODE]) for r in rows], columns, settings)
    summaries = Sequences.from_tokens([tokenize(row[SUMMARY]) for row in rows])
    return None if errors else task(batches | {SUMMARY: summaries}), errors
