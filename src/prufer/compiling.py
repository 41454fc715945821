"""Compiling a kernel with numba, behind a cache that cannot make it fail."""

import functools
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys


@functools.cache
def _announce(outlook: str = "later runs load them from a cache") -> None:
    logging.getLogger("prufer").warning("prufer: compiling kernels; %s", outlook)


class _ForgivingCache(FunctionCache):
    """A cache whose damage, or a full disk, costs a compilation and nothing more."""

    def load_overload(self: Any, sig: Any, target_context: Any) -> Any:
        # numba's own method first imports all that it could compile, which takes a third of a
        # second. Compiled kernels need only its runtime.
        rtsys.initialize(target_context)
        try:
            compiled = self._load_overload(sig, target_context)
        except Exception:
            compiled = None
            with suppress(OSError):
                self.flush()
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def dispatcher_of(function: Callable[..., Any]) -> Any:
    """Give numba's dispatcher for a function."""
    dispatcher: Any = numba.njit(nogil=True)(function)
    try:
        dispatcher._cache = _ForgivingCache(function)  # type: ignore[no-untyped-call]
    except RuntimeError:
        _announce("no folder can cache them, so set NUMBA_CACHE_DIR to a writable one")
    return dispatcher
