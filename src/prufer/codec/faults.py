"""Saying what is wrong with input. Kernels only notice a fault; finding it may be slow."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from prufer.errors import TreeError
from prufer.jit import Longs


def integers(values: Any, what: str) -> Longs:
    """Give ``values`` as a contiguous int64 array, refusing whatever is not an integer."""
    if type(values) is np.ndarray:
        array = values
    else:
        try:
            array = np.asarray(list(values) if isinstance(values, Iterator | Set) else values)
        except ValueError:
            raise TreeError(f"{what} must be a regular array; the rows differ in length") from None
    if array.size and array.dtype.char != "l":
        if array.dtype.kind not in "iu":
            for value in array.flat:
                if not isinstance(value, int | np.integer):
                    kind = type(value).__name__
                    raise TreeError(f"{what} must hold integers, not the {kind} {value}")
        if array.dtype.kind != "i" and max(int(array.max()), -int(array.min())) >= 2**63:
            raise TreeError(f"a label in {what} is out of range: it does not fit 64 bits")
    return np.asarray(array, np.int64, order="C")


def out_of_range(labels: Longs, n: int) -> str:
    """Name the first label outside 0..n-1."""
    place = np.argwhere((labels < 0) | (labels >= n))[0]
    where = f"in edge {place[0]}" if labels.ndim == 2 else f"at position {place[0]}"
    message = f"label {labels[tuple(place)]} {where} is out of range: {n} nodes take 0 to {n - 1}"
    if labels.min() >= 1 and labels.max() == n:
        message += " (labels count from 0; if yours are 1-based, subtract 1)"
    return message


def in_edges(edges: Longs) -> str:
    """Say why the edges are not a tree on 0..n-1."""
    leaders: dict[int, int] = {}

    def leader(node: int) -> int:
        while leaders.setdefault(node, node) != node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    seen = set()
    for i, (u, v) in enumerate(edges.tolist()):
        if u == v:
            return f"edge {i}, ({u}, {v}), is a self-loop, the shortest cycle"
        if (u, v) in seen or (v, u) in seen:
            return f"edge {i}, ({u}, {v}), is repeated"
        if leader(u) == leader(v):
            return f"edge {i}, ({u}, {v}), closes a cycle"
        seen.add((u, v))
        leaders[leader(u)] = leader(v)
    if (parts := len(leaders) - len(edges)) > 1:
        return f"the edges are not connected: they make a forest of {parts} trees"
    return out_of_range(edges, len(edges) + 1)
