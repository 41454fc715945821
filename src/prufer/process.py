"""Quicker starts and ends for processes that are prufer's own. A user's process is left alone."""

import atexit
import gc
import os
import sys
from pathlib import Path

_M_TOP_PAD = -2  # from glibc's malloc.h
_forks_allowed = False


def streamline() -> None:
    """Spare this process most of the garbage collector's work."""
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # or Python would take numba's objects apart one by one


def keep_memory() -> None:
    """Have glibc keep the memory that one file needed for the next, instead of giving it back."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TOP_PAD, 32 << 20)


def allow_forks() -> None:
    """Let workers start as copies of this process, which saves each of them its imports."""
    global _forks_allowed
    _forks_allowed = sys.platform == "linux"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # so that NumPy starts no thread
    os.environ["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e18"  # or loky would fork anew for a large worker


def may_fork() -> bool:
    """Say whether forks are allowed, and safe because this process has only one thread."""
    return _forks_allowed and len(list(Path("/proc/self/task").glob("*"))) == 1


def hide_pandas() -> None:
    """Keep pyarrow from loading pandas, which it does only to ask whether a list is a Series."""
    sys.meta_path.insert(0, _NoPandas())


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("pandas is hidden from this process", name=name)
