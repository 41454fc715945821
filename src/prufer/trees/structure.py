"""Kernels that turn the shape of trees into arrays.

A *row* is a node's place in the whole forest, and a *node* its number within its tree. Unsigned
indices spare numba a test for negative ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Ints, Longs, kernel, lean_kernel
from prufer.trees.columns import Columns


def node_column(columns: Columns, fill: Callable[[Longs, Ints, Ints], None]) -> Ints:
    """Give the column that one of the three kernels below fills."""
    column = np.empty(len(columns.parents), np.int32)
    fill(columns.offsets, columns.parents, column)
    return column


@lean_kernel
def depths(offsets: Longs, parents: Ints, out: Ints) -> None:
    """Count the edges above each node."""
    for tree in range(len(offsets) - 1):
        root = np.uint64(offsets[tree])
        out[root] = 0
        for row in range(root + np.uint64(1), np.uint64(offsets[tree + 1])):
            out[row] = out[root + np.uint64(parents[row])] + 1


@lean_kernel
def sizes(offsets: Longs, parents: Ints, out: Ints) -> None:
    """Count the nodes in each node's subtree, which ends where that of its last child does."""
    for tree in range(len(offsets) - 1):
        root = np.uint64(offsets[tree])
        out[root] = 0
        for node in range(1, offsets[tree + 1] - offsets[tree]):
            parent = parents[root + np.uint64(node)]
            out[root + np.uint64(node)], out[root + np.uint64(parent)] = 0, node - parent
    for row in range(len(out) - 1, -1, -1):
        to_last_child = out[np.uint64(row)]
        out[np.uint64(row)] = to_last_child + max(out[np.uint64(row + to_last_child)], 1)


@kernel
def ranks(offsets: Longs, parents: Ints, out: Ints) -> None:
    """Count the siblings before each node."""
    seen = np.empty(len(parents), np.int32)
    for tree in range(len(offsets) - 1):
        root = np.uint64(offsets[tree])
        out[root] = seen[0] = 0
        for node in range(np.uint64(1), np.uint64(offsets[tree + 1]) - root):
            parent = np.uint32(parents[root + node])
            out[root + node], seen[node] = seen[parent], 0
            seen[parent] += 1


@kernel
def children(sizes: Ints, row: int) -> Longs:
    """List a row's children. Each one's subtree ends where the next child starts."""
    found = []
    child = row + 1
    while child < row + sizes[row]:
        found.append(child)
        child += sizes[child]
    return np.array(found)


@lean_kernel
def rows_of_kinds(kind_ids: Ints, wanted: NDArray[np.bool_], out: Longs) -> int:
    """Write the rows whose kind is wanted, and count them."""
    count = np.uint64(0)
    for row in range(len(kind_ids)):
        out[count] = row
        count += np.uint64(wanted[np.uint32(kind_ids[row])])
    return np.int64(count)  # type: ignore[return-value]


def edges(columns: Columns, write: Callable[[Longs, Ints, Longs, Longs], int]) -> Longs:
    """Give the edges that one of the three kernels below writes."""
    # There is at most one edge for each node but a root, and a kernel may write one place further.
    most = len(columns.parents) - len(columns.offsets) + 1
    both = np.empty(2 * most + 1, np.int64)
    count = write(columns.offsets, columns.parents, both, both[most:])
    if count < most:
        both[count : 2 * count] = both[most : most + count]
    return both[: 2 * count].reshape(2, count)


@lean_kernel
def child_edges(offsets: Longs, parents: Ints, sources: Longs, targets: Longs) -> int:
    """Write an edge from each node to each of its children, and count the edges."""
    for tree in range(len(offsets) - 1):
        root = offsets[tree]
        for row in range(root + 1, offsets[tree + 1]):
            at = np.uint64(row - tree - 1)
            sources[at], targets[at] = root + parents[np.uint64(row)], row
    return len(parents) - len(offsets) + 1


@kernel
def sibling_edges(offsets: Longs, parents: Ints, sources: Longs, targets: Longs) -> int:
    """Write an edge from each node to its next sibling, and count the edges."""
    last_child = np.empty(len(parents), np.int32)
    count = np.uint64(0)
    for tree in range(len(offsets) - 1):
        root = offsets[tree]
        for node in range(1, offsets[tree + 1] - root):
            parent = np.uint32(parents[np.uint64(root + node)])
            sources[count], targets[count] = root + last_child[parent], root + node
            count += np.uint64(node != parent + 1)  # a first child's edge is written over
            last_child[parent] = node
    return np.int64(count)  # type: ignore[return-value]


@lean_kernel
def leaf_edges(offsets: Longs, parents: Ints, sources: Longs, targets: Longs) -> int:
    """Write an edge from each leaf to the next leaf of its tree, and count the edges."""
    count = np.uint64(0)
    for tree in range(len(offsets) - 1):
        root, last = offsets[tree], offsets[tree + 1] - 1
        previous = -1
        for row in range(root, last + 1):
            leaf = row == last or parents[np.uint64(row + 1)] != row - root
            sources[count], targets[count] = previous, row
            count += np.uint64(leaf & (previous >= 0))
            previous = row if leaf else previous
    return np.int64(count)  # type: ignore[return-value]


@kernel
def steps_up(depths: Ints, nodes: Longs, order: Longs, out: Ints) -> None:
    """Fill `out`, which holds zeros. `order` sorts `nodes`.

    Of two nodes a < b, the lowest common ancestor lies one level above the highest of the nodes
    a + 1 to b. So a sweep through the sorted nodes can keep, for each node that it has passed, the
    depth at which that meets the present one. One sweep goes forwards and one backwards.
    """
    count = len(nodes)
    meets = np.empty(count, np.int32)
    for backwards in range(2):
        for j in range(count):
            meets[j] = -1
        previous = -1
        for step in range(count):
            i = order[count - 1 - step if backwards else step]
            node = nodes[i]
            depth = level = depths[node]
            if step:
                for between in range(min(node, previous) + 1, max(node, previous) + 1):
                    level = min(level, np.int32(depths[between] - 1))
            previous, row = node, out[i]
            for j in range(count):
                meets[j] = meet = min(meets[j], level)
                row[j] |= np.int32(depth - meet if meet >= 0 else 0)
            meets[i] = depth


def deepest_covering(spans: Ints, depths: Ints, wanted: Longs) -> Longs:
    """Give the deepest node whose span covers each wanted span, the first of equals, or -1."""
    # A higher score is a better answer, and its low half tells the node.
    scores = depths.astype(np.int64) << 32 | np.arange(len(depths))[::-1]
    ends = np.sort(spans[:, 1])
    best = _best_covering(
        np.argsort(np.append(spans[:, 0], wanted[:, 0]), kind="stable"),
        len(ends) - np.searchsorted(ends, np.append(spans[:, 1], wanted[:, 1])),
        scores,
    )
    return np.where(best < 0, -1, len(depths) - 1 - (best & 0xFFFFFFFF))


@kernel
def _best_covering(by_start: Longs, later_ends: Longs, scores: Longs) -> Longs:
    """Go through the nodes and the wanted spans, which are numbered after them, by their starts.

    A Fenwick tree keeps the best score among the nodes so far that end at or after each place, so
    spans need not be nested or in order.
    """
    n = len(scores)
    fenwick = np.full(n + 1, -1, np.int64)
    best = np.full(len(by_start) - n, -1, np.int64)
    for item in by_start:
        at = later_ends[item]
        if item < n:
            while at <= n:
                fenwick[at] = max(fenwick[at], scores[item])
                at += at & -at
        else:
            while at:
                best[item - n] = max(best[item - n], fenwick[at])
                at -= at & -at
    return best
