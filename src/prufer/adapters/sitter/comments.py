"""Reading the comments that stand above a place in a document."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from prufer.adapters.sitter.document import Document

# Looking a comment up takes time in proportion to the number of comments before it.
_MAX_GROUPS = 32
_MAX_CLIMB = 3  # from a closing brace or `end` to the statement that it closes
_LONGEST_LINE = 1000


class Group(NamedTuple):
    """A block comment, or a run of line comments."""

    comments: list[bytes]
    apart: bool
    """Whether a blank line lies between it and the function."""
    trailing: bool
    """Whether it stands behind code on its line."""


def groups_above(document: Document, offset: int) -> Iterator[Group]:
    """Go up through the comments before an offset, and past what the record lets stand between."""
    data, docs, apart = document.data, document.language.docs, False
    for _ in range(_MAX_GROUPS):
        end = space_before(data, document.start, offset)
        if end <= document.start:
            return
        breaks = data.count(b"\n", end, offset)
        apart |= breaks > 1
        if (comment := comment_at(document, end - 1)) is None:
            if not docs.between or (offset := _start_between(document, end, docs.between)) < 0:
                return
            continue
        offset = comment.start_byte
        line = _line_start(document, offset) if breaks else offset
        code, comments = data[line:offset].strip(), [data[offset:end]]
        if not code and comments[0].startswith(docs.line_mark):
            offset = _run_start(document, line, docs.line_mark)
            comments = [text.strip() for text in data[offset:end].split(b"\n")]
        yield Group(comments, apart, bool(code) and code != docs.not_code)


def _start_between(document: Document, end: int, between: re.Pattern[bytes]) -> int:
    """Give the start of the line or statement that ends at `end` if it matches, and else -1."""
    data = document.data
    line = data.rfind(b"\n", max(end - _LONGEST_LINE, 0), end) + 1
    text = data[line:end].lstrip() if end - line <= _LONGEST_LINE else b""
    if between.match(text):
        return end - len(text)
    node = document.root.descendant_for_byte_range(end - 1, end)
    for _ in range(_MAX_CLIMB):
        if not (node := node and node.parent) or node.end_byte != end:
            break
        if between.match(data, node.start_byte, end):
            return node.start_byte
    return -1


def space_before(data: bytes, least: int, offset: int) -> int:
    """Give the start of the white space that ends at an offset, but no less than `least`."""
    while offset > least:
        start = max(offset - 64, least)
        if text := data[start:offset].rstrip():
            return start + len(text)
        offset = start
    return offset


def _line_start(document: Document, offset: int) -> int:
    return max(document.data.rfind(b"\n", 0, offset) + 1, document.start)


def _run_start(document: Document, line: int, mark: bytes) -> int:
    """Give the offset of the first in a run of line comments, given that of its last line."""
    data, starts = document.data, [line]
    while line > document.start:
        end, line = line, _line_start(document, line - 1)
        if not data[line:end].lstrip().startswith(mark):
            break
        starts.append(line)
    # The upper lines may be the end of a string. Once a line is a comment, so is each after it.
    return starts[
        bisect_left(starts, True, 1, key=lambda at: not _is_line_comment(document, at, mark)) - 1
    ]


def _is_line_comment(document: Document, line: int, mark: bytes) -> bool:
    start = document.data.index(mark, line)
    comment = comment_at(document, start)
    return comment is not None and comment.start_byte == start


def comment_at(document: Document, offset: int) -> Node | None:
    """Look a comment up by its place, since grammars differ in which node they hang it on."""
    comments = document.grammar.comments
    node = document.root.named_descendant_for_byte_range(offset, offset + 1)
    if node and node.kind_id not in comments:
        node = node.parent  # Rust's comments have children
    return node if node and node.kind_id in comments else None
