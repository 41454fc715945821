"""What a `Tree` and a `Forest` share."""

import copy
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any, Literal, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prufer.errors import OptionError
from prufer.jit import Ints, Longs
from prufer.trees import editing, structure
from prufer.trees.columns import Columns, origins_of
from prufer.trees.strings import looked_up

T = TypeVar("T")
Number = TypeVar("Number", np.int32, np.int64)
Chosen = ArrayLike | Iterable[int]
"""Node numbers, or a mask with an entry for each node."""

_EDGES = {
    "child": structure.child_edges,
    "sibling": structure.sibling_edges,
    "leaf": structure.leaf_edges,
}


class Nodes:
    """Read-only columns with a row for each node, in pre-order, and the operations on them.

    The methods of a forest take and give row numbers, which run through all its trees.
    """

    __slots__ = ("_columns", "_remembered")
    _columns: Columns
    _remembered: dict[Hashable, Any]

    @classmethod
    def of(cls, columns: Columns) -> Self:
        """Wrap columns that are known to be sound. This is for prufer's own packages."""
        self = cls.__new__(cls)
        self._columns, self._remembered = columns, {}
        return self

    @property
    def columns(self) -> Columns:
        """The arrays themselves, which must not be changed. This is for prufer's own packages."""
        return self._columns

    def remember(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """Give ``work(columns, *arguments)``, computed once. This is for prufer's own packages."""
        if (key := (work, *arguments)) not in self._remembered:
            self._remembered[key] = work(self._columns, *arguments)
        result: T = self._remembered[key]
        return result

    def __getstate__(self) -> Any:
        attributes, slots = super().__getstate__()  # type: ignore[misc]
        return attributes, slots | {"_remembered": {}}  # type: ignore[has-type]

    @property
    def offsets(self) -> Longs:
        """Tree ``i`` has the rows ``offsets[i]:offsets[i + 1]``."""
        return _read_only(self._columns.offsets)

    @property
    def parents(self) -> Ints:
        """Each node's parent, counted within its tree; -1 for a root."""
        return _read_only(self._columns.parents)

    @property
    def kind_ids(self) -> Ints:
        """Each node's kind, as an index into `strings`."""
        return _read_only(self._columns.kind_ids)

    @property
    def text_ids(self) -> Ints:
        """Each node's text, as an index into `strings`; -1 for none."""
        return _read_only(self._columns.text_ids)

    @property
    def strings(self) -> tuple[str, ...]:
        """The distinct kinds and texts, in the order in which they first appear."""
        return self._columns.strings

    @property
    def spans(self) -> Ints | None:
        """Each node's ``(start, end)`` in its source, in characters; None unless ``spans=True``."""
        spans = self._columns.spans
        return None if spans is None else _read_only(spans)

    @property
    def kinds(self) -> list[str]:
        """Each node's kind, in a new list."""
        return _spelled(self._columns.kind_ids, self.strings)

    @property
    def texts(self) -> list[str | None]:
        """Each node's text or None, in a new list."""
        return _spelled(self._columns.text_ids, self.strings)

    @property
    def fields(self) -> list[str | None] | None:
        """Each node's role in its parent, such as ``"name"``, or None, in a new list.

        The whole list is None unless the source was parsed with ``fields=True``.
        """
        ids = self._columns.field_ids
        return None if ids is None else _spelled(ids, self._columns.field_names)

    @property
    def original_index(self) -> Ints:
        """Each node's number in the tree that it came from, or as it was given."""
        return origins_of(self._columns).copy()

    @property
    def depths(self) -> Ints:
        """The number of edges between each node and its root, whose depth is 0."""
        return _read_only(self.remember(structure.node_column, structure.depths))

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each node's subtree. A leaf has size 1."""
        return _read_only(self._sizes)

    @property
    def _sizes(self) -> Ints:
        return self.remember(structure.node_column, structure.sizes)

    @property
    def ranks(self) -> Ints:
        """The number of siblings before each node. A first child and a root have rank 0."""
        return _read_only(self.remember(structure.node_column, structure.ranks))

    def children(self, node: int) -> Longs:
        """Give the children of ``node`` in order, or `OptionError` if it is out of range.

        >>> from prufer import Tree
        >>> Tree.from_nested(("a", ("b", "c"), "d")).children(0).tolist()
        [1, 3]
        """
        return structure.children(self._sizes, editing.checked_row(self._columns, node))

    def find(self, *kinds: str) -> Longs:
        """Give the nodes that have one of the ``kinds``, in pre-order. There may be none.

        An argument that is not a string raises `OptionError`.

        >>> from prufer import parse
        >>> parse("f(x)", "python").find("call", "identifier").tolist()
        [2, 3, 5]
        """
        wanted = np.zeros(len(self.strings), bool)
        for kind in kinds:
            if not isinstance(kind, str):
                raise OptionError(f"find takes each kind as an argument, not {kind!r:.40}")
            with suppress(ValueError):
                wanted[self.strings.index(kind)] = True
        rows = np.empty(len(self._columns.parents), np.int64)
        return rows[: structure.rows_of_kinds(self._columns.kind_ids, wanted, rows)].copy()

    def edges(self, to: Literal["child", "sibling", "leaf"] = "child") -> Longs:
        """Give edges as graph libraries take them: sources in row 0 and targets in row 1.

        ``"child"`` leads from each node to each of its children, ``"sibling"`` to its next
        sibling, and ``"leaf"`` from each leaf to the next leaf of its tree. Any other word raises
        `OptionError`. The edges are in the order of their targets.

        >>> from prufer import Tree
        >>> tree = Tree.from_nested(("a", ("b", "c"), "d"))
        >>> tree.edges().tolist(), tree.edges("sibling").tolist(), tree.edges("leaf").tolist()
        ([[0, 1, 0], [1, 2, 3]], [[1], [3]], [[2], [3]])
        """
        if not isinstance(to, str) or to not in _EDGES:
            raise OptionError(f"edges lead to a 'child', 'sibling' or 'leaf', not {to!r:.40}")
        return structure.edges(self._columns, _EDGES[to])

    def _subtrees(self, nodes: Chosen) -> Columns:
        return editing.subtrees(
            self._columns, self._sizes, editing.checked_rows(self._columns, nodes)
        )

    def prune(self, nodes: Chosen) -> Self:
        """Give a copy without ``nodes`` and all that lies below them.

        ``nodes`` are numbers, or a mask with an entry for each node. Spans and fields stay with
        their nodes, and `original_index` gives each node's old number. A number out of range or a
        mask of the wrong length raises `OptionError`, and a root raises `TreeError`.

        >>> from prufer import Tree
        >>> Tree.from_nested(("a", ("b", "c"), "d")).prune([1])
        <Tree of 2 nodes: a(d)>
        """
        rows = editing.checked_rows(self._columns, nodes)
        return self._edited(editing.pruned(self._columns, self._sizes, rows))

    def replace(
        self, kinds: editing.Labels | None = None, texts: editing.Labels | None = None
    ) -> Self:
        """Give a copy with other ``kinds`` or ``texts``, and the same shape, spans and fields.

        Each is a mapping from nodes to their new strings, or a list with an entry for every node.
        A text may be None. A node out of range or a list of the wrong length raises
        `OptionError`, and a value that is not a string raises `TreeError`.

        >>> from prufer import Tree
        >>> Tree.from_nested(("return", (("name", "x"),))).replace(texts={1: "y"})
        <Tree of 2 nodes: return(name='y')>
        """
        return self._edited(editing.relabelled(self._columns, kinds, texts))

    def _edited(self, columns: Columns) -> Self:
        """Give a copy with other columns for the same trees. A subclass's own data comes along."""
        edited = copy.copy(self)
        edited._columns = columns
        return edited

    def __eq__(self, other: object) -> bool:
        # The trees fix the order of `strings`, so equal trees have equal columns.
        if not isinstance(other, Nodes):
            return NotImplemented
        arrays: Any = zip(self._columns[:4], other._columns[:4], strict=True)
        return self.strings == other.strings and all(np.array_equal(*pair) for pair in arrays)

    def __hash__(self) -> int:
        return hash((self.parents.tobytes(), self.kind_ids.tobytes(), self.strings))


def _spelled(ids: Ints, strings: tuple[str, ...]) -> list[Any]:
    """Give the string of each id, and None for -1."""
    return looked_up((*strings, None), ids)


def _read_only(column: NDArray[Number]) -> NDArray[Number]:
    # The columns themselves stay writable, because numba compiles anew for read-only arrays.
    view = column.view()
    view.flags.writeable = False
    return view
