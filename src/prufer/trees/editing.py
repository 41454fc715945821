"""New trees from old ones: subtrees, pruning and new labels, and the text of the leaves."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prufer.codec.faults import integers
from prufer.errors import OptionError, TreeError
from prufer.jit import Ints, Longs, kernel, lean_kernel
from prufer.trees.columns import Columns, with_runs
from prufer.trees.strings import concatenated, in_first_order, intern

Labels = Mapping[int, str | None] | Iterable[str | None]


def checked_rows(columns: Columns, nodes: ArrayLike | Iterable[int]) -> Longs:
    """Turn node numbers, or a mask over all nodes, into rows that a kernel can trust."""
    count = len(columns.parents)
    given = list(nodes) if isinstance(nodes, Iterator | Set) else nodes
    try:
        array = np.atleast_1d(np.asarray(given))
    except ValueError:
        raise OptionError("nodes must be a flat list of numbers, or a mask") from None
    if array.ndim != 1:
        raise OptionError(f"nodes must be a flat list of numbers, not of the shape {array.shape}")
    if array.dtype == bool:
        if len(array) != count:
            raise OptionError(f"the mask has {len(array):,} entries for {count:,} nodes")
        return np.flatnonzero(array)
    rows = integers(array, "nodes")
    if len(rows) and (rows.min() < 0 or rows.max() >= count):
        node = rows[(rows < 0) | (rows >= count)][0]
        raise OptionError(f"node {node} is out of range: the nodes are 0 to {count - 1}")
    return rows


def checked_row(columns: Columns, node: int) -> int:
    """Do what `checked_rows` does, for one node."""
    try:
        row = operator.index(node)
    except TypeError:
        raise OptionError(f"a node is an integer, not {node!r:.40}") from None
    return row if 0 <= row < len(columns.parents) else int(checked_rows(columns, row)[0])


def subtrees(columns: Columns, sizes: Ints, rows: Longs) -> Columns:
    """Make a tree of the subtree below each row."""
    offsets = np.append(0, np.cumsum(sizes[rows], dtype=np.int64))
    roots = rows - columns.offsets[np.searchsorted(columns.offsets, rows, "right") - 1]
    parents, origins = np.empty((2, offsets[-1]), np.int32)
    _reroot(columns.parents, rows, roots, offsets, parents, origins)
    return with_runs(columns, rows, offsets, offsets, parents)._replace(origins=origins)


@lean_kernel
def _reroot(
    old_parents: Ints, rows: Longs, roots: Longs, offsets: Longs, parents: Ints, origins: Ints
) -> None:
    """Write the subtrees' parents, and each node's old number. `roots` are the rows as nodes."""
    for tree in range(len(rows)):
        at, row, root = np.uint64(offsets[tree]), np.uint64(rows[tree]), roots[tree]
        for node in range(np.uint64(offsets[tree + 1]) - at):
            parents[at + node] = old_parents[row + node] - root
            origins[at + node] = np.int64(node) + root
        parents[at] = -1


def pruned(columns: Columns, sizes: Ints, rows: Longs) -> Columns:
    """Leave out the subtree below each row."""
    if len(roots := rows[columns.parents[rows] < 0]):
        raise TreeError(f"node {roots[0]} is a root, and a tree cannot be without its root")
    # What is kept lies in runs, each of which ends at a pruned row and starts after a subtree.
    ends = np.append(np.sort(rows), len(sizes))
    starts = np.maximum.accumulate(np.append(0, ends[:-1] + sizes[ends[:-1]]))
    runs = np.append(0, np.cumsum(np.maximum(ends - starts, 0)))
    parents, origins = np.empty((2, runs[-1]), np.int32)
    offsets = np.full(len(columns.offsets), runs[-1])
    _close_gaps(columns.parents, starts, runs, offsets, parents, origins)
    kept = with_runs(columns, starts, runs, offsets, parents)
    return kept._replace(names=columns.names, lines=columns.lines, origins=origins)


@kernel
def _close_gaps(
    old_parents: Ints, starts: Longs, runs: Longs, offsets: Longs, parents: Ints, origins: Ints
) -> None:
    """Write where each tree now starts, and each kept node's new parent and old number."""
    new_numbers = np.empty(len(old_parents) + 1, np.int32)  # that of node i stands at i + 1
    new_numbers[0] = -1
    tree = old_root = root = 0
    for run in range(len(starts)):
        shift = starts[run] - runs[run]
        for at in range(runs[run], runs[run + 1]):
            parent = old_parents[np.uint64(at + shift)]
            if parent < 0:
                offsets[tree], old_root, root = at, at + shift, at
                tree += 1
            origins[np.uint64(at)] = node = at + shift - old_root
            new_numbers[np.uint64(node + 1)] = at - root
            parents[np.uint64(at)] = new_numbers[np.uint64(parent + 1)]


def relabelled(columns: Columns, kinds: Labels | None, texts: Labels | None) -> Columns:
    """Give the nodes other kinds or texts."""
    strings = list(columns.strings)
    kind_ids, text_ids = columns.kind_ids.copy(), columns.text_ids.copy()
    for what, labels, ids in (("kinds", kinds, kind_ids), ("texts", texts, text_ids)):
        if labels is not None:
            rows, distinct, chosen = _checked_labels(columns, what, labels)
            ids[rows] = _ids_in(strings, distinct).take(chosen)
    table = in_first_order(kind_ids, text_ids, strings)
    return columns._replace(kind_ids=table[0], text_ids=table[1], strings=table[2], origins=None)


def _ids_in(strings: list[str], labels: Sequence[str | None]) -> Ints:
    """Give the id of each distinct label, and -1 for None. New labels are added to `strings`."""
    ids = dict.fromkeys(labels, -1)
    for i in compress(range(len(strings)), map(ids.__contains__, strings)):
        ids[strings[i]] = i
    for label in labels:
        if label is not None and ids[label] < 0:
            ids[label] = len(strings)
            strings.append(str.__str__(label))
    return np.array(list(ids.values()), np.int32)


def _checked_labels(columns: Columns, what: str, labels: Labels) -> tuple[Any, Any, Ints]:
    """Give the rows to change, the distinct new labels, and each row's index among those."""
    count = len(columns.parents)
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise OptionError(f"{what} must be a mapping from nodes or a list, not {labels!r:.40}")
    rows: Longs | slice = slice(None)
    if isinstance(labels, Mapping):
        rows, labels = checked_rows(columns, integers(list(labels), "nodes")), labels.values()
    values: list[Any] = list(labels)
    if isinstance(rows, slice) and len(values) != count:
        raise OptionError(f"there are {len(values):,} {what} for {count:,} nodes")
    allowed = (str, type(None)) if what == "texts" else str
    with suppress(TypeError):  # a value that has no hash is no string
        distinct, chosen = intern(values)
        if all(isinstance(label, allowed) for label in distinct):
            return rows, distinct, chosen
    i = next(i for i, value in enumerate(values) if not isinstance(value, allowed))
    node = np.arange(count)[rows][i]
    raise TreeError(f"the {what[:-1]} of node {node} is {values[i]!r:.40}, not a string")


def leaf_texts(columns: Columns) -> list[str]:
    """Join the texts of each tree's leaves."""
    texts, ends = np.empty_like(columns.text_ids), np.zeros_like(columns.offsets)
    _write_leaf_texts(columns.offsets, columns.parents, columns.text_ids, texts, ends)
    return concatenated(columns.strings, texts[: ends[-1]], ends)


@lean_kernel
def _write_leaf_texts(
    offsets: Longs, parents: Ints, text_ids: Ints, out: Ints, ends: Longs
) -> None:
    at = 0
    for tree in range(len(offsets) - 1):
        last = np.uint64(offsets[tree + 1] - 1)
        for row in range(np.uint64(offsets[tree]), last):
            # The next row has a later parent only if it is this node's child.
            out[np.uint64(at)] = text = text_ids[row]
            at += (parents[row + np.uint64(1)] <= parents[row]) & (text >= 0)
        out[at] = text_ids[last]
        ends[tree + 1] = at = at + (text_ids[last] >= 0)
