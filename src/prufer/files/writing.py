"""Writing files whole or not at all, never over an input, and one writer to a folder."""

import functools
import os
import re
import secrets
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from prufer.errors import OptionError, PruferError

PathLike = str | os.PathLike[str]

LOCK = ".prufer.lock"
"""The file that `locked` keeps in a folder."""

_UNFINISHED = re.compile(r"(\..+\.[0-9a-f]{8}\.partial)(?:\.lock)?", re.DOTALL)


def check_output(
    output: PathLike | None,
    inputs: Iterable[PathLike | None],
    wanted: Callable[[str], bool] = lambda name: True,
) -> None:
    """Raise `OptionError` if ``output`` is a file that is read, under any name or link.

    An input is a file, ``-`` for standard input, or a folder. A folder stands for the files below
    it whose names are ``wanted``.
    """
    if output is None or not (target := Path(os.path.realpath(output))).is_file():
        return
    places = [target, *(target.parents if wanted(target.name) else ())]
    statuses = [place.stat() for place in places]
    for given in filter(None, inputs):
        # A missing input is reported when it is read, and standard input need not be a file.
        try:
            status = os.fstat(sys.stdin.fileno()) if given == "-" else Path(given).stat()
        except (OSError, ValueError):
            continue
        if any(os.path.samestat(status, other) for other in statuses):
            raise OptionError(f"{output} is an input, so it cannot be the output")


@contextmanager
def locked(folder: PathLike) -> Iterator[None]:
    """Be the one writer of a folder. A second one gets a `PruferError` at once.

    A missing folder is made, and removed again if it stays empty. The system releases the lock
    when its process ends in any way, so a `LOCK` file that is left behind blocks nobody.
    """
    folder = Path(folder)
    with ExitStack() as stack:
        if not folder.exists():
            stack.callback(_remove_if_empty, folder)
        folder.mkdir(parents=True, exist_ok=True)
        if not stack.enter_context(_holding(folder / LOCK, wait=False)):
            raise PruferError(
                f"another process is writing {folder}; wait for it, or name another folder"
            )
        yield


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Give a temporary path that takes the place of ``path`` when the block ends without error.

    The temporary files that killed processes left in the same folder are removed.
    """
    path = Path(path)
    partial = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.partial")
    lock = Path(f"{partial}.lock")  # held while the file is written, which shows that it is alive
    _remove_abandoned(path.parent.absolute(), int(time.monotonic()))
    try:
        lock.touch()  # fails if the folder is missing, where filelock would make it
        with _holding(lock, wait=True):
            try:
                yield partial
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        if isinstance(error.filename, str | Path) and Path(error.filename) in (partial, lock):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def write_whole(path: PathLike, data: str | bytes) -> None:
    """Write bytes, or text as UTF-8, to a file that appears whole or not at all."""
    with written_whole(path) as partial:
        partial.write_bytes(data.encode() if isinstance(data, str) else data)


@functools.lru_cache(maxsize=16)
def _remove_abandoned(folder: Path, second: int) -> None:
    """List a folder at most once a second, so that writing many files to it stays linear."""
    with suppress(OSError):  # the folder is missing, or the files belong to another user
        for name in os.listdir(folder):  # noqa: PTH208 (far quicker than making a Path of each)
            if match := _UNFINISHED.fullmatch(name):
                with _holding(folder / f"{match[1]}.lock", wait=False) as abandoned:
                    if abandoned:
                        (folder / match[1]).unlink(missing_ok=True)


@contextmanager
def _holding(path: Path, *, wait: bool) -> Iterator[bool]:
    """Lock a file and say whether that worked. The file is removed afterwards."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, blocking=wait, thread_local=False)
    with suppress(Timeout):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        if lock.is_locked:
            # filelock rejects a lock on a removed file, so removing it before the release is safe.
            # Windows refuses to remove an open file, and there filelock does it on release.
            with suppress(OSError):
                path.unlink()
            lock.release()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
