"""What a `Tree` and a `Forest` share."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Ints, Longs
from prufer.trees.columns import Columns, origins_of

T = TypeVar("T")
Number = TypeVar("Number", np.int32, np.int64)


class Nodes:
    """Read-only columns with a row for each node, in pre-order, and the operations on them."""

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
    spelled: list[Any] = np.array([*strings, None], object).take(ids).tolist()
    return spelled


def _read_only(column: NDArray[Number]) -> NDArray[Number]:
    # The columns themselves stay writable, because numba compiles anew for read-only arrays.
    view = column.view()
    view.flags.writeable = False
    return view
