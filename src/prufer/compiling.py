"""Compiling a kernel with numba, behind a cache that can make it neither fail nor go stale."""

import functools
import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys

Function = Callable[..., Any]


@functools.cache
def _announce(outlook: str = "later runs load them from a cache") -> None:
    logging.getLogger("prufer").warning("prufer: compiling kernels; %s", outlook)


class _Cache(FunctionCache):
    """A cache whose damage, or a full disk, costs a compilation and nothing more.

    numba looks for changes in a kernel's own file only, though it compiles in the kernels and
    constants of other files too. So these files are named by all that went into them.
    """

    def __init__(self: Any, function: Function, options: dict[str, bool]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        settings = options, getattr(numba.config, "BOUNDSCHECK", None), np.__version__
        described = repr([settings, *_ingredients(function, set())])
        digest = hashlib.sha256(described.encode()).hexdigest()[:16]
        name = f"{self._impl.filename_base}.{digest}"
        self._cache_file = IndexDataCacheFile(self._cache_path, name, digest)  # type: ignore[no-untyped-call]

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


def _ingredients(value: Any, seen: set[Function]) -> Iterator[object]:
    """Describe a value that a kernel uses, and for a function all that it uses in turn."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if value not in seen and not value.__module__.startswith(("numpy", "numba")):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _ingredients((value.__defaults__, *cells), seen)
            yield from _of_code(value.__code__, value.__globals__, seen)
    elif isinstance(value, tuple):
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, type):
        yield value.__name__, getattr(value, "_fields", None)
    elif isinstance(value, int | float | str | bytes | np.generic | np.dtype | None):
        yield value


def _of_code(code: CodeType, names: dict[str, Any], seen: set[Function]) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        is_code = isinstance(constant, CodeType)
        yield from _of_code(constant, names, seen) if is_code else [constant]
    used = [names[name] for name in code.co_names if name in names]
    for module in [value for value in used if isinstance(value, ModuleType) and value is not np]:
        used += [vars(module)[name] for name in code.co_names if name in vars(module)]
    yield from _ingredients(tuple(used), seen)


def dispatcher_of(function: Function, options: dict[str, bool]) -> Any:
    """Give the dispatcher through which Python calls a kernel."""
    dispatcher: Any = numba.njit(no_cfunc_wrapper=True, **options)(function)  # type: ignore[call-overload]
    try:
        dispatcher._cache = _Cache(function, options)
    except RuntimeError:
        _announce("no folder can cache them, so set NUMBA_CACHE_DIR to a writable one")
    return dispatcher


def callee_type(function: Function, options: dict[str, bool]) -> Any:
    """Give the type of a kernel that is compiled into another, and so needs no wrapper or cache."""
    compile_inner: Any = numba.njit
    inner = compile_inner(no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)(function)
    _CALLEES.append(inner)
    return inner._numba_type_


_CALLEES: list[Any] = []  # their types refer to them only weakly


def intrinsic_type(function: Function) -> Any:
    """Give the type of an intrinsic."""
    from numba.extending import intrinsic

    _CALLEES.append(made := intrinsic(function))
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(made)
