"""Hu et al.'s structure-based traversal.

A node is written as ``(``, its label, its children, ``)`` and its label again: 4n tokens. With
subtokens, a leaf is closed by ``)`` alone.
"""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import CLOSE, FORM_BITS, INNER, LEAF, OPEN, Layout, Options, Scheme
from prufer.trees.forest import Columns
from prufer.trees.kernels import is_leaf


@kernel
def _slots(offsets: Longs, all_parents: Ints, repeat_leaves: bool) -> tuple[Ints, Longs]:
    slots = np.empty(4 * len(all_parents), np.int32)
    ends = np.zeros(len(offsets), np.int64)
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        # Each node's place follows from the lengths of the subtrees before it, with no stack.
        lengths = np.zeros(len(parents), np.int32)
        for node in range(len(parents) - 1, -1, -1):
            lengths[node] += 4 if repeat_leaves or lengths[node] else 3
            if node:
                lengths[np.uint32(parents[node])] += lengths[node]
        ends[tree + 1] = ends[tree] + lengths[0]
        out = slots[ends[tree] : ends[tree + 1]]
        free = np.zeros(len(parents) + 1, np.uint32)  # where node i - 1 has room for a child
        for node in range(len(parents)):
            leaf = is_leaf(parents, node)
            start = free[np.uint32(parents[node] + 1)]
            end = start + lengths[node]
            free[np.uint32(parents[node] + 1)], free[node + 1] = end, start + 2
            label = node << FORM_BITS | (LEAF if leaf else INNER)
            out[start] = node << FORM_BITS | OPEN
            out[np.uint32(start + 1)] = out[np.uint32(end - 1)] = label
            out[np.uint32(start + 2 if leaf else end - 2)] = node << FORM_BITS | CLOSE
    return slots[: ends[-1]], ends


def _layout(trees: Columns, options: Options) -> Layout:
    return Layout(*_slots(trees._offsets, trees._parents, not options.subtokens), ("(", ")"))


SBT = Scheme("sbt", _layout)
