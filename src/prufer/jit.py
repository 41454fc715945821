"""The one way in which a function becomes a compiled kernel.

Kernels do not check bounds, so their callers check all input first. They are serial, because
numba's thread pools kill forked children such as a DataLoader's, and they release the GIL, so
that threads can split a batch.
"""

import contextlib
import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Bytes = NDArray[np.uint8]
F = TypeVar("F", bound=Callable[..., Any])


@functools.cache
def _announce() -> None:
    logging.getLogger("prufer").warning(
        "prufer: compiling kernels for this machine; later runs load them from a cache"
    )


class _ForgivingCache(FunctionCache):
    """A cache whose damage, or a full disk, costs a compilation and nothing more."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            compiled = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:
            compiled = None
            with contextlib.suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def kernel(function: F) -> F:
    """Compile ``function`` on its first call, and keep the result on disk where possible."""
    dispatcher: Any = numba.njit(nogil=True)(function)
    with contextlib.suppress(RuntimeError):  # no cache folder is writable
        dispatcher._cache = _ForgivingCache(function)  # type: ignore[no-untyped-call]
    return cast(F, dispatcher)
