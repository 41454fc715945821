"""`Tree` and `Forest`. Each gives out the other, so they stand in one module."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from prufer.codec.faults import integers
from prufer.errors import FormatError, LimitError, OptionError, TreeError, counted
from prufer.files import PathLike, printable
from prufer.jit import Ints, Longs
from prufer.trees import editing, structure
from prufer.trees.columns import joined, with_trees
from prufer.trees.conversions import Conversions
from prufer.trees.nodes import Chosen, Nodes

MOST_COMPARED = 10_000
"""The most nodes that `Tree.steps_up` takes. Their matrix has 400 MB."""
_NODES_IN_REPR = 12
_STAMP = "the file that a forest is mapped from"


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

    def subtree(self, node: int) -> "Tree":
        """Give the tree whose root is ``node``, or `OptionError` if that is out of range.

        Spans and fields stay with their nodes, and `original_index` gives their old numbers.

        >>> Tree.from_nested(("a", ("b", "c"), "d")).subtree(1)
        <Tree of 2 nodes: b(c)>
        """
        return Tree.of(self._subtrees(editing.checked_row(self._columns, node)))

    def subtrees(self, nodes: Chosen) -> "Forest":
        """Give a forest with the `subtree` of each of ``nodes``, which are numbers or a mask.

        >>> list(Tree.from_nested(("a", ("b", "c"), "d")).subtrees([3, 1]))
        [<Tree of 1 node: d>, <Tree of 2 nodes: b(c)>]
        """
        return Forest.of(self._subtrees(nodes))

    def to_text(self) -> str:
        """Join the texts of the leaves. After parsing with ``concrete=True``, that is the source.

        >>> Tree.from_nested(("call", (("name", "f"),), "bare", (("arguments", "()"),))).to_text()
        'f()'
        """
        return editing.leaf_texts(self._columns)[0]

    def steps_up(self, nodes: Chosen | None = None) -> Ints:
        """Give the matrix of steps from node i up to the lowest common ancestor of i and j.

        The matrix plus its transpose is the length of the path between two nodes, and i is j or
        an ancestor of j where it is 0. Its rows and columns stand for ``nodes``, which are numbers
        in any order, with repeats, or a mask; by default they are all nodes. More than 10,000
        raise `LimitError`, and a number out of range raises `OptionError`.

        >>> Tree.from_nested(("a", ("b", "c"), "d")).steps_up([2, 3, 0]).tolist()
        [[0, 2, 2], [1, 0, 1], [0, 0, 0]]
        """
        rows = np.arange(len(self)) if nodes is None else editing.checked_rows(self._columns, nodes)
        if len(rows) > MOST_COMPARED:
            raise LimitError(
                f"steps_up compares at most {MOST_COMPARED:,} nodes, not {len(rows):,}; "
                "pass nodes=, the ones that you need"
            )
        steps = np.zeros((len(rows), len(rows)), np.int32)
        depths = self.remember(structure.node_column, structure.depths)
        structure.steps_up(depths, rows, rows.argsort(), steps)
        return steps

    def nodes_at(self, spans: ArrayLike) -> Longs:
        """Give the deepest node that covers each ``(start, end)`` in characters, or -1 for none.

        Of equally deep nodes, as at an empty span between two, the first is given. A tree that
        was parsed without ``spans=True``, or a span that ends before its start, raises
        `OptionError`.

        >>> from prufer import parse
        >>> tree = parse("f(x)", "python", spans=True)
        >>> tree.nodes_at([(2, 3), (0, 2), (4, 9)]).tolist()
        [5, 2, -1]
        """
        if self._columns.spans is None:
            raise OptionError("nodes_at needs the tree's spans; parse with spans=True")
        wanted = integers(spans, "spans")
        if wanted.shape != (0,) and wanted.shape[1:] != (2,):
            raise OptionError(f"spans must be a list of (start, end), not of shape {wanted.shape}")
        wanted = wanted.reshape(-1, 2)
        if len(backwards := wanted[wanted[:, 0] > wanted[:, 1]]):
            raise OptionError(f"the span {tuple(backwards[0].tolist())} ends before it starts")
        return structure.deepest_covering(self._columns.spans, self.depths, wanted)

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

    def subtrees(self, rows: Chosen) -> "Forest":
        """Give a forest with the subtree below each of ``rows``, which are numbers or a mask.

        Spans and fields stay with their nodes, and `original_index` gives each node's number in
        its old tree. A row out of range or a mask of the wrong length raises `OptionError`.

        >>> forest = Forest([Tree.from_nested(("a", ("b", "c"))), Tree.from_nested(("d", "b"))])
        >>> list(forest.subtrees(forest.find("b")))
        [<Tree of 2 nodes: b(c)>, <Tree of 1 node: b>]
        """
        return Forest.of(self._subtrees(rows))

    def to_text(self) -> list[str]:
        """Give `Tree.to_text` of each tree.

        >>> Forest([Tree.from_nested((("name", "x"),)), Tree.from_nested("no text")]).to_text()
        ['x', '']
        """
        return editing.leaf_texts(self._columns)

    def save(self, path: PathLike) -> None:
        """Write the forest, with its spans, fields, names and lines, to one Arrow file at ``path``.

        The file appears whole or not at all. `load` has an example.
        """
        from prufer.trees import storage  # here, since importing pyarrow takes long

        storage.save(self._columns, path)

    @staticmethod
    def load(path: PathLike) -> "Forest":
        """Read the forest that `save` wrote to ``path``.

        The file is mapped into memory, so the workers of a DataLoader share it. All of it is
        checked, and a file that is damaged, or holds no forest, raises `FormatError`.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        ...     Forest([Tree.from_nested(("f", "x"))]).save(f"{folder}/forest.arrow")
        ...     Forest.load(f"{folder}/forest.arrow")
        <Forest of 1 tree, 2 nodes>
        """
        from multiprocessing.reduction import ForkingPickler

        from prufer.trees import storage

        columns, stamp = storage.load(path)
        forest = Forest.of(columns)
        forest._remembered[_STAMP] = stamp
        ForkingPickler.register(Forest, _for_another_process)
        return forest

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
        return Tree.of(with_trees(self._columns, np.array([index % len(self)])))

    def _select(self, indices: Longs) -> "Forest":
        """Give the trees with these indices. A subclass adds its own data to the result."""
        return Forest.of(with_trees(self._columns, indices))

    def __iter__(self) -> Iterator[Tree]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Forest of {counted(len(self), 'tree')}, {counted(len(self.parents), 'node')}>"


def _for_another_process(forest: Forest) -> Any:
    """Let a process that `multiprocessing` starts map a loaded forest, and not get a copy.

    An ordinary pickle still holds the whole forest, since it may outlive the file.
    """
    stamp = forest._remembered.get(_STAMP)
    if stamp is not None and stamp.is_current():
        return _load_again, (stamp,)
    return Forest.of, (forest.columns,)


def _load_again(stamp: Any) -> Forest:
    forest = Forest.load(stamp.path)
    if forest._remembered[_STAMP] != stamp:
        raise FormatError(f"{stamp.path} was replaced while its forest went to another process")
    return forest
