"""Running a task over chunks of work: in this process, or in others, some of which may die."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TypeVar

from prufer.errors import OptionError, PruferError
from prufer.process import hide_pandas, keep_memory, may_fork, streamline

T = TypeVar("T")
R = TypeVar("R")

SMALL_JOB = 1_000_000
"""Bytes of source that one process gets through sooner than a pool would start."""

_IDLE_SECONDS = 60  # how long workers wait for the next job
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}  # more would spin while NumPy is imported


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


def _stop(item: object, error: CrashError) -> NoReturn:
    raise error


def map_chunks(
    task: Callable[[list[T]], R],
    chunks: Iterable[list[T]],
    workers: int | None,
    *,
    size: int | None = None,
    isolate: bool = True,
    executor: Executor | None = None,
    on_crash: Callable[[T, CrashError], R] = _stop,
) -> Iterator[tuple[list[T], R]]:
    """Give each chunk with the task's result, in order, keeping only a few chunks under way.

    workers:
        The number of processes, or None for all cores. They need no ``__main__`` guard, stay warm
        between calls, and end when this process does.
    size:
        The bytes of source in all chunks, if that is known. A job of at most `SMALL_JOB` bytes runs
        in this process.
    isolate:
        Whether a single worker is a process of its own, which gains nothing but to survive a crash.
    executor:
        Runs every chunk, in place of our own processes.
    on_crash:
        Gives the result for an item that kills its worker; by default the error is raised. The item
        is found by running its chunk again in halves, so the other items get their results.
    """
    small = size is not None and size <= SMALL_JOB
    # Counting the cores imports loky, which a small job can do without.
    workers = 1 if small and workers is None else worker_count(workers)
    if executor:
        yield from _map_on(executor.submit, task, chunks, workers, on_crash)
    elif small or (workers == 1 and not isolate) or _is_daemon():
        yield from ((chunk, task(chunk)) for chunk in chunks)
    else:
        with _borrowed_pool(workers) as pool:
            yield from _map_on(pool.submit, task, chunks, workers, on_crash)


def _is_daemon() -> bool:
    """A daemon, such as a DataLoader's worker, may not start processes."""
    from multiprocessing import current_process

    return current_process().daemon


def _map_on(
    submit: Callable[..., Future[R]],
    task: Callable[[list[T]], R],
    chunks: Iterable[list[T]],
    workers: int,
    on_crash: Callable[[T, CrashError], R],
) -> Iterator[tuple[list[T], R]]:
    def start(chunk: list[T]) -> Future[R]:
        try:
            return submit(task, chunk)
        except BrokenExecutor as error:  # our own pool is replaced, but the caller's cannot be
            raise PruferError(f"the executor broke; run the job again ({error})") from None

    def alone(chunk: list[T]) -> Iterator[tuple[list[T], R]]:
        if not _died(future := start(chunk)):
            yield chunk, future.result()
        elif len(chunk) == 1:
            yield chunk, on_crash(chunk[0], CrashError("the process that read this died"))
        else:
            yield from alone(chunk[: len(chunk) // 2])
            yield from alone(chunk[len(chunk) // 2 :])

    running: deque[tuple[list[T], Future[R]]] = deque()
    waiting = iter(chunks)
    try:
        while True:
            while len(running) < 3 * workers and (chunk := next(waiting, None)):
                running.append((chunk, start(chunk)))
            if not running:
                return
            chunk, future = running.popleft()
            if _died(future):
                for _, other in running:  # wait, so that no other chunk's crash is blamed on this
                    _died(other)
                yield from alone(chunk)
            else:
                yield chunk, future.result()
    finally:
        for _, future in running:
            future.cancel()


def _died(future: Future[R]) -> bool:
    error = future.exception()
    return isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"  # Dask's


class _Pool:
    """Worker processes, which are replaced when one dies.

    loky's own reusable pool is not used, since asking for it would shut down the caller's.
    """

    def __init__(self, workers: int) -> None:
        from multiprocessing import Pipe

        self.workers = workers
        # Nothing is ever sent. The workers' end closes when this process ends, even by SIGKILL.
        self._lifeline = Pipe(duplex=False)
        self._executor = self._started()

    def _started(self) -> Any:
        from multiprocessing import get_context

        from loky import ProcessPoolExecutor

        if may_fork():
            # Without a timeout no worker is replaced, so nothing forks once there are threads.
            return ProcessPoolExecutor(
                self.workers,
                context=get_context("fork"),
                initializer=_start_worker,
                initargs=self._lifeline,
            )
        return ProcessPoolExecutor(
            self.workers,
            timeout=_IDLE_SECONDS,
            env=_ENVIRONMENT,
            initializer=_start_worker,
            initargs=self._lifeline[:1],
        )

    def submit(self, task: Callable[[T], R], chunk: T) -> Future[R]:
        while True:
            try:
                future: Future[R] = self._executor.submit(task, chunk)
                return future
            except BrokenExecutor:
                self._executor.shutdown()
                self._executor = self._started()

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


_warm: list[_Pool] = []
if hasattr(os, "register_at_fork"):  # a forked child cannot use its parent's pool
    os.register_at_fork(after_in_child=_warm.clear)


@contextmanager
def _borrowed_pool(workers: int) -> Iterator[_Pool]:
    """Give a pool that no other job is using, so that a crash is blamed on the right job."""
    try:
        pool = _warm.pop()
    except IndexError:
        pool = _Pool(workers)
    if pool.workers != workers:
        pool.close()
        pool = _Pool(workers)
    try:
        yield pool
    except BaseException:  # the job failed or was given up, and its chunks need not finish
        pool.close()
        raise
    _warm.append(pool)


def _start_worker(lifeline: Any, inherited_end: Any = None) -> None:
    if inherited_end:
        inherited_end.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Ctrl-C reaches every process of a job, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    streamline()
    keep_memory()
    hide_pandas()


def _end_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
