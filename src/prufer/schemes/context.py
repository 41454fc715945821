"""The paper's context sequence.

Each entry of the Prüfer code gives its node a *turn*, in which that writes its own text, if it has
one, and then the labels of its leaf children. A node with many children has many turns, and the
paper uses these repeats as weights. A root that is not in the code has a turn before all others,
and a tree of one node gives its label.
"""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, LEAF, Layout, Options, Scheme
from prufer.trees.columns import Columns
from prufer.trees.kernels import write_prufer_code
from prufer.trees.nodes import Nodes


@kernel
def _plan(offsets: Longs, parents: Ints, text_ids: Ints, own_texts: bool) -> tuple[Ints, Longs]:
    """Give the node in whose turn each node is written, or n for none, and each tree's length.

    The length needs no code, in which a node stands once less often than it has neighbours.
    """
    written_in = np.empty(len(parents), np.int32)
    lengths = np.empty(len(offsets) - 1, np.int64)
    turns = np.empty(len(parents) + 1, np.int32)
    for tree in range(len(lengths)):
        root, n = offsets[tree], offsets[tree + 1] - offsets[tree]
        for node in range(n + 1):
            turns[node] = 0
        for row in range(root + 1, root + n):
            turns[np.uint32(parents[np.uint64(row)])] += 1
        length, turns[0] = 0, max(turns[0] - 1, 1)
        for node in range(n):
            row = root + node
            is_leaf = (turns[node] == 0) | (n == 1)
            turn = n + (own_texts & (text_ids[np.uint64(row)] >= 0)) * (node - n)
            turn += is_leaf * (max(parents[np.uint64(row)], 0) - turn)
            written_in[np.uint64(row)] = turn
            length += turns[np.uint64(turn)]
        lengths[tree] = length
    return written_in, lengths


@kernel
def _slots(offsets: Longs, all_parents: Ints, written_in: Ints, ends: Longs, slots: Ints) -> None:
    scratch = np.empty((3, len(all_parents) + 1), np.int32)
    # The nodes that are written in one node's turn make a linked list.
    turns, first_written, next_written = scratch[0], scratch[1], scratch[2]
    turns[0] = 0
    for tree in range(len(offsets) - 1):
        root = offsets[tree]
        parents = all_parents[root : offsets[tree + 1]]
        root_degree = 0
        for node in range(len(parents)):
            first_written[node] = -1
            root_degree += parents[node] == 0
        for node in range(len(parents) - 1, -1, -1):
            turn = np.uint32(written_in[np.uint64(root + node)])
            next_written[np.uint64(node)], first_written[turn] = first_written[turn], node
        at, end = ends[tree], ends[tree + 1]
        for i in range(int(root_degree > 1), 1 + write_prufer_code(parents, turns[1:])):
            node = first_written[np.uint32(turns[i])]
            while node >= 0 and at < end:
                slots[np.uint64(at)] = node << FORM_BITS | LEAF
                at, node = at + 1, next_written[np.uint32(node)]


def context_lengths(trees: Nodes) -> Longs:
    """Give each tree's number of labels, which can be close to the square of its nodes."""
    columns = trees.columns
    return _plan(columns.offsets, columns.parents, columns.text_ids, True)[1]


def _layout(trees: Columns, options: Options) -> Layout:
    own_texts = options.labels != "kind"
    written_in, lengths = _plan(trees.offsets, trees.parents, trees.text_ids, own_texts)
    ends = options.offsets_for(lengths)
    slots = np.empty(ends[-1], np.int32)
    _slots(trees.offsets, trees.parents, written_in, ends, slots)
    return Layout(slots, ends)


CONTEXT = Scheme("context", _layout)
