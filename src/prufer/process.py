"""Quicker starts and ends for processes that are prufer's own. A user's process is left alone."""

import atexit
import gc
import sys


def streamline() -> None:
    """Spare this process most of the garbage collector's work."""
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # or Python would take numba's objects apart one by one


def hide_pandas() -> None:
    """Keep pyarrow from loading pandas, which it does only to ask whether a list is a Series."""
    sys.meta_path.insert(0, _NoPandas())


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("pandas is hidden from this process", name=name)
