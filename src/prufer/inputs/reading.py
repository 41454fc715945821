"""Working through many files, where a bad file costs that file alone."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from prufer.inputs.skips import OnSkip, Skip
from prufer.inputs.sources import InputFile
from prufer.workers import chunked, map_chunks

R = TypeVar("R")

Progress = Callable[[int, int], None]
"""Is called with the bytes that are done, and their total."""

_CHUNK_BYTES = 1_000_000
_FILE_COST = 1000  # opening a file takes as long as parsing this many bytes


def map_files(
    task: Callable[[list[InputFile], OnSkip], R],
    files: Sequence[InputFile],
    workers: int | None,
    on_skip: OnSkip,
    progress: Progress | None = None,
    *,
    here: bool = False,
) -> Iterator[R]:
    """Give the result of ``task(files, on_skip)`` for each chunk of files, in order.

    The task may run in another process, unless ``here`` is set. What it skips reaches ``on_skip``
    in this one, as does a file that kills its worker.
    """
    done, total = 0, sum(file.size for file in files)
    chunks = chunked(files, lambda file: file.size + _FILE_COST, _CHUNK_BYTES)
    for chunk, (results, skips) in map_chunks(
        partial(_with_skips, task),
        chunks,
        workers,
        size=0 if here or any(file.is_stream for file in files) else total,
        on_crash=lambda file, error: ([], [Skip.of(file.path, error)]),
    ):
        for skip in skips:
            on_skip(skip)
        yield from results
        if progress:
            progress(done := done + sum(file.size for file in chunk), total)


def _with_skips(
    task: Callable[[list[InputFile], OnSkip], R], files: list[InputFile]
) -> tuple[list[R], list[Skip]]:
    skips: list[Skip] = []
    return [task(files, skips.append)], skips
