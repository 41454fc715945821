"""Calling tree-sitter's Python binding from a kernel, through CPython's stable C API.

Most of the cost of ``cursor.node.kind_id`` in Python is the interpreter's. Each method and getter
of an extension type is a C function that CPython lists in a public table, so a kernel that holds
the GIL can call it directly, on the binding's ordinary objects. No private struct is read.

In a kernel, an object is its address, as `id` gives it, and the caller keeps it alive. The
functions' addresses differ in each process, so they come as an argument and are never compiled in.
If a function fails, its exception leaves the kernel at once, as any other would. An object
that the kernel holds at that time is passed as ``held`` (0 for none), to be released first.
"""

import ctypes
from itertools import takewhile
from typing import Any

import numpy as np
from tree_sitter import Node, TreeCursor

from prufer.jit import intrinsic

_PY_TP_METHODS, _PY_TP_GETSET, _METH_NOARGS = 64, 73, 4
_Name, _Pointer = ctypes.c_char_p, ctypes.c_void_p


class _PyMethodDef(ctypes.Structure):
    _fields_ = (("name", _Name), ("call", _Pointer), ("flags", ctypes.c_int), ("doc", _Name))


class _PyGetSetDef(ctypes.Structure):
    _fields_ = (
        ("name", _Name),
        ("call", _Pointer),
        ("set", _Pointer),
        ("doc", _Name),
        ("closure", _Pointer),
    )


def _addresses(owner: type, names: str) -> list[int]:
    """Look up getters and methods that are called with the object and a null pointer."""

    def table(slot: int, entry: type[ctypes.Structure]) -> Any:
        signature = ctypes.PYFUNCTYPE(ctypes.POINTER(entry), ctypes.py_object, ctypes.c_int)
        entries = signature(("PyType_GetSlot", ctypes.pythonapi))(owner, slot)
        return takewhile(lambda entry: entry.name, entries)

    found = {e.name: e.call for e in table(_PY_TP_GETSET, _PyGetSetDef) if not e.closure}
    found |= {
        e.name: e.call for e in table(_PY_TP_METHODS, _PyMethodDef) if e.flags == _METH_NOARGS
    }
    return [found[name.encode()] for name in names.split()]


NODE, FIELD_ID, FIRST_CHILD, NEXT_SIBLING, PARENT, KIND_ID, START, END, SIZE = range(9)
API = np.array(
    [
        *_addresses(TreeCursor, "node field_id goto_first_child goto_next_sibling goto_parent"),
        *_addresses(Node, "kind_id start_byte end_byte descendant_count"),
    ],
    np.int64,
)
"""The addresses that kernels need, indexed by the constants above."""


class _Code:
    """Writes the LLVM instructions of one call. All addresses are 64-bit integers."""

    def __init__(self, context: Any, builder: Any) -> None:
        from llvmlite import ir

        self.builder, self._context, self._ir = builder, context, ir
        self.python = context.get_python_api(builder)

    def object(self, address: Any) -> Any:
        return self.builder.inttoptr(address, self.python.pyobj)

    def call(self, function: Any, owner: Any, held: Any = None) -> Any:
        """Give a new reference to the result."""
        pointer = self.python.pyobj
        signature = self._ir.FunctionType(pointer, [pointer, pointer]).as_pointer()
        function = self.builder.inttoptr(function, signature)
        result = self.builder.call(function, [self.object(owner), pointer(None)])
        self.raise_if(self.builder.icmp_unsigned("==", result, pointer(None)), held)
        return result

    def raise_if(self, failed: Any, held: Any) -> None:
        """Leave the kernel with the exception that is set, letting go of the object `held`."""
        with self.builder.if_then(failed, likely=False):
            if held is not None:
                self.python.decref(self.object(held))
            self._context.call_conv.return_exc(self.builder)


def _defined(result: str, count: int, write: Any) -> Any:
    """Give an intrinsic's signature, for `count` addresses, and its generator of code."""
    from numba import types

    signature = getattr(types, result)(*[types.int64] * count)
    return signature, lambda context, builder, _, values: write(_Code(context, builder), *values)


@intrinsic
def take(typing: Any, getter: Any, owner: Any) -> Any:
    """Give the object that a getter returns. The kernel must `release` it."""

    def write(code: _Code, getter: Any, owner: Any) -> Any:
        return code.builder.ptrtoint(code.call(getter, owner), owner.type)

    return _defined("int64", 2, write)


@intrinsic
def release(typing: Any, taken: Any) -> Any:
    """Let go of an object that was taken."""
    return _defined("void", 1, lambda code, taken: code.python.decref(code.object(taken)))


@intrinsic
def moves(typing: Any, method: Any, cursor: Any, held: Any) -> Any:
    """Call a method of a cursor, and say whether it returned True. A failure releases `held`."""

    def write(code: _Code, method: Any, cursor: Any, held: Any) -> Any:
        result = code.call(method, cursor, held)
        moved = code.builder.icmp_unsigned("==", result, code.python.get_c_object("_Py_TrueStruct"))
        code.python.decref(result)
        return moved

    return _defined("boolean", 3, write)


@intrinsic
def number(typing: Any, getter: Any, owner: Any, held: Any) -> Any:
    """Give the natural number that a getter returns, or 0 for None. A failure releases `held`."""

    def write(code: _Code, getter: Any, owner: Any, held: Any) -> Any:
        result = code.call(getter, owner, held)
        before = code.builder.block
        with code.builder.if_then(
            code.builder.icmp_unsigned("!=", result, code.python.borrow_none())
        ):
            converted, inside = code.python.long_as_longlong(result), code.builder.block
        value = code.builder.phi(converted.type)
        value.add_incoming(converted.type(0), before)
        value.add_incoming(converted, inside)
        code.python.decref(result)
        code.raise_if(code.builder.icmp_signed("<", value, value.type(0)), held)
        return value

    return _defined("int64", 3, write)


@intrinsic
def append(typing: Any, items: Any, taken: Any) -> Any:
    """Append a taken object to a list. If that fails, the object is released."""

    def write(code: _Code, items: Any, taken: Any) -> None:
        status = code.python.list_append(code.object(items), code.object(taken))
        code.raise_if(code.builder.icmp_signed("<", status, status.type(0)), taken)

    return _defined("void", 2, write)
