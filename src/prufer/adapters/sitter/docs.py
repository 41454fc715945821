"""Finding a function's doc comment."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.languages.documenting import Docs

# Looking a comment up takes time in proportion to the number of comments before it.
_MAX_GROUPS = 32

_LICENCE = re.compile(
    rb"(?:.*+\n){0,4}?[^\w\n]*+(?i:copyright\b.{0,40}(?:\d{4}|\(c\))|\(c\) \d{4}|spdx-license"
    rb"|licen[sc]ed (?:under|to)|this file is part of|(?<=@)license\b)"
)
# A banner is a ruled line with a title in it or next to it, but no sentence.
_RULE = re.compile(rb"[^\n]{0,80}?(?:\n[^\w\n]{0,40}?)?(?:----|====|\*\*\*\*|####|////|~~~~)")
_SENTENCE = re.compile(rb"\w\.(?:\s|$)|[@\\](?:param|brief|return)|<summary>")


def doc_comment(document: Document, function: Function) -> str | None:
    """Give a function's doc comment with its comment marks, or the value of its docstring."""
    docs = document.language.docs
    if docs.docstring:
        return docs.docstring(document.data, function.node)
    if docs.joined:
        return docs.joined(_pieces(document, function))
    doc = _doc_above(document, _top(document, function), docs)
    return doc.decode() if doc else None


def _top(document: Document, function: Function) -> int:
    """Give the offset of the statement that holds or names a function."""
    language, top = document.language, function.parts[0]
    if language.holders:
        around = f"{language.holders} {language.binders}".split()
        while (parent := top.parent) and parent.type in around:
            before = top.prev_named_sibling
            # In `const a = 1, f = () => 2`, what stands above the statement is about `a`.
            if before and (before.type == top.type or before.kind_id in document.grammar.comments):
                break
            top = parent
    return top.start_byte


def _doc_above(document: Document, offset: int, docs: Docs) -> bytes | None:
    if not docs.start:
        return None
    apart = passed = False
    for comments, blank, trailing in _groups_above(document, offset, docs.line_mark):
        apart |= blank
        if not trailing or (docs.last_block_counts and not comments[0].startswith(docs.line_mark)):
            lines = [text for text in comments if docs.start.match(text)]
            if docs.directives:
                lines = [text for text in lines if not docs.directives.match(text)]
            if doc := b"\n".join(lines):
                if apart and not (
                    docs.apart and docs.apart.match(doc) and (docs.last_block_counts or not passed)
                ):
                    return None
                return None if _is_no_doc(doc, docs) else doc
        passed = True
    return None


def _is_no_doc(doc: bytes, docs: Docs) -> bool:
    return bool(
        _LICENCE.match(doc)
        or (_RULE.match(doc) and not _SENTENCE.search(doc))
        or (docs.foreign and docs.foreign.search(doc))
    )


def _groups_above(
    document: Document, offset: int, mark: bytes
) -> Iterator[tuple[list[bytes], bool, bool]]:
    """Go up through the comments before an offset, a block or a run of line comments at a time.

    With each come whether a blank line follows it, and whether it trails the code of its line.
    """
    data = document.data
    for _ in range(_MAX_GROUPS):
        end = offset
        while end > document.start and data[end - 1] <= 32:
            end -= 1
        comment = _comment_at(document, end - 1) if end > document.start else None
        if comment is None:
            return
        start, breaks = comment.start_byte, data.count(b"\n", end, offset)
        line = max(data.rfind(b"\n", 0, start) + 1, document.start) if breaks else start
        code, comments = data[line:start].strip(), [data[start:end]]
        if not code and comments[0].startswith(mark):
            start = _run_start(document, line, mark)
            comments = [text.strip() for text in data[start:end].split(b"\n")]
        yield comments, breaks > 1, bool(code) and code != document.language.docs.not_code
        offset = start


def _run_start(document: Document, line: int, mark: bytes) -> int:
    """Give the offset of the first in a run of line comments, given that of its last line."""
    data, starts = document.data, [line]
    while line > document.start:
        end, line = line, max(data.rfind(b"\n", 0, line - 1) + 1, document.start)
        if not data[line:end].lstrip().startswith(mark):
            break
        starts.append(line)
    # The upper lines may be the end of a string. Below a true comment, all are true.
    return starts[
        bisect_left(starts, True, 1, key=lambda at: not _is_line_comment(document, at, mark)) - 1
    ]


def _is_line_comment(document: Document, line: int, mark: bytes) -> bool:
    start = document.data.index(mark, line)
    comment = _comment_at(document, start)
    return comment is not None and comment.start_byte == start


def _comment_at(document: Document, offset: int) -> Node | None:
    """Look a comment up by its place, since grammars differ in which node they hang it on."""
    comments = document.grammar.comments
    node = document.root.named_descendant_for_byte_range(offset, offset + 1)
    if node and node.kind_id not in comments:
        node = node.parent  # Rust's comments have children
    return node if node and node.kind_id in comments else None


def _pieces(document: Document, function: Function) -> list[bytes]:
    """Give a function's parts and the comments above each, in the order of the source."""
    pieces, mark = [], document.language.docs.line_mark
    for part in function.parts:
        for comments, _, _ in reversed([*_groups_above(document, part.start_byte, mark)]):
            pieces += comments
        pieces.append(document.data[part.start_byte : part.end_byte])
    return pieces
