"""Which of the visited nodes stay in a tree, and with which name and text.

A *row* is a node that stays. It has the columns of a visit, with a name in place of the kind, and
one more that says what its text is.
"""

import numpy as np

from prufer.adapters.sitter.grammar import (
    COMMENT,
    DIRECTIVE,
    DROPPED,
    FUNCTION,
    INTERPOLATION,
    LEADING,
    LONE,
    PUNCTUATION,
    STRING_ROLE,
    TOKEN,
    Shorts,
    Tables,
)
from prufer.adapters.sitter.walk import DEPTH, END, FIELD, KIND, START
from prufer.jit import Bytes, Ints, lean_kernel

NAME, TEXT = KIND, 5
INNER, NO_TEXT, SOURCE_TEXT, NAME_AS_TEXT = range(4)

# The columns of the stack of open nodes. _RUN is the row at which a run of decorators began.
# _SEPARATED says whether a `LONE` token has been dropped from the node.
_KIND, _ROW, _RUN, _SEPARATED = range(4)
_QUOTE, _APOSTROPHE, _SLASH, _BACKSLASH, _SPACE = b"\"'/\\ "


def shaped(visits: Ints, data: Bytes, tables: Tables) -> Ints:
    """Drop what is implied, join strings, and move leading decorators into their functions."""
    rows, stack = np.empty((len(visits), 6), np.int32), np.empty((len(visits) + 1, 4), np.int32)
    rows = rows[: _shape(visits, tables.roles, tables.names, rows, stack)]
    if tables.has_directives:
        _cut_comments(rows, data, tables.roles)
    if tables.words is not None:
        _put_placeholders(rows, data, tables.roles, tables.words)
    return rows


@lean_kernel
def _shape(visits: Ints, roles: Shorts, names: Shorts, rows: Ints, stack: Ints) -> int:
    count = height = 0
    last_interpolation = -1
    stack[0, _KIND], stack[0, _RUN] = len(roles), -1
    for i in range(len(visits)):
        kind, depth = np.uint32(visits[i, KIND]), np.uint32(visits[i, DEPTH])
        next_depth = visits[i + 1, DEPTH] if i + 1 < len(visits) else 0
        # A kind past the grammar's own is the name of a leaf that the parser was not shown.
        name, role = np.int64(kind), np.int64(COMMENT)
        if kind < len(roles):
            parent = np.uint32(stack[depth, _KIND])
            name, role = names[parent, kind, 0], roles[kind, 0]
            if names[parent, kind, 1] >= 0:
                rows[stack[depth, _ROW], NAME] = names[parent, kind, 1]
        if name == LONE:
            stack[depth, _SEPARATED] |= _separates(visits, roles, i)
            name = np.int64(DROPPED) if stack[depth, _SEPARATED] else np.int64(kind)
        if name != DROPPED:
            row, start, run = count, visits[i, START], stack[depth, _RUN]
            count += 1
            if not role & COMMENT:
                stack[depth, _RUN] = (row if run < 0 else run) if role & LEADING else -1
            if role & FUNCTION and run >= 0:
                while row > run:
                    row -= 1
                    rows[row, FIELD] *= rows[row, DEPTH] > depth
                    for column in range(6):
                        rows[row + 1, column] = rows[row, column] + (column == DEPTH)
                start = rows[run, START]
            if role & INTERPOLATION:
                last_interpolation = row
            at = np.uint64(row)
            rows[at, NAME], rows[at, DEPTH], rows[at, FIELD] = name, depth, visits[i, FIELD]
            rows[at, START], rows[at, END] = start, visits[i, END]
            rows[at, TEXT] = NO_TEXT if role & TOKEN else SOURCE_TEXT
            if next_depth > depth:
                rows[at, TEXT], height = INNER, int(depth) + 1
                stack[height, _SEPARATED] = False
                stack[height, _KIND], stack[height, _ROW], stack[height, _RUN] = kind, row, -1
        while height > next_depth:
            row = stack[height, _ROW]
            if roles[np.uint32(stack[height, _KIND]), 0] & STRING_ROLE and last_interpolation < row:
                rows[row, TEXT], count = SOURCE_TEXT, row + 1
            height -= 1
    return count


@lean_kernel
def _separates(visits: Ints, roles: Shorts, token: int) -> bool:
    """Say whether a token is followed in its parent by more than punctuation or a closing token."""
    tokens = 0
    for i in range(token + 1, len(visits)):
        role = roles[visits[i, KIND], 0] if visits[i, KIND] < len(roles) else COMMENT
        if visits[i, DEPTH] < visits[token, DEPTH] or (role & PUNCTUATION and not tokens):
            break
        if not role & COMMENT:
            tokens += 1
            if tokens > 1 or not role & TOKEN:
                return True
    return False


@lean_kernel
def _cut_comments(rows: Ints, data: Bytes, roles: Shorts) -> None:
    """End each directive's text before its ``//`` comment, which the grammars leave in it."""
    for row in range(len(rows)):
        name = rows[row, NAME]
        if name >= len(roles) or not roles[name, 0] & DIRECTIVE:
            continue
        at, end, quoted = np.int64(rows[row, START]), np.int64(rows[row, END]), False
        while at + 1 < end:
            if data[at] == _BACKSLASH:
                at += 1
            elif data[at] == _QUOTE:
                quoted = not quoted
            elif not quoted and at + 2 < end and data[at] == data[at + 2] == _APOSTROPHE:
                at += 1 + (data[at + 1] != _BACKSLASH)
            elif not quoted and data[at] == data[at + 1] == _SLASH:
                end = at
            at += 1
        while end > rows[row, START] and data[end - 1] <= _SPACE:
            end -= 1
        rows[row, END] = end


@lean_kernel
def _put_placeholders(rows: Ints, data: Bytes, roles: Shorts, words: Shorts) -> None:
    """Give each literal its placeholder as name and text."""
    for row in range(len(rows)):
        if rows[row, TEXT] != SOURCE_TEXT or rows[row, NAME] >= len(roles):
            continue
        start, length = rows[row, START], rows[row, END] - rows[row, START]
        placeholder = roles[rows[row, NAME], 1]
        for word in range(len(words) if 0 < length < words.shape[1] - 1 else 0):
            same = 0
            while same < length and words[word, same] == data[start + same]:
                same += 1
            if same == length and not words[word, length]:
                placeholder = words[word, -1]
        if placeholder >= 0:
            rows[row, NAME], rows[row, TEXT] = placeholder, NAME_AS_TEXT


def filled(rows: Ints, data: Bytes, space: int) -> Ints:
    """Add a leaf for each run of text that no leaf holds, so that the leaves spell out each root.

    Its name is `space` if the text is white space, and else the next one.
    """
    # Each row has at most one run before it, and one after its last child.
    whole, stack = np.empty((3 * len(rows), 6), np.int32), np.empty(len(rows), np.int32)
    return whole[: _fill(rows, data, space, whole, stack)]


@lean_kernel
def _fill(rows: Ints, data: Bytes, space: int, whole: Ints, ends: Ints) -> int:
    """Spans are made to follow each other, so that no parser's tree can lose or repeat text."""
    count = height = done = 0  # `ends` holds the end of each of the `height` open nodes
    for i in range(len(rows) + 1):
        depth = rows[i, DEPTH] if i < len(rows) else 0
        while height and height >= depth:
            upto = ends[height - 1] if height > depth else min(rows[i, START], ends[height - 1])
            if upto > done:
                blank = True
                for at in range(done, upto):
                    blank &= data[np.uint64(at)] <= _SPACE
                whole[count, NAME], whole[count, DEPTH] = space + (not blank), height
                whole[count, START], whole[count, END] = done, upto
                whole[count, FIELD], whole[count, TEXT] = 0, SOURCE_TEXT
                count, done = count + 1, upto
            if height == depth:
                break
            height -= 1
        if i < len(rows):
            for column in range(6):
                whole[count, column] = rows[i, column]
            done = done if depth else rows[i, START]
            end = max(min(rows[i, END], ends[depth - 1]) if depth else rows[i, END], done)
            whole[count, START], whole[count, END] = done, end
            count += 1
            if rows[i, TEXT] == INNER:
                ends[height] = end
                height += 1
            else:
                done = end
    return count
