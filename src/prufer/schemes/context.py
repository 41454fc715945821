"""The paper's context sequence.

For each entry of the Prüfer code in turn: that node's own text, if it has one, then the labels of
its leaf children. Repeats stay; they are the weighting. A root that is not in the code has its
turn first, and a lone node gives its label.
"""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, LEAF, Layout, Options, Scheme
from prufer.trees.columns import Columns
from prufer.trees.kernels import write_prufer_code
from prufer.trees.nodes import Nodes


@kernel
def _turn_of(parents: Ints, text_ids: Ints, own_texts: bool, node: int) -> int:
    """Give the node in whose turn this one is written, or the number of nodes for none."""
    if node + 1 == len(parents) or parents[np.uint64(node + 1)] != node:
        return max(parents[np.uint64(node)], 0)
    return node if own_texts and text_ids[np.uint64(node)] >= 0 else len(parents)


@kernel
def _lengths(offsets: Longs, all_parents: Ints, text_ids: Ints, own_texts: bool) -> Longs:
    """Count without the code, in which a node stands once less than it has neighbours."""
    lengths = np.empty(len(offsets) - 1, np.int64)
    turns = np.empty(len(all_parents) + 1, np.int32)
    for tree in range(len(lengths)):
        first, last = offsets[tree], offsets[tree + 1]
        parents, texts = all_parents[first:last], text_ids[first:last]
        for node in range(len(parents) + 1):
            turns[node] = 0
        for node in range(1, len(parents)):
            turns[np.uint32(parents[node])] += 1
        turns[0] = max(turns[0] - 1, 1)
        length = 0
        for node in range(len(parents)):
            length += turns[np.uint64(_turn_of(parents, texts, own_texts, node))]
        lengths[tree] = length
    return lengths


@kernel
def _slots(offsets: Longs, all_parents: Ints, text_ids: Ints, own_texts: bool, ends: Longs) -> Ints:
    slots = np.empty(ends[-1], np.int32)
    scratch = np.empty((3, len(all_parents) + 1), np.int32)
    # The nodes that are written in one node's turn make a linked list.
    turns, first_written, next_written = scratch[0], scratch[1], scratch[2]
    turns[0] = 0
    for tree in range(len(offsets) - 1):
        first, last = offsets[tree], offsets[tree + 1]
        parents, texts = all_parents[first:last], text_ids[first:last]
        for node in range(len(parents)):
            first_written[node] = -1
        root_degree = 0
        for node in range(len(parents) - 1, -1, -1):
            turn = np.uint64(_turn_of(parents, texts, own_texts, node))
            next_written[np.uint64(node)], first_written[turn] = first_written[turn], node
            root_degree += parents[np.uint64(node)] == 0
        at, end = ends[tree], ends[tree + 1]
        for i in range(int(root_degree > 1), 1 + write_prufer_code(parents, turns[1:])):
            node = first_written[np.uint32(turns[i])]
            while node >= 0 and at < end:
                slots[np.uint64(at)] = node << FORM_BITS | LEAF
                at, node = at + 1, next_written[np.uint32(node)]
    return slots


def context_lengths(trees: Nodes) -> Longs:
    """Give each tree's number of labels, which can near the square of its nodes."""
    columns = trees.columns
    return _lengths(columns.offsets, columns.parents, columns.text_ids, True)


def _layout(trees: Columns, options: Options) -> Layout:
    columns = trees.offsets, trees.parents, trees.text_ids, options.labels != "kind"
    ends = options.offsets_for(_lengths(*columns))
    return Layout(_slots(*columns, ends), ends)


CONTEXT = Scheme("context", _layout)
