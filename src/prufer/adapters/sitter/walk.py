"""The walk over tree-sitter's nodes. It is the hot spot, so it does as little as it can."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from tree_sitter import Node

from prufer.adapters.sitter import binding
from prufer.adapters.sitter.binding import API, append, moves, number, release, take
from prufer.jit import Bytes, Ints, Longs, kernel_with_gil

# The columns of a visit. A node is a leaf unless the next visit lies deeper.
KIND, DEPTH, START, END, FIELD = range(5)

# What the walk does at a node of some kind, as bits.
ENTER, READ_SPAN, READ_FIELD = 1, 2, 4

_NO_VISITS = np.empty((0, 5), np.int32)
_EVERYWHERE = np.empty(0, np.int64)


@kernel_with_gil
def _move_on(api: Longs, cursor: int) -> int:
    """Move to the node after this subtree. Give the number of steps up, or -1 if there is none."""
    steps = 0
    while not moves(api[binding.NEXT_SIBLING], cursor, 0):
        if not moves(api[binding.PARENT], cursor, 0):
            return -1
        steps += 1
    return steps


@kernel_with_gil
def _walk(
    api: Longs,
    cursor: int,
    actions: Bytes,
    visits: Ints,
    count: int,
    depth: int,
    shift: int,
    low: int,
    high: int,
) -> int:
    """Add a subtree's visits after the first `count`. Give the new count, or -1 if they do not fit.

    Reading a span costs as much as a visit, so an inner node gets one only if its action asks.
    """
    while count < len(visits):
        node = take(api[binding.NODE], cursor)
        kind = min(number(api[binding.KIND_ID], node, node), len(actions) - 1)
        action, start, end, field = actions[np.uint64(kind)], low, low, 0
        if action & READ_FIELD:
            field = number(api[binding.FIELD_ID], cursor, node)
        entered = action & ENTER and moves(api[binding.FIRST_CHILD], cursor, node)
        if action & READ_SPAN or (action & ENTER and not entered):
            start = min(max(number(api[binding.START], node, node) + shift, low), high)
            end = min(max(number(api[binding.END], node, node) + shift, low), high)
        release(node)
        row = np.uint64(count)
        visits[row, KIND], visits[row, DEPTH], visits[row, FIELD] = kind, depth, field
        visits[row, START], visits[row, END] = start, end
        count += 1
        steps = -1 if entered else _move_on(api, cursor)
        if steps < 0 and not entered:
            return count
        depth -= steps
    return -1


@kernel_with_gil
def _find(api: Longs, cursor: int, wanted: Bytes, smallest: int, marks: Longs, found: int) -> None:
    """Append the nodes of the wanted kinds to the list `found`."""
    passed = 0
    while True:
        node = take(api[binding.NODE], cursor)
        if wanted[min(number(api[binding.KIND_ID], node, node), len(wanted) - 1)]:
            append(found, node)
        enter = number(api[binding.SIZE], node, node) > smallest
        if enter and len(marks):
            start = number(api[binding.START], node, node)
            while marks[passed] < start:
                passed += 1
            enter = marks[passed] < number(api[binding.END], node, node)
        release(node)
        if enter and moves(api[binding.FIRST_CHILD], cursor, 0):
            continue
        if _move_on(api, cursor) < 0:
            return


class Visits:
    """A growing array of the nodes that walks have visited, in pre-order."""

    __slots__ = ("_array", "count", "place")

    def __init__(self) -> None:
        self._array, self.count = _NO_VISITS, 0
        self.place = 0, 0, 0
        """What is added to a node's offsets, and the lowest and highest that they may then be."""

    @property
    def array(self) -> Ints:
        """The visits so far."""
        return self._array[: self.count]

    def walk(self, root: Node, actions: Bytes, depth: int = 0) -> None:
        """Add a subtree. `actions` are by kind, and the last is that of ERROR."""
        room = root.descendant_count
        while True:
            self._make_room(room)
            cursor = Node.walk(root)
            count = _walk(API, id(cursor), actions, self._array, self.count, depth, *self.place)
            if count >= 0:
                self.count = count
                return
            room *= 2

    def extend(self, visits: Ints | list[tuple[int, int, int, int, int]]) -> None:
        """Add visits that were made up or changed."""
        self._make_room(len(visits))
        self._array[self.count : self.count + len(visits)] = visits
        self.count += len(visits)

    def _make_room(self, more: int) -> None:
        if self.count + more > len(self._array):
            # Memory that is never written costs nothing, while each copy touches new pages.
            larger = np.empty((8 * self.count + more, 5), np.int32)
            if self.count:
                larger[: self.count] = self.array
            self._array = larger


def find(
    root: Node,
    kinds: Iterable[int],
    *,
    smallest: int,
    data: bytes = b"",
    mark: re.Pattern[bytes] | None = None,
) -> list[Node]:
    """Give the nodes of these kinds in pre-order.

    Subtrees of `smallest` nodes or fewer are not entered, nor those whose `data` lacks the `mark`.
    A query would be slower, takes long to compile, and misses what lies deeper than 65,535.
    """
    marks = _EVERYWHERE
    if mark:
        places = [match.start() for match in mark.finditer(data, root.start_byte, root.end_byte)]
        marks = np.array([*places, 2**62], np.int64)
    cursor = Node.walk(root)
    found: list[Node] = []
    _find(API, id(cursor), _flags(frozenset(kinds)), smallest, marks, id(found))
    return found


@lru_cache(256)
def _flags(kinds: frozenset[int]) -> Bytes:
    """Mark these kinds. The last flag, which is off, is that of all later kinds."""
    flags = np.zeros(max(kinds, default=0) + 2, np.uint8)
    flags[list(kinds)] = 1
    return flags
