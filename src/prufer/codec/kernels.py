"""The bijection in linear time."""

import numpy as np

from prufer.jit import Longs, kernel

# A node is one word: its degree above the XOR of its neighbours, which for a leaf is the neighbour.
_EDGE = 1 << 32


@kernel
def link(nodes: Longs, u: int, v: int) -> None:
    """Add an edge to the words of its two ends."""
    nodes[np.uint64(u)] = (nodes[np.uint64(u)] ^ v) + _EDGE
    nodes[np.uint64(v)] = (nodes[np.uint64(v)] ^ u) + _EDGE


@kernel
def peel(nodes: Longs, code: Longs) -> bool:
    """Write the code of linked nodes. False if they are no tree.

    Hang the tree from its last node. Always removing the smallest leaf takes the nodes in order of
    the largest label in their subtree, and from the bottom up where that is equal. So leaves are
    removed in any order and then sorted by counting, with no branch that is hard to predict.
    """
    n = len(nodes)
    scratch = np.empty((3, n + 1), np.uint32)
    queue, largest, place = scratch[0], scratch[1], scratch[2]
    done = queued = np.uint64(0)
    for node in range(n):
        largest[node], place[node], queue[queued] = node, 0, node
        queued += np.uint64((nodes[node] >> 32 == 1) & (node < n - 1))
    while done < queued:
        leaf = queue[done]
        done += np.uint64(1)
        if nodes[leaf] >> 32 != 1:  # its neighbour went first, so it never reaches the last node
            return False
        parent = np.uint32(nodes[leaf])
        nodes[parent] = word = (nodes[parent] ^ leaf) - _EDGE
        largest[parent] = max(largest[parent], largest[leaf])
        place[largest[leaf]] += 1
        queue[queued] = parent
        queued += np.uint64((word >> 32 == 1) & (parent < n - 1))
    if done != n - 1:
        return False
    total = 0
    for node in range(n):
        place[node], total = total, total + place[node]
    for i in range(n - 1):
        leaf = queue[i]
        at = place[largest[leaf]]
        place[largest[leaf]] += 1
        if at < n - 2:
            code[at] = np.uint32(nodes[leaf])
    return True


@kernel
def encode(edges: Longs, code: Longs) -> bool:
    """Fill ``code``. False if the edges are no tree."""
    n = len(edges) + 1
    nodes = np.zeros(n, np.int64)
    for i in range(n - 1):
        u, v = edges[i, 0], edges[i, 1]
        if not (0 <= u < n and 0 <= v < n):
            return False
        link(nodes, u, v)
    return peel(nodes, code)


@kernel
def decode(code: Longs, edges: Longs) -> bool:
    """Fill ``edges``. False if a label is out of range.

    A pointer sweeps the labels once for leaves. Removing a leaf can only make its neighbour one,
    and if that lies behind the pointer it is the smallest, so no heap is needed.
    """
    n = len(edges) + 1
    pending = np.zeros(n, np.int32)
    for label in code:
        if not 0 <= label < n:
            return False
        pending[np.uint64(label)] += 1
    removed = 0
    for pointer in range(n - 1):
        leaf, left = pointer, pending[pointer]
        while (left == 0) & (leaf <= pointer):
            neighbour = code[np.uint64(removed)] if removed < n - 2 else n - 1
            edges[np.uint64(removed), 0] = leaf
            edges[np.uint64(removed), 1] = neighbour
            removed += 1
            left = pending[np.uint64(neighbour)] - 1
            pending[np.uint64(neighbour)] = left
            leaf = neighbour
    return True


@kernel
def encode_batch(edges: Longs, codes: Longs) -> int:
    """Fill ``codes``, and give the index of the first bad tree or -1."""
    for i in range(len(edges)):
        if not encode(edges[i], codes[i]):
            return i
    return -1


@kernel
def decode_batch(codes: Longs, edges: Longs) -> int:
    """Fill ``edges``, and give the index of the first bad code or -1."""
    for i in range(len(codes)):
        if not decode(codes[i], edges[i]):
            return i
    return -1
