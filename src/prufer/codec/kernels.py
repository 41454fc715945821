"""The bijection in linear time."""

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Longs, kernel, lean_kernel

# A node is one word: its degree above the XOR of its neighbours, which for a leaf is the neighbour.
_EDGE = 1 << 32
_Counts = NDArray[np.uint32]


@lean_kernel
def _peel(edges: Longs, code: Longs, nodes: Longs, scratch: _Counts) -> bool:
    """Fill ``code``, and say whether the edges are a tree. The other arrays are working space.

    Hang the tree from its last node. Always removing the smallest leaf takes the nodes in order of
    the largest label in their subtree, and from the bottom up where that is equal. So leaves are
    removed in any order and then sorted by counting, with no branch that is hard to predict.
    """
    n = np.uint64(len(nodes))
    queue, above, largest, place = scratch[0], scratch[1], scratch[2], scratch[3]
    for node in range(n):
        nodes[node], largest[node], place[node] = 0, node, 0
    for i in range(len(edges)):
        u, v = np.uint64(edges[i, 0]), np.uint64(edges[i, 1])
        if u >= n or v >= n:
            return False
        nodes[u] = (nodes[u] ^ np.int64(v)) + _EDGE
        nodes[v] = (nodes[v] ^ np.int64(u)) + _EDGE
    nodes[len(edges)] += 2 * _EDGE  # so that the last node never counts as a leaf
    done = queued = np.uint64(0)
    for node in range(n):
        queue[queued] = node
        queued += np.uint64(nodes[node] >> 32 == 1)
    while done < queued:
        leaf = queue[done]
        if nodes[leaf] >> 32 != 1:  # its neighbour went first, so it never reaches the last node
            return False
        parent, key = np.uint32(nodes[leaf]), largest[leaf]
        # From here on, the queue's entry is the leaf's key for sorting.
        queue[done], above[done] = key, parent
        done += np.uint64(1)
        nodes[parent] = word = (nodes[parent] ^ leaf) - _EDGE
        largest[parent] = max(largest[parent], key)
        place[key] += 1
        queue[queued] = parent
        queued += np.uint64(word >> 32 == 1)
    if done != len(edges):
        return False
    total = 0
    for node in range(n):
        place[node], total = total, total + place[node]
    for i in range(len(edges)):
        key = queue[i]
        at = place[key]
        place[key] = at + 1
        if at < len(code):
            code[at] = above[i]
    return True


@kernel
def _working_space(n: int) -> tuple[Longs, _Counts]:
    return np.empty(n, np.int64), np.empty((4, n + 1), np.uint32)


@kernel
def encode(edges: Longs, code: Longs) -> bool:
    """Fill ``code``, and say whether the edges are a tree."""
    return _peel(edges, code, *_working_space(len(edges) + 1))


@kernel
def encode_batch(edges: Longs, codes: Longs) -> int:
    """Fill ``codes``, and give the index of the first edges that are no tree, or -1."""
    nodes, scratch = _working_space(edges.shape[1] + 1)
    for i in range(len(edges)):
        if not _peel(edges[i], codes[i], nodes, scratch):
            return i
    return -1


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
def decode_batch(codes: Longs, edges: Longs) -> int:
    """Fill ``edges``, and give the index of the first bad code or -1."""
    for i in range(len(codes)):
        if not decode(codes[i], edges[i]):
            return i
    return -1
