"""Many trees in flat columns."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from prufer.errors import TreeError, counted
from prufer.jit import Ints, Longs
from prufer.trees import kernels
from prufer.trees.columns import Columns

if TYPE_CHECKING:
    from prufer.trees.tree import Tree

Number = TypeVar("Number", np.int32, np.int64)
Fields = tuple[Longs, Ints, Ints, Ints, tuple[str, ...], Ints | None]
"""Offsets, parents, kind ids, text ids, strings and spans."""


class Nodes:
    """What a `Forest` and a `Tree` share: read-only columns with a row a node, in pre-order.

    Kernels trust the columns, so only checked conversions and the adapters fill them.
    """

    __slots__ = ("_derived", "_kind_ids", "_offsets", "_parents", "_spans", "_strings", "_text_ids")
    _offsets: Longs
    _parents: Ints
    _kind_ids: Ints
    _text_ids: Ints
    _strings: tuple[str, ...]
    _spans: Ints | None
    _derived: dict[Any, Any]  # what schemes work out from `_strings`, kept for their next call

    @classmethod
    def _of(
        cls,
        offsets: Longs,
        parents: Ints,
        kind_ids: Ints,
        text_ids: Ints,
        strings: tuple[str, ...],
        spans: Ints | None = None,
    ) -> Self:
        self = cls.__new__(cls)
        self._fill(offsets, parents, kind_ids, text_ids, strings, spans)
        return self

    @classmethod
    def of(cls, columns: Columns) -> Self:
        """Wrap columns that are known to be sound. This is for prufer's own packages."""
        return cls._of(*columns[:6])

    @property
    def columns(self) -> Columns:
        """The arrays themselves. This is for prufer's own packages."""
        return Columns(*self._columns())

    def _fill(self, *columns: Any) -> None:
        self._offsets, self._parents, self._kind_ids, self._text_ids = columns[:4]
        self._strings, self._spans = columns[4:]
        self._derived = {}

    def _columns(self) -> Fields:
        return (
            self._offsets,
            self._parents,
            self._kind_ids,
            self._text_ids,
            self._strings,
            self._spans,
        )

    @property
    def offsets(self) -> Longs:
        """Tree ``i`` has the rows ``offsets[i]:offsets[i + 1]``."""
        return _read_only(self._offsets)

    @property
    def parents(self) -> Ints:
        """Each node's parent, counted within its tree; -1 for a root."""
        return _read_only(self._parents)

    @property
    def kind_ids(self) -> Ints:
        """Each node's kind, as an index into `strings`."""
        return _read_only(self._kind_ids)

    @property
    def text_ids(self) -> Ints:
        """Each node's text, as an index into `strings`; -1 for none."""
        return _read_only(self._text_ids)

    @property
    def strings(self) -> tuple[str, ...]:
        """The distinct kinds and texts, in the order in which they first appear."""
        return self._strings

    @property
    def spans(self) -> Ints | None:
        """Each node's ``(start, end)`` in its source, in characters, if they were asked for."""
        return None if self._spans is None else _read_only(self._spans)

    @property
    def kinds(self) -> list[str]:
        """Each node's kind, in a new list."""
        strings = self._strings
        return [strings[i] for i in self._kind_ids.tolist()]

    @property
    def texts(self) -> list[str | None]:
        """Each node's text or None, in a new list."""
        strings = (*self._strings, None)
        return [strings[i] for i in self._text_ids.tolist()]

    def __eq__(self, other: object) -> bool:
        # The order of `strings` is fixed by the trees, so equal trees have equal columns.
        if not isinstance(other, Nodes):
            return NotImplemented
        pairs: Any = zip(self._columns()[:4], other._columns()[:4], strict=True)
        return self._strings == other._strings and all(np.array_equal(*pair) for pair in pairs)

    def __hash__(self) -> int:
        return hash((self._parents.tobytes(), self._kind_ids.tobytes(), self._strings))


class Forest(Nodes):
    """A sequence of trees.

    >>> from prufer import Tree
    >>> forest = Forest([Tree.from_nested(("call", "f")), Tree.from_nested("x")])
    >>> forest, forest[1]
    (<Forest of 2 trees, 3 nodes>, <Tree of 1 node: x>)
    """

    __slots__ = ()

    def __init__(self, trees: Iterable[Nodes] = ()) -> None:
        """Join trees, or whole forests, in order. Spans are kept if all have them."""
        parts = list(trees)
        for i, part in enumerate(parts):
            if not isinstance(part, Nodes):
                raise TreeError(f"item {i} is a {type(part).__name__}, not a Tree or a Forest")
        if len(parts) == 1:
            self._fill(*parts[0]._columns())
            return
        table, ids = intern(list(chain.from_iterable(part._strings for part in parts)))
        ids = np.append(ids, np.int32(-1))
        bases = np.cumsum([0] + [len(part._strings) for part in parts])[:-1]
        base = np.repeat(bases.astype(np.int32), [len(part._parents) for part in parts])
        parents = _joined([part._parents for part in parts])
        text_ids = _joined([part._text_ids for part in parts])
        spans = [part._spans for part in parts if part._spans is not None]
        self._fill(
            np.append(np.flatnonzero(parents < 0), len(parents)),
            parents,
            ids[_joined([part._kind_ids for part in parts]) + base],
            ids[np.where(text_ids < 0, -1, text_ids + base)],
            table,
            np.concatenate(spans) if parts and len(spans) == len(parts) else None,
        )

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> "Tree": ...
    @overload
    def __getitem__(self, index: slice | Sequence[int]) -> "Forest": ...
    def __getitem__(self, index: Any) -> "Tree | Forest":
        """Give one tree, or for a slice or a list of indices a forest."""
        if isinstance(index, slice) or np.ndim(index):
            chosen = np.arange(len(self))[index]
            starts = self._offsets[chosen]
            sizes = self._offsets[chosen + 1] - starts
            offsets = np.append(0, np.cumsum(sizes))
            rows = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
            return Forest._of(offsets, *self._rows(rows))
        from prufer.trees.tree import Tree

        if not -len(self) <= (index := operator.index(index)) < len(self):
            raise IndexError(f"tree {index} is out of range for a forest of {len(self)}")
        start, end = self._offsets[index % len(self) :][:2].tolist()
        return Tree._of(np.array([0, end - start]), *self._rows(slice(start, end)))

    def _rows(self, rows: slice | Longs) -> tuple[Ints, Ints, Ints, tuple[str, ...], Ints | None]:
        kind_ids, text_ids, old = kernels.renumber_strings(
            self._kind_ids[rows], self._text_ids[rows]
        )
        strings = tuple([self._strings[i] for i in old.tolist()])
        spans = None if self._spans is None else self._spans[rows]
        return self._parents[rows], kind_ids, text_ids, strings, spans

    def __iter__(self) -> Iterator["Tree"]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Forest of {counted(len(self), 'tree')}, {counted(len(self._parents), 'node')}>"


def intern(strings: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """Give the distinct strings by first appearance, and each string's index among them."""
    index: dict[str, int] = {}
    ids = [index.setdefault(string, len(index)) for string in strings]
    return tuple(index), np.array(ids, np.int32)


def label_columns(
    kinds: Sequence[str], texts: Sequence[str | None]
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """Turn kinds and texts in pre-order into ``kind_ids``, ``text_ids`` and ``strings``."""
    labels: list[Any] = [None] * (2 * len(kinds) + 1)  # None comes first, to be numbered -1
    labels[1::2], labels[2::2] = kinds, texts
    try:
        table, ids = intern(labels)
        sound = all(isinstance(string, str) for string in table[1:]) and ids[1::2].all()
    except TypeError:
        sound = False
    if not sound:
        for i, label in enumerate(labels[1:]):
            if not isinstance(label, str) and (label is not None or i % 2 == 0):
                what = "text" if i % 2 else "kind"
                raise TreeError(
                    f"the {what} of node {i // 2} in pre-order is {label!r:.40}, not a string"
                )
    return ids[1::2] - 1, ids[2::2] - 1, tuple(map(str.__str__, table[1:]))


def _joined(columns: list[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int32), *columns])


def _read_only(column: NDArray[Number]) -> NDArray[Number]:
    # The columns themselves stay writable, because numba compiles anew for read-only arrays.
    view = column.view()
    view.flags.writeable = False
    return view
