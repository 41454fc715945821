"""`Tree` and `Forest`. Each gives out the other, so they stand in one module."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from prufer.errors import TreeError, counted
from prufer.files import printable
from prufer.jit import Longs
from prufer.trees.columns import joined, label_columns, with_trees
from prufer.trees.conversions import Conversions
from prufer.trees.nodes import Nodes

__all__ = ["Forest", "Nodes", "Tree", "label_columns"]

_NODES_IN_REPR = 12


class Tree(Conversions):
    """A rooted, ordered tree whose nodes each have a kind and perhaps a text.

    It has the columns of a forest of one. Nodes are numbered in pre-order, and ``len`` counts
    them. Trees cannot be changed; ``==`` compares shape, kinds and texts.

    >>> tree = Tree.from_parents([2, 2, -1], ["name", "number", "sum"], ["x", "1", None])
    >>> tree
    <Tree of 3 nodes: sum(name='x', number='1')>
    >>> tree.parents.tolist(), tree.original_index.tolist()
    ([-1, 0, 0], [2, 0, 1])
    """

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("make a Tree with prufer.parse or one of the Tree.from_... methods")

    def __len__(self) -> int:
        return len(self._columns.parents)

    def __repr__(self) -> str:
        shown, path = "", [-1]
        for node, parent in enumerate(self.parents[:_NODES_IN_REPR].tolist()):
            closed = len(path) - 1 - path.index(parent)
            path[len(path) - closed :] = [node]
            shown += ")" * (closed - 1) + ", " if closed else "(" * (node > 0)
            shown += printable(self.strings[self.kind_ids[node]][:40])
            if self.text_ids[node] >= 0:
                shown += f"={self.strings[self.text_ids[node]][:40]!r}"
        shown += " …" if len(self) > _NODES_IN_REPR else ")" * (len(path) - 2)
        return f"<Tree of {counted(len(self), 'node')}: {shown}>"


class Forest(Nodes):
    """A sequence of trees, held in the same columns as one tree.

    ``Forest(trees)`` joins trees, or whole forests, in order. Spans, fields, names and lines are
    kept if every tree has them. An item of another type raises `TreeError`.

    ``forest[i]`` is a `Tree`. A slice, a list of indices or a mask gives a forest.

    >>> forest = Forest([Tree.from_nested(("call", "f")), Tree.from_nested("x")])
    >>> forest, forest[1]
    (<Forest of 2 trees, 3 nodes>, <Tree of 1 node: x>)
    """

    __slots__ = ()

    def __init__(self, trees: Iterable[Nodes] = ()) -> None:
        parts = list(trees)
        for i, part in enumerate(parts):
            if not isinstance(part, Nodes):
                raise TreeError(f"item {i} is a {type(part).__name__}, not a Tree or a Forest")
        self._columns, self._remembered = joined([part.columns for part in parts]), {}

    @property
    def names(self) -> list[str] | None:
        """Each function's name, if the trees come from `parse_functions`; else None."""
        return self._columns.names

    @property
    def lines(self) -> list[tuple[int, int]] | None:
        """Each function's first and last line in its file, from 1; None where `names` is."""
        return self._columns.lines

    def __len__(self) -> int:
        return len(self._columns.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int]) -> "Forest": ...
    def __getitem__(self, index: Any) -> "Tree | Forest":
        if isinstance(index, slice):
            return self._select(np.arange(*index.indices(len(self))))
        if not isinstance(index, int) and np.ndim(index):
            return self._select(np.arange(len(self))[index])
        if not -len(self) <= (index := operator.index(index)) < len(self):
            raise IndexError(f"tree {index} is out of range for a forest of {len(self)}")
        return Tree.of(with_trees(self._columns, [index % len(self)]))

    def _select(self, indices: Longs) -> "Forest":
        """Give the trees with these indices. A subclass adds its own data to the result."""
        return Forest.of(with_trees(self._columns, indices))

    def __iter__(self) -> Iterator[Tree]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Forest of {counted(len(self), 'tree')}, {counted(len(self.parents), 'node')}>"
