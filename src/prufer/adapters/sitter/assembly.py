"""Turning the rows that stay into a forest's columns, with each distinct string stored once."""

import numpy as np

from prufer.adapters.sitter.shaping import INNER, NAME, NAME_AS_TEXT, SOURCE_TEXT, TEXT
from prufer.adapters.sitter.walk import DEPTH, END, START
from prufer.jit import Bytes, Ints, Longs, lean_kernel


def assembled(
    rows: Ints, trees: int, data: Bytes, spellings: Bytes
) -> tuple[Longs, Ints, Ints, Ints, tuple[str, ...]]:
    """Give offsets, parents, kind ids, text ids and strings. `spellings` are the names' own."""
    texts, size = _measure(rows, data)
    most = texts + min(len(spellings), len(rows))
    table, id_of_name = (
        np.zeros(2 << most.bit_length(), np.int32),
        np.zeros(len(spellings), np.int32),
    )
    pool, starts = np.empty(size + spellings.size, np.uint8), np.empty(most + 2, np.int64)
    offsets, ids = np.empty(trees + 1, np.int64), np.empty((3, len(rows)), np.int32)
    end = _assemble(rows, data, spellings, id_of_name, table, pool, starts, offsets, ids)
    strings = pool[: end - 1].tobytes().decode().split("\0") if end else ()
    return offsets, ids[0], ids[1], ids[2], tuple(strings)


def flattened(rows: Ints) -> Ints:
    """Keep only the roots, with their leaves as children."""
    rows = rows.compress((rows[:, TEXT] != INNER) | (rows[:, DEPTH] == 0), axis=0)
    np.minimum(rows[:, DEPTH], 1, out=rows[:, DEPTH])
    return rows


@lean_kernel
def _measure(rows: Ints, data: Bytes) -> tuple[int, int]:
    """Count the texts that come from the source, and their bytes with a NUL after each.

    A stand-in can make a token end inside a character, so such an offset is moved past it.
    """
    texts = size = 0
    for row in range(len(rows)):
        if rows[row, TEXT] == SOURCE_TEXT:
            for side in range(START, END + 1):
                while rows[row, side] < len(data) and data[np.uint32(rows[row, side])] >> 6 == 2:
                    rows[row, side] += 1
            texts += 1
            size += max(rows[row, END] - rows[row, START], 0) + 1
    return texts, size


@lean_kernel
def _intern(length: int, table: Ints, pool: Bytes, starts: Longs) -> int:
    """Give the number of the string that was just written after the last one in the pool.

    ``starts[0]`` counts the strings, and string i begins at ``starts[i + 1]`` and ends with a NUL.
    """
    free = starts[np.uint64(starts[0] + 1)]
    digest = 0
    for i in range(length):
        digest = (digest ^ pool[np.uint64(free + i)]) * 0x2545F4914F6CDD1D
    slot = digest >> 32 & len(table) - 1
    while table[np.uint64(slot)]:
        found = table[np.uint64(slot)]
        known, same = starts[np.uint32(found)], 0
        while same < length and pool[np.uint64(known + same)] == pool[np.uint64(free + same)]:
            same += 1
        if same == length and not pool[np.uint64(known + same)]:
            return int(found - 1)
        slot = slot + 1 & len(table) - 1
    starts[0] += 1
    table[slot], pool[free + length], starts[starts[0] + 1] = starts[0], 0, free + length + 1
    return int(starts[0] - 1)


@lean_kernel
def _assemble(
    rows: Ints,
    data: Bytes,
    spellings: Bytes,
    id_of_name: Ints,
    table: Ints,
    pool: Bytes,
    starts: Longs,
    offsets: Longs,
    ids: Ints,
) -> int:
    """Fill `offsets` and `ids`, and give the end of the pool. `id_of_name` holds ids plus 1."""
    starts[0] = starts[1] = tree = root = 0
    for row in range(len(rows)):
        name, parent = np.uint32(rows[row, NAME]), -1
        if rows[row, DEPTH]:
            parent = row - 1 - root
            for _ in range(rows[np.uint64(row - 1), DEPTH] - rows[row, DEPTH] + 1):
                parent = ids[0, np.uint64(root + parent)]
        else:
            offsets[tree] = root = row
            tree += 1
        if not id_of_name[name]:
            free, length = starts[starts[0] + 1], 0
            while spellings[name, length]:
                pool[free + length] = spellings[name, length]
                length += 1
            id_of_name[name] = _intern(length, table, pool, starts) + 1
        text, start, length = -1, rows[row, START], rows[row, END] - rows[row, START]
        if rows[row, TEXT] == SOURCE_TEXT and length > 0:
            free = starts[np.uint64(starts[0] + 1)]
            for i in range(length):
                pool[np.uint64(free + i)] = data[np.uint64(start + i)]
            text = _intern(length, table, pool, starts)
        elif rows[row, TEXT] == NAME_AS_TEXT:
            text = id_of_name[name] - 1
        ids[0, row], ids[1, row], ids[2, row] = parent, id_of_name[name] - 1, text
    offsets[tree] = len(rows)
    return int(starts[starts[0] + 1])
