"""Hu et al.'s structure-based traversal.

A node is written as ``(``, its label, its children, ``)`` and its label again: 4n tokens. With
subtokens, a leaf is closed by ``)`` alone.
"""

import numpy as np

from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.layout import (
    CLOSE,
    FORM_BITS,
    INNER,
    LEAF,
    OPEN,
    Layout,
    Options,
    Scheme,
    laid_out,
)
from prufer.trees.columns import Columns


@lean_kernel
def _slots(
    offsets: Longs, all_parents: Ints, slots: Ints, ends: Longs, repeat_leaves: bool
) -> None:
    at = np.uint64(0)
    one, two = np.uint64(1), np.uint64(2)  # unsigned indices spare numba a test for negative ones
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        for node in range(len(parents)):
            next_parent = parents[node + 1] if node + 1 < len(parents) else -1
            slots[at] = node << FORM_BITS | OPEN
            slots[at + one] = node << FORM_BITS | (INNER if next_parent == node else LEAF)
            at += two
            closed, form = node, LEAF
            while closed != next_parent:
                slots[at] = closed << FORM_BITS | CLOSE
                slots[at + one] = closed << FORM_BITS | form
                at += two if repeat_leaves or form == INNER else one
                closed, form = parents[np.uint32(closed)], INNER
        ends[tree + 1] = at


def _layout(trees: Columns, options: Options) -> Layout:
    return Layout(*laid_out(_slots, trees, 4, not options.subtokens), ("(", ")"))


SBT = Scheme("sbt", _layout)
