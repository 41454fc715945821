"""The bijection in linear time.

A pointer sweeps the labels once in search of leaves. Removing a leaf can only make its neighbour
a leaf, and if that lies behind the pointer it is the smallest, so no heap is needed.
"""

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
    """Remove leaves from linked nodes and write their neighbours. False if they are no tree."""
    last = len(nodes) - 1
    removed = 0
    for pointer in range(last):
        leaf, word = pointer, nodes[pointer]
        while (word >> 32 == 1) & (leaf <= pointer):
            neighbour = word - _EDGE
            if removed < last - 1:
                code[np.uint64(removed)] = neighbour
            removed += 1
            word = (nodes[np.uint64(neighbour)] ^ leaf) - _EDGE
            nodes[np.uint64(neighbour)] = word
            leaf = neighbour
    return removed == last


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
    """Fill ``edges``. False if a label is out of range."""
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
