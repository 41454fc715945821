"""Plain traversals: each inner node's kind and each leaf's label, breadth first or in pre-order."""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, INNER, LEAF, Layout, Scheme


@kernel
def _preorder(offsets: Longs, parents: Ints) -> Ints:
    slots = np.empty(len(parents), np.int32)
    for tree in range(len(offsets) - 1):
        first, last = np.uint64(offsets[tree]), np.uint64(offsets[tree + 1] - 1)
        for row in range(first, last):
            node = np.int32(row - first)
            slots[row] = node << FORM_BITS | (
                INNER if parents[row + np.uint64(1)] == node else LEAF
            )
        slots[last] = np.int32(last - first) << FORM_BITS | LEAF
    return slots


@kernel
def _breadth_first(offsets: Longs, all_parents: Ints) -> Ints:
    """Sort the slots of the pre-order by their depth, with a counting sort."""
    in_preorder = _preorder(offsets, all_parents)
    slots = np.empty(len(all_parents), np.int32)
    largest = 0
    for tree in range(len(offsets) - 1):
        largest = max(largest, offsets[tree + 1] - offsets[tree])
    depths, free = np.zeros(largest, np.uint32), np.zeros(largest + 1, np.uint32)
    for tree in range(len(offsets) - 1):
        first, n = np.uint64(offsets[tree]), np.uint64(offsets[tree + 1] - offsets[tree])
        for node in range(np.uint64(1), n):
            depths[node] = depths[np.uint32(all_parents[first + node])] + 1
        for node in range(n):
            free[depths[node]] += 1
        total = levels = 0
        while total < n:
            free[levels], total = total, total + free[levels]
            levels += 1
        for node in range(n):
            slots[first + free[depths[node]]] = in_preorder[first + node]
            free[depths[node]] += 1
        free[:levels] = 0
    return slots


BFS = Scheme("bfs", lambda t, _: Layout(_breadth_first(t.offsets, t.parents), t.offsets))
PREORDER = Scheme("preorder", lambda t, _: Layout(_preorder(t.offsets, t.parents), t.offsets))
