"""The classic Prüfer bijection between trees on the labels 0..n-1 and sequences of n-2 labels.

The code of a tree is found by removing its smallest leaf and writing down that leaf's neighbour,
until two nodes are left (Prüfer, 1918). Both directions take linear time, and give what networkx
and igraph give.

>>> encode([(0, 3), (1, 3), (2, 3), (3, 4), (4, 5)])
array([3, 3, 3, 4])
>>> decode([3, 3, 3, 4]).tolist()
[[0, 3], [1, 3], [2, 3], [3, 4], [4, 5]]
"""

import numpy as np
from numpy.typing import ArrayLike

from prufer.codec import faults, kernels
from prufer.errors import OptionError, TreeError
from prufer.jit import Longs

__all__ = ["decode", "decode_batch", "encode", "encode_batch", "random_tree", "random_trees"]


def encode(edges: ArrayLike) -> Longs:
    """Give the Prüfer code of a tree on the labels 0 to n-1, as n-2 labels, in linear time.

    ``edges`` are n-1 pairs of labels, in any order and direction. A tree of one or two nodes has an
    empty code. Edges that are no tree raise `TreeError`, which names the first bad one.

    >>> encode([(0, 1), (2, 1), (1, 3)])
    array([1, 1])
    """
    array = faults.integers(edges, "edges")
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise TreeError(f"edges must have the shape (n-1, 2), not {array.shape}")
    code = np.empty(max(len(array) - 1, 0), np.int64)
    if not kernels.encode(array, code):
        raise TreeError(faults.in_edges(array))
    return code


def decode(sequence: ArrayLike, *, n: int | None = None) -> Longs:
    """Give the ``(n-1, 2)`` edges of a code, as (leaf, neighbour) in the order of removal.

    The empty code stands for the tree of two nodes, or with ``n=1`` for the lone node. A label
    that is not between 0 and n-1 raises `TreeError`.

    >>> decode([1, 1]).tolist()
    [[0, 1], [2, 1], [1, 3]]
    """
    code = faults.integers(sequence, "a code")
    if code.ndim != 1:
        raise TreeError(f"a code must have the shape (n-2,), not {code.shape}")
    edges = np.empty((_edge_count(len(code), n), 2), np.int64)
    if not kernels.decode(code, edges):
        raise TreeError(faults.out_of_range(code, len(code) + 2))
    return edges


def encode_batch(edges: ArrayLike) -> Longs:
    """Give the ``(k, n-2)`` codes of ``k`` trees of one size, from ``(k, n-1, 2)`` edges.

    Edges that are no tree raise `TreeError`, which names their index.

    >>> encode_batch([[(0, 1), (1, 2)], [(0, 2), (1, 2)]]).tolist()
    [[1], [2]]
    """
    array = faults.integers(edges, "edges")
    if array.ndim != 3 or array.shape[2] != 2:
        raise TreeError(f"a batch of edges must have the shape (k, n-1, 2), not {array.shape}")
    codes = np.empty((len(array), max(array.shape[1] - 1, 0)), np.int64)
    if (bad := kernels.encode_batch(array, codes)) >= 0:
        raise TreeError(f"tree {bad}: {faults.in_edges(array[bad])}")
    return codes


def decode_batch(sequences: ArrayLike, *, n: int | None = None) -> Longs:
    """Give the ``(k, n-1, 2)`` edges of ``(k, n-2)`` codes: the inverse of `encode_batch`.

    ``n`` and the errors are as for `decode`.

    >>> decode_batch([[1], [2]]).tolist()
    [[[0, 1], [1, 2]], [[0, 2], [1, 2]]]
    """
    codes = faults.integers(sequences, "codes")
    if codes.ndim != 2:
        raise TreeError(f"a batch of codes must have the shape (k, n-2), not {codes.shape}")
    edges = np.empty((len(codes), _edge_count(codes.shape[1], n), 2), np.int64)
    if (bad := kernels.decode_batch(codes, edges)) >= 0:
        raise TreeError(f"code {bad}: {faults.out_of_range(codes[bad], codes.shape[1] + 2)}")
    return edges


def random_tree(n: int, *, seed: int | np.random.Generator | None = None) -> Longs:
    """Give the edges of a tree drawn uniformly from all labelled trees of ``n`` nodes.

    ``seed`` is a number or a NumPy generator. An ``n`` below 1 raises `OptionError`.

    >>> random_tree(5, seed=0).shape
    (4, 2)
    """
    edges: Longs = random_trees(1, n, seed=seed)[0]
    return edges


def random_trees(k: int, n: int, *, seed: int | np.random.Generator | None = None) -> Longs:
    """Give the ``(k, n-1, 2)`` edges of ``k`` independent draws of `random_tree`.

    >>> random_trees(3, 5, seed=0).shape
    (3, 4, 2)
    """
    if n < 1 or k < 0:
        raise OptionError(f"n must be at least 1 and k at least 0, not n={n} and k={k}")
    return decode_batch(np.random.default_rng(seed).integers(n, size=(k, max(n - 2, 0))), n=n)


def _edge_count(length: int, n: int | None) -> int:
    if n is None:
        return length + 1
    if n < 1 or max(n - 2, 0) != length:
        raise TreeError(f"a code of length {length} describes {length + 2} nodes, not {n}")
    return n - 1
