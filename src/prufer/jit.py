"""The one way in which a function becomes a compiled kernel.

Kernels do not check bounds, so their callers check all input first. They are serial, because
numba's thread pools kill forked children such as a DataLoader's. They release the GIL, so that
threads can split a batch.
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

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.py_func, self._options = function, options

    @functools.cached_property
    def _dispatcher(self) -> Any:
        from prufer.compiling import dispatcher_of

        return dispatcher_of(self.py_func, self._options)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """How numba sees this, when one kernel calls another."""
        from prufer.compiling import callee_type

        return callee_type(self.py_func, self._options)

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


class _Intrinsic:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.py_func = function

    @functools.cached_property
    def _numba_type_(self) -> Any:
        from prufer.compiling import intrinsic_type

        return intrinsic_type(self.py_func)


def kernel(function: F) -> F:
    """Compile ``function`` on its first call, and keep the result on disk where possible."""
    return cast(F, _Kernel(function, nogil=True))


def lean_kernel(function: F) -> F:
    """Make a kernel that neither creates nor returns an array, and calls only others of its kind.

    It counts no references to its arrays, so it compiles sooner and costs less to call.
    """
    return cast(F, _Kernel(function, nogil=True, _nrt=False))


def kernel_with_gil(function: F) -> F:
    """Make a `lean_kernel` that holds the GIL, and so may call CPython's C API."""
    return cast(F, _Kernel(function, _nrt=False))


def intrinsic(function: Callable[..., Any]) -> Any:
    """Do as `numba.extending.intrinsic` does, but import numba only to compile."""
    return _Intrinsic(function)
