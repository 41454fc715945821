"""Kernels over columns in pre-order."""

import numpy as np

from prufer.codec.kernels import link, peel
from prufer.jit import Ints, Longs, kernel


@kernel
def is_leaf(parents: Ints, node: int) -> bool:
    """In pre-order, a node's first child comes straight after it."""
    return node + 1 == len(parents) or parents[np.uint64(node + 1)] != node


@kernel
def subtree_sizes(parents: Ints) -> Ints:
    """Count the nodes under each node of one tree, itself included."""
    sizes = np.ones(len(parents), np.int32)
    for node in range(len(parents) - 1, 0, -1):
        sizes[np.uint64(parents[node])] += sizes[node]
    return sizes


@kernel
def depths(parents: Ints) -> Ints:
    """Count the edges above each node of one tree."""
    result = np.zeros(len(parents), np.int32)
    for node in range(1, len(parents)):
        result[node] = result[np.uint64(parents[node])] + 1
    return result


@kernel
def prufer_code(parents: Ints) -> Longs:
    """Give the classic code of one tree."""
    nodes = np.zeros(len(parents), np.int64)
    for node in range(1, len(parents)):
        link(nodes, node, np.int64(parents[node]))  # type: ignore[arg-type]
    code = np.empty(max(len(parents) - 2, 0), np.int64)
    peel(nodes, code)
    return code


@kernel
def preorder(parents: Longs, root: int) -> tuple[Ints, Ints]:
    """Give the nodes that the root reaches in pre-order, and their parents in that numbering."""
    n = len(parents)
    first_child = np.full(n, -1, np.int32)
    next_sibling = np.full(n, -1, np.int32)
    for node in range(n - 1, -1, -1):
        if node != root:
            next_sibling[node] = first_child[parents[node]]
            first_child[parents[node]] = node
    order = np.empty(n, np.int32)
    renumbered = np.empty(n, np.int32)
    count, node, parent = 0, root, -1
    while node >= 0:
        order[count], renumbered[count] = node, parent
        node, parent = first_child[node], count
        count += 1
        while node < 0 and parent > 0:
            node, parent = next_sibling[order[parent]], renumbered[parent]
    return order[:count], renumbered[:count]


@kernel
def renumber_strings(kind_ids: Ints, text_ids: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the strings in use by first appearance; give both columns and the old numbers."""
    n = len(kind_ids)
    slots = 4
    while slots < 4 * n:  # a hash table, so that the cost does not depend on the old table's size
        slots *= 2
    table = np.full(slots, -1, np.int32)
    old = np.empty(2 * n, np.int32)
    new = np.empty((2, n), np.int32)
    count = 0
    for i in range(2 * n):
        string = text_ids[i >> 1] if i & 1 else kind_ids[i >> 1]
        if string >= 0:
            slot = (string * 0x9E3779B1 >> 8) & (slots - 1)
            while table[slot] >= 0 and old[table[slot]] != string:
                slot = (slot + 1) & (slots - 1)
            if table[slot] < 0:
                table[slot], old[count] = count, string
                count += 1
            string = table[slot]
        new[i & 1, i >> 1] = string
    return new[0], new[1], old[:count]
