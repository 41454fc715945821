"""The one way in which a function becomes a compiled kernel.

Kernels do not check bounds, so their callers check all input first. They are serial, because
numba's thread pools kill forked children such as a DataLoader's, and they release the GIL, so
that threads can split a batch.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Bytes = NDArray[np.uint8]
F = TypeVar("F", bound=Callable[..., Any])


class _Kernel:
    """Stands in for numba's dispatcher, so that a process that calls none never imports numba."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _dispatcher(self) -> Any:
        from prufer.compiling import dispatcher_of

        return dispatcher_of(self._function)

    @property
    def _numba_type_(self) -> Any:
        """How numba sees this, when one kernel calls another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def kernel(function: F) -> F:
    """Compile ``function`` on its first call, and keep the result on disk where possible."""
    return cast(F, _Kernel(function))
