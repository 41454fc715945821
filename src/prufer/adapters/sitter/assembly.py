"""The kernel that turns the walk's events into a forest's columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from prufer.adapters.sitter.grammar import (
    DIRECTIVE,
    DROPPED,
    FUNCTION,
    INTERPOLATION,
    LEADING,
    STRING_ROLE,
    TOKEN,
)
from prufer.adapters.sitter.walk import CLOSE, LEAF_SPAN, OPEN_SPAN, TREE
from prufer.jit import Bytes, Ints, Longs, kernel

Shorts = NDArray[np.int16]

# The columns of a row, which is a node that stays.
_NAME, _DEPTH, _START, _END, _TEXT = range(5)
_INNER, _NO_TEXT, _SOURCE_TEXT, _NAME_AS_TEXT = range(4)
# The columns of the stack of open nodes. _RUN is the row at which a run of decorators began.
_KIND, _ROW, _RUN = range(3)

# How Dataset-1 spells its literals, in the order of the last three spellings.
_PUBLISHED = np.frombuffer(b"_NUM\0_STR\0_BOOL", np.uint8).reshape(3, 5).copy()


@kernel
def _make_leaf(row: Ints, data: Bytes, role: Shorts, placeholders: int) -> None:
    """Give a row its text. `placeholders` is the name of the first, or -1 if they are off."""
    start, end = row[_START], row[_END]
    if role[0] & DIRECTIVE:
        quoted = False
        for i in range(start, end - 1):
            quoted ^= data[i] == ord('"')
            if not quoted and data[i] == data[i + 1] == ord("/"):
                end = i
                break
        while end > start and data[end - 1] <= ord(" "):
            end -= 1
        row[_END] = end
    placeholder = role[1]
    if placeholders >= 0 and 4 <= end - start <= 5 and data[start] == ord("_"):
        for i in range(3):
            same = True
            for j in range(5):
                same &= _PUBLISHED[i, j] == (data[start + j] if start + j < end else 0)
            placeholder = placeholders + i if same else placeholder
    if placeholder >= 0:
        row[_NAME], row[_TEXT] = placeholder, _NAME_AS_TEXT
    else:
        row[_TEXT] = _SOURCE_TEXT if end > start else _NO_TEXT


@kernel
def _rows(events: Ints, data: Bytes, roles: Shorts, names: Shorts, placeholders: int) -> Ints:
    """Drop what is implied, join strings, and move leading decorators into their functions."""
    rows = np.empty((len(events), 5), np.int32)
    stack = np.empty((len(events), 3), np.int32)
    n = depth = base = i = 0
    last_interpolation = -1
    while i < len(events):
        event = events[i]
        i += 1
        if event == TREE:
            base, depth = events[i], 0
            stack[0, _KIND], stack[0, _RUN] = len(roles), -1
            i += 1
        elif event == CLOSE:
            kind, row = stack[depth, _KIND], stack[depth, _ROW]
            depth -= 1
            if roles[kind, 0] & STRING_ROLE and last_interpolation < row:
                n = row + 1
                _make_leaf(rows[row], data, roles[kind], placeholders)
        else:
            kind = min(event, len(roles) - 1)
            role, parent = roles[kind, 0], stack[depth, _KIND]
            mark = events[i] if i < len(events) else CLOSE
            start = end = base
            if mark == LEAF_SPAN or mark == OPEN_SPAN:  # noqa: SIM109
                start, end = base + events[i + 1], base + events[i + 2]
                i += 3
            if names[parent, kind, 0] == DROPPED:
                continue
            if names[parent, kind, 1] >= 0:
                rows[stack[depth, _ROW], _NAME] = names[parent, kind, 1]
            row, run = n, stack[depth, _RUN]
            n += 1
            stack[depth, _RUN] = (row if run < 0 else run) if role & LEADING else -1
            if role & FUNCTION and run >= 0:
                for moved in range(row, run, -1):
                    for column in range(5):
                        rows[moved, column] = rows[moved - 1, column] + (column == _DEPTH)
                row, start = run, rows[run, _START]
            if role & INTERPOLATION:
                last_interpolation = row
            rows[row, _NAME], rows[row, _DEPTH] = names[parent, kind, 0], depth
            rows[row, _START], rows[row, _END], rows[row, _TEXT] = start, end, _NO_TEXT
            if role & TOKEN:
                continue
            if mark == LEAF_SPAN and placeholders < 0 and not role & DIRECTIVE:  # the usual case
                rows[row, _TEXT] = _SOURCE_TEXT if end > start else _NO_TEXT
            elif mark == LEAF_SPAN:
                _make_leaf(rows[row], data, roles[kind], placeholders)
            else:
                rows[row, _TEXT] = _INNER
                depth += 1
                stack[depth, _KIND], stack[depth, _ROW], stack[depth, _RUN] = kind, row, -1
    return rows[:n]


@kernel
def _intern(text: Bytes, start: Any, end: Any, table: Ints, pool: Bytes, starts: Longs) -> int:
    """Give the number of ``text[start:end]``, adding it to the pool if it is new.

    ``starts[0]`` counts the strings, and string i begins at ``starts[i + 1]`` and ends with a NUL.
    """
    free = starts[starts[0] + 1]
    digest = np.uint64(0)
    for i in range(end - start):
        pool[np.uint64(free + i)] = byte = text[np.uint64(start + i)]
        digest = (digest ^ np.uint64(byte)) * np.uint64(0x9E3779B97F4A7C15)
    slot = np.int64(digest >> np.uint64(32)) & (len(table) - 1)
    while table[slot]:
        known = starts[table[slot]]
        if starts[table[slot] + 1] - known - 1 == end - start:
            i = 0
            while i < end - start and pool[np.uint64(known + i)] == pool[np.uint64(free + i)]:
                i += 1
            if i == end - start:
                return int(table[slot] - 1)
        slot = (slot + 1) & (len(table) - 1)
    starts[0] += 1
    table[slot] = starts[0]
    pool[free + end - start] = 0
    starts[starts[0] + 1] = free + end - start + 1
    return int(starts[0] - 1)


@kernel
def build(
    events: Ints,
    data: Bytes,
    roles: Shorts,
    names: Shorts,
    spellings: Bytes,
    placeholders: bool,
    flat: bool,
    with_spans: bool,
) -> tuple[Longs, Ints, Ints, Ints, Bytes, Ints]:
    """Give offsets, parents, kind ids, text ids, the NUL-ended strings, and spans in `data`.

    A `flat` tree is its root with the source's tokens as children.
    """
    rows = _rows(events, data, roles, names, len(spellings) - 3 if placeholders else -1)
    trees, strings, size = 0, len(spellings), spellings.size + len(spellings)
    for row in range(len(rows)):
        trees += rows[row, _DEPTH] == 0
        if rows[row, _TEXT] == _SOURCE_TEXT:
            strings += 1
            size += rows[row, _END] - rows[row, _START] + 1
    slots = 4
    while slots < 2 * strings:
        slots *= 2
    table, pool = np.zeros(slots, np.int32), np.empty(size, np.uint8)
    starts = np.empty(strings + 2, np.int64)
    starts[0] = starts[1] = 0
    id_of_name = np.full(len(spellings), -1, np.int32)

    offsets = np.empty(trees + 1, np.int64)
    columns = np.empty((3, len(rows)), np.int32)
    spans = np.empty((len(rows) if with_spans else 0, 2), np.int32)
    above = np.empty(len(rows) + 1, np.int32)  # the latest node at each depth, from -1 on
    above[0] = -1
    n = tree = 0
    for row in range(len(rows)):
        name, depth, text = rows[row, _NAME], rows[row, _DEPTH], rows[row, _TEXT]
        if depth == 0:
            offsets[tree] = n
            tree += 1
        elif flat and text == _INNER:
            continue
        elif flat:
            depth = 1
        if id_of_name[name] < 0:
            length = np.int64(0)
            while length < spellings.shape[1] and spellings[name, length]:
                length += 1
            id_of_name[name] = _intern(spellings[name], np.int64(0), length, table, pool, starts)
        columns[0, n], columns[1, n], columns[2, n] = above[depth], id_of_name[name], -1
        above[depth + 1] = n - offsets[tree - 1]
        start, end = np.int64(rows[row, _START]), np.int64(rows[row, _END])
        if text == _SOURCE_TEXT:
            columns[2, n] = _intern(data, start, end, table, pool, starts)
        elif text == _NAME_AS_TEXT:
            columns[2, n] = id_of_name[name]
        if with_spans:
            spans[n, 0], spans[n, 1] = start, end
        n += 1
    offsets[trees] = n
    strings_end = starts[starts[0] + 1]
    return offsets, columns[0, :n], columns[1, :n], columns[2, :n], pool[:strings_end], spans[:n]
