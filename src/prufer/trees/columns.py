"""The arrays behind a forest, as prufer's own packages hand them to each other."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from prufer.errors import TreeError
from prufer.jit import Ints, Longs
from prufer.trees import kernels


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


def numbers_within(offsets: Longs) -> Ints:
    """Give each row's node number, counted within its tree."""
    starts = np.repeat(offsets[:-1], np.diff(offsets))
    return (np.arange(offsets[-1]) - starts).astype(np.int32)


def runs(starts: Longs, lengths: Longs | Ints) -> tuple[Longs, Longs]:
    """Put runs of rows end to end. Give the offsets of the runs, and all their rows."""
    offsets = np.append(0, np.cumsum(lengths, dtype=np.int64))
    return offsets, np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def with_rows(
    columns: Columns, rows: slice | Longs, offsets: Longs, parents: Ints, origins: Ints | None
) -> Columns:
    """Make trees of a new shape from some rows, which keep their labels, spans and fields."""
    return Columns(
        offsets,
        parents,
        *in_first_order(columns.kind_ids[rows], columns.text_ids[rows], columns.strings),
        None if columns.spans is None else columns.spans[rows],
        None if columns.field_ids is None else columns.field_ids[rows],
        columns.field_names,
        origins=origins,
    )


def with_trees(columns: Columns, indices: Longs | list[int]) -> Columns:
    """Keep the trees with these indices, none of which is negative."""
    rows: slice | Longs
    if len(indices) == 1:
        start, end = columns.offsets[indices[0] : indices[0] + 2].tolist()
        offsets, rows = np.array([0, end - start]), slice(start, end)
    else:
        starts = columns.offsets[indices]
        offsets, rows = runs(starts, columns.offsets[1:][indices] - starts)
    origins = None if columns.origins is None else columns.origins[rows]
    chosen = with_rows(columns, rows, offsets, columns.parents[rows], origins)
    if columns.names is not None:
        chosen = chosen._replace(names=[columns.names[i] for i in indices])
    if columns.lines is not None:
        chosen = chosen._replace(lines=[columns.lines[i] for i in indices])
    return chosen


def joined(parts: Sequence[Columns]) -> Columns:
    """Put forests end to end. Spans, fields, names and lines are kept if every tree has them."""
    parts = [part for part in parts if len(part.parents)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    if not parts:
        nothing = np.empty(0, np.int32)
        return Columns(np.zeros(1, np.int64), nothing, nothing, nothing, ())
    # Each field of `each` lists that column of all parts.
    each: Any = Columns(*zip(*parts, strict=True))  # type: ignore[arg-type]
    whole = Columns(*(all(part is not None for part in column) for column in each))  # type: ignore[arg-type]
    parents = np.concatenate(each.parents)
    strings, kind_ids, text_ids = _in_one_table(each.strings, each.kind_ids, each.text_ids)
    field_names, field_ids = (
        _in_one_table(each.field_names, each.field_ids) if whole.field_ids else ((), None)
    )
    moved = any(origins is not None for origins in each.origins)
    return Columns(
        np.append(np.flatnonzero(parents < 0), len(parents)),
        parents,
        kind_ids,
        text_ids,
        strings,
        np.concatenate(each.spans) if whole.spans else None,
        field_ids,
        field_names,
        list(chain.from_iterable(each.names)) if whole.names else None,
        list(chain.from_iterable(each.lines)) if whole.lines else None,
        np.concatenate([origins_of(part) for part in parts]) if moved else None,
    )


def origins_of(columns: Columns) -> Ints:
    """Give each node's number in the tree that it came from."""
    return numbers_within(columns.offsets) if columns.origins is None else columns.origins


def _in_one_table(tables: Sequence[Sequence[str]], *id_columns: Sequence[Ints]) -> Any:
    """Merge the parts' tables of strings. Give the table, then each column with its new ids."""
    table, ids = intern(list(chain.from_iterable(tables)))
    # Each part's new ids come after a -1, which is what its own -1 then looks up.
    starts = np.cumsum([0, *map(len, tables[:-1])])
    ids = np.insert(ids, starts, -1)
    bases = (starts + np.arange(1, len(tables) + 1)).astype(np.int32)
    base = np.repeat(bases, list(map(len, id_columns[0])))
    return table, *(ids.take(np.concatenate(column) + base) for column in id_columns)


def in_first_order(
    kind_ids: Ints, text_ids: Ints, strings: Sequence[str]
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """Drop the strings that are not in use, and put the others in order of first appearance."""
    kind_ids, text_ids, old = kernels.renumber_strings(kind_ids, text_ids)
    return kind_ids, text_ids, pick(strings, old.tolist())


def pick(strings: Sequence[str], indices: list[int]) -> tuple[str, ...]:
    """Give the strings at these indices."""
    # One call of itemgetter is quicker than a loop, but it gives no tuple for a single index.
    if len(indices) > 1:
        picked: tuple[str, ...] = itemgetter(*indices)(strings)
        return picked
    return tuple([strings[i] for i in indices])


def intern(strings: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """Give the distinct strings by first appearance, and each string's index among them."""
    index: dict[str, int] = {}
    ids = [index.setdefault(string, len(index)) for string in strings]
    return tuple(index), np.array(ids, np.int32)


def label_columns(
    kinds: Sequence[str], texts: Sequence[str | None]
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """Turn kinds and texts in pre-order into ``kind_ids``, ``text_ids`` and ``strings``."""
    labels: list[Any] = [None] * (2 * len(kinds) + 1)  # None comes first, to be numbered -1
    labels[1::2], labels[2::2] = kinds, texts
    try:
        table, ids = intern(labels)
        sound = all(isinstance(string, str) for string in table[1:]) and ids[1::2].all()
    except TypeError:
        sound = False
    if not sound:
        for i, label in enumerate(labels[1:]):
            if not isinstance(label, str) and (label is not None or i % 2 == 0):
                what = "text" if i % 2 else "kind"
                raise TreeError(
                    f"the {what} of node {i // 2} in pre-order is {label!r:.40}, not a string"
                )
    return ids[1::2] - 1, ids[2::2] - 1, tuple(map(str.__str__, table[1:]))
