"""Plain traversals: each inner node's kind and each leaf's label, breadth first or in pre-order."""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, INNER, LEAF, Layout, Scheme
from prufer.trees.kernels import depths, is_leaf


@kernel
def _slots(offsets: Longs, all_parents: Ints, by_level: bool) -> Ints:
    slots = np.empty(len(all_parents), np.int32)
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        out = slots[offsets[tree] : offsets[tree + 1]]
        # Breadth-first order is pre-order sorted by depth, so a counting sort needs no queue.
        levels = depths(parents) if by_level else np.zeros(len(parents), np.int32)
        free = np.zeros(len(parents) + 1, np.uint32)
        for level in levels:
            free[np.uint32(level + 1)] += 1
        level = 0
        while free[level] < len(parents):
            level += 1
            free[level] += free[level - 1]
        for node in range(len(parents)):
            form = LEAF if is_leaf(parents, node) else INNER
            out[free[np.uint32(levels[node])]] = node << FORM_BITS | form
            free[np.uint32(levels[node])] += 1
    return slots


def _scheme(name: str, *, by_level: bool) -> Scheme:
    return Scheme(
        name,
        lambda trees, _: Layout(_slots(trees._offsets, trees._parents, by_level), trees._offsets),
    )


BFS = _scheme("bfs", by_level=True)
PREORDER = _scheme("preorder", by_level=False)
