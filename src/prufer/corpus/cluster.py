"""A Dask cluster as an executor that reports missing workers and a lost scheduler."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from prufer.errors import OptionError, PruferError, import_extra

R = TypeVar("R")

PATIENCE = 30.0
"""The seconds to wait for the scheduler to answer, or for a worker to join."""


class Cluster(Executor):
    """Runs tasks through a Dask scheduler. Dask alone would wait for workers for ever."""

    def __init__(self, address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except ValueError as error:
            raise OptionError(f"{address!r} is not a scheduler's address: {error}") from None
        except OSError:
            raise PruferError(f"no Dask scheduler answers at {address}") from None
        self._address, self._executor = address, self._client.get_executor(pure=False)
        self._lost = PruferError(f"the scheduler at {address} was lost; the same command resumes")
        self._failure: PruferError | None = None
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        try:
            self.threads = self._wait_for_workers()
        except BaseException:
            self.shutdown()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, task: Callable[..., R], /, *arguments: Any, **named: Any) -> Future[R]:
        """Start a task. If the cluster fails, so does the future, with a `PruferError`."""
        result: Future[R] = Future()
        self._pending.add(result)
        result.add_done_callback(self._pending.discard)
        if self._failure or self._client.status != "running":
            raise self._failure or self._lost

        def pass_on(done: Future[R]) -> None:
            with suppress(InvalidStateError):  # it was cancelled, or has failed already
                if error := self._lost if done.cancelled() else done.exception():
                    result.set_exception(error)
                else:
                    result.set_result(done.result())

        self._executor.submit(task, *arguments, **named).add_done_callback(pass_on)
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect, which cancels the tasks that are left."""
        self._closed.set()
        # A client that is closed while it tries to reconnect logs a traceback, or times out.
        logger = logging.getLogger("distributed.client")
        was_disabled, logger.disabled = logger.disabled, True
        with suppress(TimeoutError):
            self._client.close(timeout=5)
        logger.disabled = was_disabled

    def _wait_for_workers(self) -> int:
        """Give the number of tasks that the cluster can run at once, as soon as it has a worker."""
        if not (threads := self._count_threads()):
            logging.getLogger("prufer").warning(
                "prufer: the cluster has no workers; waiting up to %g seconds for one", PATIENCE
            )
        deadline = time.monotonic() + PATIENCE
        while not threads and not self._closed.wait(0.2):
            if time.monotonic() > deadline:
                raise PruferError(
                    f"the cluster at {self._address} has no workers. Start some with "
                    f"`dask worker {self._address}`, and the same command resumes"
                )
            threads = self._count_threads()
        return threads

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads(callback_timeout=PATIENCE).values())
        except Exception:  # Dask's error depends on how far it has got with closing the client
            raise self._lost from None

    def _watch(self) -> None:
        try:
            while not self._closed.wait(1):
                self._wait_for_workers()
        except PruferError as error:
            self._failure = error
            for future in self._pending.copy():
                with suppress(InvalidStateError):
                    future.set_exception(error)
