"""Kernels for the order of one tree's nodes."""

import numpy as np

from prufer.jit import Ints, Longs, kernel, lean_kernel


@lean_kernel
def write_prufer_code(parents: Ints, code: Ints) -> int:
    """Write the classic code of a tree in pre-order into n - 1 places, and give its length.

    The numbering spares the search for the smallest leaf. The subtrees of all children of the
    root but the last go first, in post-order. Then the root is the smallest leaf and goes, and its
    last child is the new root. Each node that goes writes its neighbour.
    """
    last_child = len(parents) - 1
    while last_child > 0:
        at = root = parents[last_child]
        for node in range(root + 1, last_child):
            finished, still_open = np.int32(node), parents[np.uint64(node + 1)]
            while finished != still_open:
                code[np.uint64(at)] = finished = parents[np.uint32(finished)]
                at += 1
        code[at], last_child = last_child, root
    return len(parents) - 2 if len(parents) > 2 else 0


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
