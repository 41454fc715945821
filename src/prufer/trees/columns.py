"""The arrays behind a forest, as prufer's own packages hand them to each other."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from prufer.jit import Ints, Longs, lean_kernel
from prufer.trees.strings import in_first_order, intern


class Columns(NamedTuple):
    """The arrays of some trees, with a row for each node in pre-order.

    Kernels trust these arrays, so whoever makes them must have checked them. They stay writable,
    because numba compiles a kernel anew for read-only arrays.
    """

    offsets: Longs
    parents: Ints
    kind_ids: Ints
    text_ids: Ints
    strings: tuple[str, ...]
    """The distinct kinds and texts, in the order in which they first appear."""
    spans: Ints | None = None
    field_ids: Ints | None = None
    """Each node's role in its parent, as an index into `field_names`, or -1 for none."""
    field_names: tuple[str, ...] = ()
    names: list[str] | None = None
    """Each tree's name, if the trees are functions."""
    lines: list[tuple[int, int]] | None = None
    """Each tree's first and last line in its file, if the trees are functions."""
    origins: Ints | None = None
    """Each node's number in the tree that it came from. None means that it is unchanged."""


def with_runs(
    columns: Columns, starts: Longs, runs: Longs, offsets: Longs, parents: Ints
) -> Columns:
    """Make trees of a new shape from runs of rows, which keep their labels, spans and fields.

    Run ``i`` starts at the row ``starts[i]``, and becomes the rows ``runs[i]:runs[i + 1]``.
    """
    kind_ids = take_runs(columns.kind_ids, starts, runs)
    text_ids = take_runs(columns.text_ids, starts, runs)
    return Columns(
        offsets,
        parents,
        *in_first_order(kind_ids, text_ids, columns.strings),
        None if columns.spans is None else take_runs(columns.spans, starts, runs),
        None if columns.field_ids is None else take_runs(columns.field_ids, starts, runs),
        columns.field_names,
    )


def take_runs(column: Ints, starts: Longs, runs: Longs) -> Ints:
    """Copy runs of a column's rows, as `with_runs` describes them."""
    if len(starts) == 1:
        return column[starts[0] : starts[0] + runs[1]].copy()
    taken = np.empty((runs[-1], *column.shape[1:]), np.int32)
    width = column.ndim  # only spans have two dimensions, and they have two numbers in a row
    _copy_runs(column.ravel(), width * starts, width * runs, taken.ravel())
    return taken


def first_of_each(values: Ints, offsets: Longs, count: int) -> Ints:
    """Keep the first `count` values of each of the runs that `offsets` delimits."""
    lengths = np.diff(offsets)
    if lengths.max(initial=0) <= count:
        return values
    return take_runs(values, offsets[:-1], np.append(0, np.minimum(lengths, count).cumsum()))


@lean_kernel
def _copy_runs(column: Ints, starts: Longs, runs: Longs, out: Ints) -> None:
    for run in range(len(starts)):
        start, at = np.uint64(starts[run]), np.uint64(runs[run])
        for i in range(np.uint64(runs[run + 1]) - at):
            out[at + i] = column[start + i]


def with_trees(columns: Columns, indices: Longs) -> Columns:
    """Keep the trees with these indices, none of which is negative."""
    starts = columns.offsets[indices]
    offsets = np.zeros(len(indices) + 1, np.int64)
    (columns.offsets[1:][indices] - starts).cumsum(out=offsets[1:])
    chosen = with_runs(
        columns, starts, offsets, offsets, take_runs(columns.parents, starts, offsets)
    )
    if columns.names is not None:
        chosen = chosen._replace(names=[columns.names[i] for i in indices.tolist()])
    if columns.lines is not None:
        chosen = chosen._replace(lines=[columns.lines[i] for i in indices.tolist()])
    if columns.origins is not None:
        chosen = chosen._replace(origins=take_runs(columns.origins, starts, offsets))
    return chosen


def joined(parts: Sequence[Columns]) -> Columns:
    """Put forests end to end. Spans, fields, names and lines are kept if every tree has them."""
    parts = [part for part in parts if len(part.parents)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    if not parts:
        nothing = np.empty(0, np.int32)
        return Columns(np.zeros(1, np.int64), nothing, nothing, nothing, ())

    def each(name: str) -> list[Any]:
        """List one column of every part, or nothing if a part lacks it."""
        found = [getattr(part, name) for part in parts]
        return [] if any(column is None for column in found) else found

    parents = np.concatenate(each("parents"))
    strings, kind_ids, text_ids = _in_one_table(each("strings"), each("kind_ids"), each("text_ids"))
    spans, fields, names, lines = map(each, ("spans", "field_ids", "names", "lines"))
    field_names, field_ids = _in_one_table(each("field_names"), fields) if fields else ((), None)
    moved = any(part.origins is not None for part in parts)
    return Columns(
        np.append(np.flatnonzero(parents < 0), len(parents)),
        parents,
        kind_ids,
        text_ids,
        strings,
        np.concatenate(spans) if spans else None,
        field_ids,
        field_names,
        list(chain.from_iterable(names)) if names else None,
        list(chain.from_iterable(lines)) if lines else None,
        np.concatenate([origins_of(part) for part in parts]) if moved else None,
    )


def origins_of(columns: Columns) -> Ints:
    """Give each node's number in the tree that it came from."""
    if columns.origins is not None:
        return columns.origins
    roots = np.repeat(columns.offsets[:-1], np.diff(columns.offsets))
    return (np.arange(len(roots)) - roots).astype(np.int32)


def _in_one_table(tables: Sequence[Sequence[str]], *id_columns: Sequence[Ints]) -> Any:
    """Merge the parts' tables of strings. Give the table, then each column with its new ids."""
    table, ids = intern(list(chain.from_iterable(tables)))
    # Each part's new ids come after a -1, which is what its own -1 then looks up.
    starts = np.cumsum([0, *map(len, tables[:-1])])
    ids = np.insert(ids, starts, -1)
    bases = (starts + np.arange(1, len(tables) + 1)).astype(np.int32)
    base = np.repeat(bases, list(map(len, id_columns[0])))
    return table, *(ids.take(np.concatenate(column) + base) for column in id_columns)
