"""Running a task over chunks of work in other processes, some of which may die."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any, TypeVar

from prufer.errors import OptionError, PruferError
from prufer.process import hide_pandas, streamline

T = TypeVar("T")
R = TypeVar("R")

SMALL_JOB = 1_000_000
"""Bytes of source that one process gets through sooner than a pool would start."""

_IDLE_SECONDS = 60  # how long a pool stays warm, and outlives a parent that was killed
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # more would spin while NumPy is imported
    "MALLOC_TOP_PAD_": str(32 << 20),  # glibc keeps one file's memory for the next
}


class CrashError(PruferError):
    """An input that kills the process that works on it."""

    reason = "crashed the parser"


def worker_count(workers: int | None) -> int:
    """Check a number of workers. None means all the cores that this process may use."""
    if workers is None:
        from loky import cpu_count

        return int(cpu_count())
    if not isinstance(workers, int) or workers < 1:
        raise OptionError(f"workers must be at least 1, or None for all cores, not {workers!r}")
    return workers


def chunked(items: Iterable[T], size_of: Callable[[T], int], size: int) -> Iterator[list[T]]:
    """Gather items, in order, into lists whose sizes add up to about ``size``."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size_of(item)
        if total >= size:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def run(
    task: Callable[[list[T]], R],
    chunks: Iterable[list[T]],
    workers: int,
    executor: Executor | None = None,
) -> Iterator[tuple[list[T], R | CrashError]]:
    """Give each chunk with its result, in order, keeping only a few chunks under way.

    A chunk whose worker died is run again, and then in halves, until the item that kills workers
    stands alone; that one comes with a `CrashError`. Without ``executor``, a pool of ``workers``
    processes is used. It needs no ``__main__`` guard, and stays warm between calls.
    """

    def submit(chunk: list[T]) -> Future[R]:
        while True:
            try:
                pool: Executor = executor or _pool(workers)
                return pool.submit(task, chunk)
            except BrokenExecutor as error:
                if executor:  # our own pool is replaced, but the caller's cannot be
                    raise PruferError(f"the executor broke; run the job again ({error})") from None

    def isolate(chunk: list[T]) -> Iterator[tuple[list[T], R | CrashError]]:
        if not _died(future := submit(chunk)):
            yield chunk, future.result()
        elif len(chunk) == 1:
            yield chunk, CrashError("the process that read this died")
        else:
            yield from isolate(chunk[: len(chunk) // 2])
            yield from isolate(chunk[len(chunk) // 2 :])

    running: deque[tuple[list[T], Future[R]]] = deque()
    waiting = iter(chunks)
    try:
        while True:
            while len(running) < 3 * workers and (chunk := next(waiting, None)):
                running.append((chunk, submit(chunk)))
            if not running:
                return
            chunk, future = running.popleft()
            if _died(future):
                for _, other in running:  # so that no other chunk's crash is blamed on this one
                    _died(other)
                yield from isolate(chunk)
            else:
                yield chunk, future.result()
    except KeyboardInterrupt:
        if not executor:
            _pool(workers).shutdown(kill_workers=True)
        raise
    finally:
        for _, future in running:
            future.cancel()


def run_here(
    task: Callable[[list[T]], R], chunks: Iterable[list[T]]
) -> Iterator[tuple[list[T], R]]:
    """Do as `run` does, in this process."""
    return ((chunk, task(chunk)) for chunk in chunks)


def _pool(workers: int) -> Any:
    from loky import get_reusable_executor

    return get_reusable_executor(
        workers, timeout=_IDLE_SECONDS, env=_ENVIRONMENT, initializer=_start_worker
    )


def _start_worker() -> None:
    # Ctrl-C reaches every process of a job, and is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    streamline()
    hide_pandas()


def _died(future: Future[R]) -> bool:
    error = future.exception()
    return isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"  # Dask's
