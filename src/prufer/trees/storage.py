"""A forest in one Arrow file, which is mapped into memory to be read.

The file has one row, with a list for each column. Kernels trust their input, so all of it is
checked before it becomes a forest: a checksum finds damage, and `_check` finds columns that are
no forest, whoever wrote them.
"""

import json
import mmap
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from prufer.errors import FormatError
from prufer.files import PathLike, check_version, unpacking, written_whole
from prufer.jit import Bytes, Ints, Longs, kernel, lean_kernel
from prufer.trees.columns import Columns
from prufer.trees.strings import to_utf8

FORMAT, FORMAT_VERSION = "prufer-forest", 1

_NUMBERS, _TEXTS = pa.large_list(pa.int32()), pa.large_list(pa.large_binary())
_SCHEMA = pa.schema(
    {
        "offsets": pa.large_list(pa.int64()),
        "parents": _NUMBERS,
        "kind_ids": _NUMBERS,
        "text_ids": _NUMBERS,
        "strings": _TEXTS,
        "spans": _NUMBERS,
        "field_ids": _NUMBERS,
        "field_names": _TEXTS,
        "names": _TEXTS,
        "lines": _NUMBERS,
        "origins": _NUMBERS,
    }
)
_ANY_LENGTH = ("offsets", "strings", "field_names")
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "spans": lambda flat: flat.reshape(-1, 2),
    "names": list,
    "lines": lambda flat: list(zip(flat[::2].tolist(), flat[1::2].tolist(), strict=True)),
}


class Stamp(NamedTuple):
    """Tells a file from one that has since taken its place."""

    path: Path
    identity: tuple[int, ...]

    def is_current(self) -> bool:
        """Say whether the path still leads to the same file."""
        try:
            return _identity(self.path.stat()) == self.identity
        except OSError:
            return False


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def save(columns: Columns, path: PathLike) -> None:
    """Write a file that appears whole or not at all."""
    lists = [_to_arrow(field.type, getattr(columns, field.name)) for field in _SCHEMA]
    about = {"format": FORMAT, "format_version": FORMAT_VERSION, "checksum": _checksum(lists)}
    schema = _SCHEMA.with_metadata({"prufer": json.dumps(about)})
    with (
        written_whole(path) as partial,
        partial.open("wb") as file,
        pa.ipc.new_file(file, schema) as writer,
    ):
        writer.write_batch(pa.record_batch(lists, schema))


def _to_arrow(kind: pa.DataType, column: Any) -> pa.Array:
    if column is None:
        return pa.nulls(1, kind)
    if kind == _TEXTS:
        # Bytes, since Arrow's strings cannot hold a lone surrogate, which a tree can.
        data, offsets = to_utf8(column)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
        values = pa.Array.from_buffers(kind.value_type, len(column), buffers)
    else:
        values = pa.array(np.ravel(column), kind.value_type)
    return pa.LargeListArray.from_arrays([0, len(values)], values)


def load(path: PathLike) -> tuple[Columns, Stamp]:
    """Map a file and check it. The arrays share their memory with all others who map it."""
    with Path(path).open("rb") as file:
        status = os.fstat(file.fileno())
        if file.read(6) != b"ARROW1":
            raise FormatError(f"{path}: this is not a {FORMAT} file")
        # Copy-on-write makes the arrays writable, for which the kernels are compiled already.
        memory = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), np.uint8)
    with _reading(path):
        reader = pa.ipc.open_file(pa.py_buffer(memory))
        about = json.loads((reader.schema.metadata or {}).get(b"prufer", b"null"))
    check_version(about, FORMAT, FORMAT_VERSION, path)
    with _reading(path):
        if reader.schema != _SCHEMA or reader.num_record_batches != 1:
            raise ValueError("its columns are not those of a forest")
        batch = reader.get_batch(0)
        batch.validate(full=True)
        if batch.num_rows != 1 or _checksum(batch.columns) != about["checksum"]:
            raise ValueError("its checksum is wrong")
        stored = {name: _from_arrow(batch[name][0].values, memory) for name in _SCHEMA.names}
        for name, convert in _CONVERSIONS.items():
            if stored[name] is not None:
                stored[name] = convert(stored[name])
        _check(columns := Columns(**stored))
    return columns, Stamp(Path(path).resolve(), _identity(status))


@contextmanager
def _reading(path: PathLike) -> Iterator[None]:
    with unpacking(path):
        try:
            yield
        except (pa.ArrowException, OSError, RecursionError) as error:
            raise ValueError(error) from None


def _from_arrow(values: pa.Array | None, memory: Bytes) -> Any:
    if values is None:
        return None
    if values.null_count:
        raise ValueError("a column has a gap")
    if values.type == _TEXTS.value_type:
        try:
            return tuple(values.cast(pa.large_string()).to_pylist())
        except pa.ArrowInvalid:
            return tuple([data.decode("utf-8", "surrogatepass") for data in values.to_pylist()])
    array = values.to_numpy()
    start = array.ctypes.data - memory.ctypes.data
    if 0 <= start <= len(memory) - array.nbytes and array.flags.aligned:
        return memory[start : start + array.nbytes].view(array.dtype)
    return array.copy()


def _checksum(lists: list[pa.Array]) -> int:
    """Give a CRC-32 of all that the lists hold."""
    checksum = 0
    for values in (column[0].values for column in lists):
        checksum = zlib.crc32(b"-" if values is None else b"%d" % len(values), checksum)
        if values and values.type == _TEXTS.value_type:
            _, offsets, data = values.buffers()
            ends = np.frombuffer(offsets, np.int64, len(values) + 1)
            checksum = zlib.crc32(data[: ends[-1]], zlib.crc32(ends.data, checksum))
        elif values:
            checksum = zlib.crc32(values.to_numpy(), checksum)
    return checksum


def _check(columns: Columns) -> None:
    """Raise ValueError unless the columns are a forest, in the one form that equal trees have."""
    offsets, parents, kind_ids, text_ids, strings = columns[:5]
    if any(column is None for column in (*columns[:5], columns.field_names)):
        raise ValueError("a column is missing")
    rows, trees = len(parents), len(offsets) - 1
    for name, column in columns._asdict().items():
        count = trees if name in ("names", "lines") else rows
        if column is not None and name not in _ANY_LENGTH and len(column) != count:
            raise ValueError(f"{name} has {len(column):,} entries, not {count:,}")
    if trees < 0 or offsets[0] or offsets[-1] != rows or (offsets[1:] <= offsets[:-1]).any():
        raise ValueError("the offsets do not divide the nodes into trees")
    if (row := _first_out_of_order(offsets, parents)) >= 0:
        raise ValueError(f"the parent of row {row} does not fit a tree in pre-order")
    if _strings_in_order(kind_ids, text_ids) != len(strings) or len(set(strings)) < len(strings):
        raise ValueError("the kinds and texts do not fit the strings")
    fields, spans = columns.field_ids, columns.spans
    known = len(columns.field_names)
    if fields is not None and rows and not -1 <= fields.min() <= fields.max() < known:
        raise ValueError("a field has no name")
    if spans is not None and rows and (spans.min() < 0 or (spans[:, 0] > spans[:, 1]).any()):
        raise ValueError("a span is negative")


@kernel
def _first_out_of_order(offsets: Longs, parents: Ints) -> int:
    """Give the first row whose parent is not on the way from the root to the row before, or -1."""
    depths, way = np.zeros(1, np.int32), np.zeros(1, np.int32)
    for tree in range(len(offsets) - 1):
        root, n = offsets[tree], offsets[tree + 1] - offsets[tree]
        if parents[root] != -1:
            return root  # type: ignore[no-any-return]
        if n > len(way):
            depths, way = np.zeros(2 * n, np.int32), np.zeros(2 * n, np.int32)
        deepest = 0
        for node in range(1, n):
            parent = np.uint32(parents[np.uint64(root + node)])
            if parent >= node:
                return root + node  # type: ignore[no-any-return]
            depth = depths[parent]
            if (depth > deepest) | (way[np.uint32(depth)] != parent):
                return root + node  # type: ignore[no-any-return]
            depths[np.uint64(node)] = deepest = depth + 1
            way[np.uint32(deepest)] = node
    return -1


@lean_kernel
def _strings_in_order(kind_ids: Ints, text_ids: Ints) -> int:
    """Count the strings in use, or give -1 unless they are numbered by first appearance."""
    highest, wrong = -1, False
    for row in range(len(kind_ids)):
        kind, text = kind_ids[row], text_ids[row]
        wrong |= (kind < 0) | (kind > highest + 1)
        highest = max(highest, kind)
        wrong |= (text < -1) | (text > highest + 1)
        highest = max(highest, text)
    return -1 if wrong else highest + 1
