"""Tables of distinct strings, and the ids that point into them."""

from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from prufer.errors import TreeError
from prufer.jit import Bytes, Ints, Longs, lean_kernel

T = TypeVar("T")
_AT_ONCE = 24  # bytes; few tokens are longer, so a copy of this many seldom needs a loop


def pick(items: Sequence[T], indices: list[int]) -> tuple[T, ...]:
    """Give the items at these indices."""
    # One call of itemgetter is quicker than a loop, but it gives no tuple for a single index.
    if len(indices) > 1:
        picked: tuple[T, ...] = itemgetter(*indices)(items)
        return picked
    return tuple([items[i] for i in indices])


def looked_up(strings: Sequence[str | None], ids: Ints) -> list[Any]:
    """Give the string of each id. With more ids than strings, this is faster than `pick`."""
    found: list[Any] = np.fromiter(strings, object, len(strings)).take(ids).tolist()
    return found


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


def in_first_order(
    kind_ids: Ints, text_ids: Ints, strings: Sequence[str]
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """Drop the strings that are not in use, and put the others in order of first appearance.

    The two columns are renumbered in place.
    """
    # For a few nodes of a large forest, a hash table keeps the cost apart from the forest's size.
    hashed = 8 * len(kind_ids) < len(strings)
    slots = 1 << (4 * len(kind_ids)).bit_length() if hashed else len(strings)
    table, old = np.zeros(slots + 1, np.int32), np.empty(slots + 2, np.int32)
    count = _renumber(kind_ids, text_ids, table, old, slots - 1 if hashed else -1)
    return kind_ids, text_ids, pick(strings, old[2:count].tolist())


@lean_kernel
def _renumber(kind_ids: Ints, text_ids: Ints, table: Ints, old: Ints, mask: int) -> int:
    """Fill `table` with each old id's place in `old`, which is its new id plus 2.

    Place 0 marks a free slot, and place 1 is that of the id -1, so that it needs no branch.
    """
    table[0], old[1], count = 1, -1, 2
    for row in range(len(kind_ids)):
        for is_text in range(2):
            string = text_ids[row] if is_text else kind_ids[row]
            slot = np.uint64(string + 1)
            if mask >= 0:
                slot = np.uint64((string + 1) * 0x9E3779B1 >> 8 & mask)
                while table[slot] and old[table[slot]] != string:
                    slot = np.uint64(np.int64(slot) + 1 & mask)
            if not table[slot]:
                table[slot], old[count] = count, string
                count += 1
            if is_text:
                text_ids[row] = table[slot] - 2
            else:
                kind_ids[row] = table[slot] - 2
    return count


def to_utf8(strings: Sequence[str]) -> tuple[Bytes, Longs]:
    """Give the strings end to end in UTF-8, and their offsets. A lone surrogate takes 3 bytes."""
    data = np.frombuffer(bytearray("".join(strings), "utf-8", "surrogatepass"), np.uint8)
    offsets = np.zeros(len(strings) + 1, np.int64)
    np.fromiter(map(len, strings), np.int64, len(strings)).cumsum(out=offsets[1:])
    if offsets[-1] < len(data):
        offsets = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))[offsets]
    return data, offsets


def intern_utf8(data: Bytes, starts: Longs, ends: Longs) -> tuple[tuple[str, ...], Ints]:
    """Do what `intern` does for the strings ``data[start:end]``, and decode each only once."""
    ids, firsts = np.empty((2, len(starts)), np.int32)
    table = np.zeros(1 << (2 * len(starts)).bit_length(), np.int32)
    firsts = firsts[: _intern_slices(data, starts, ends, table, ids, firsts)]
    whole, bounds = data.tobytes(), zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    return tuple([whole[a:b].decode("utf-8", "surrogatepass") for a, b in bounds]), ids


@lean_kernel
def _intern_slices(
    data: Bytes, starts: Longs, ends: Longs, table: Ints, ids: Ints, firsts: Ints
) -> int:
    """Fill `ids`, and `firsts` with the first slice that has each id. `table` holds ids plus 1."""
    count = 0
    for i in range(len(starts)):
        start, length = starts[i], ends[i] - starts[i]
        mixed = length
        for at in range(start, start + length):
            mixed = (mixed ^ data[np.uint64(at)]) * 0x2545F4914F6CDD1D
        slot = mixed >> 32 & len(table) - 1
        while table[slot]:
            other, same = firsts[table[slot] - 1], 0
            if ends[other] - starts[other] == length:
                while same < length and data[start + same] == data[starts[other] + same]:
                    same += 1
                if same == length:
                    break
            slot = slot + 1 & len(table) - 1
        else:
            firsts[count] = i
            table[slot] = count = count + 1
        ids[i] = table[slot] - 1
    return count


def concatenated(strings: Sequence[str], ids: Ints, ends: Longs) -> list[str]:
    """Join the strings of each run ``ids[ends[i]:ends[i + 1]]``."""
    data, offsets = to_utf8([*strings, " " * _AT_ONCE])
    out = np.empty(np.diff(offsets).take(ids).sum() + _AT_ONCE, np.uint8)
    byte_ends = np.zeros_like(ends)
    _concatenate(_by_eights(data), offsets, ids, ends, _by_eights(out), byte_ends)
    whole = out.tobytes()
    return [whole[a:b].decode("utf-8", "surrogatepass") for a, b in pairwise(byte_ends.tolist())]


def _by_eights(data: Bytes) -> Longs:
    """View bytes so that entry i is the 8 bytes from i on."""
    return np.ndarray(len(data) - 7, np.int64, data, strides=(1,))


@lean_kernel
def _concatenate(
    data: Longs, offsets: Longs, ids: Ints, ends: Longs, out: Longs, byte_ends: Longs
) -> None:
    at = 0
    for run in range(len(ends) - 1):
        for i in range(np.uint64(ends[run]), np.uint64(ends[run + 1])):
            start = offsets[np.uint32(ids[i])]
            length = offsets[np.uint32(ids[i] + 1)] - start
            for done in range(0, _AT_ONCE, 8):
                out[np.uint64(at + done)] = data[np.uint64(start + done)]
            for done in range(_AT_ONCE, length, 8):
                out[np.uint64(at + done)] = data[np.uint64(start + done)]
            at += length
        byte_ends[run + 1] = at
