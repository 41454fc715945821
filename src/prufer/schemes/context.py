"""The paper's context sequence.

For each entry of the Prüfer code in turn: that node's own text, if it has one, then the labels of
its leaf children. Repeats stay; they are the weighting. A root that is not in the code has its
turn first, and a lone node gives its label.
"""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, LEAF, Layout, Options, Scheme
from prufer.trees.columns import Columns
from prufer.trees.kernels import is_leaf, prufer_code
from prufer.trees.nodes import Nodes


@kernel
def _turns(parents: Ints, text_ids: Ints, own_texts: bool) -> tuple[Longs, Ints, Ints]:
    """Give the nodes in the order of their turns, and what each node writes in a turn."""
    n = len(parents)
    starts = np.zeros(n + 2, np.int32)
    written = np.empty(n, np.int32)
    writer = np.empty(n, np.int32)
    root_degree = 0
    for node in range(n):
        root_degree += parents[node] == 0
        if is_leaf(parents, node):
            writer[node] = max(parents[node], 0)
        else:
            writer[node] = node if own_texts and text_ids[node] >= 0 else -1
        if writer[node] >= 0:
            starts[writer[node] + 2] += 1
    for node in range(n):
        starts[node + 2] += starts[node + 1]
    for node in range(n):
        if writer[node] >= 0:
            written[starts[writer[node] + 1]] = node
            starts[writer[node] + 1] += 1
    code = prufer_code(parents)
    turns = np.zeros(len(code) + (root_degree < 2), np.int64)
    for i in range(len(code)):
        turns[i + (root_degree < 2)] = code[i]
    return turns, starts, written


@kernel
def _lengths(offsets: Longs, all_parents: Ints, text_ids: Ints, own_texts: bool) -> Longs:
    """Count without the code, in which a node stands once less than it has neighbours."""
    lengths = np.zeros(len(offsets) - 1, np.int64)
    for tree in range(len(lengths)):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        turns = np.zeros(len(parents), np.int64)
        for node in range(1, len(parents)):
            turns[parents[node]] += 1
        turns[0] = max(turns[0] - 1, 1)
        for node in range(len(parents)):
            if is_leaf(parents, node):
                lengths[tree] += turns[max(parents[node], 0)]
            elif own_texts and text_ids[offsets[tree] + node] >= 0:
                lengths[tree] += turns[node]
    return lengths


@kernel
def _slots(offsets: Longs, parents: Ints, text_ids: Ints, own_texts: bool, ends: Longs) -> Ints:
    slots = np.empty(ends[-1], np.int32)
    for tree in range(len(offsets) - 1):
        first, last = offsets[tree], offsets[tree + 1]
        turns, starts, written = _turns(parents[first:last], text_ids[first:last], own_texts)
        at = ends[tree]
        for node in turns:
            for i in range(min(starts[node + 1] - starts[node], ends[tree + 1] - at)):
                slots[at] = written[starts[node] + i] << FORM_BITS | LEAF
                at += 1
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
