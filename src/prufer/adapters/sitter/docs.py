"""Finding a function's doc comment."""

import re
from typing import Any
from weakref import WeakKeyDictionary

from tree_sitter import Node

from prufer.adapters.sitter.comments import Group, comment_at, groups_above
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function, statement_of
from prufer.languages.documenting import Docs

_MAX_SIGNATURES = 64  # a file may declare one function any number of times

# A licence has one of these phrases at the start of one of its first lines.
_LICENCE = re.compile(
    rb"\n[^\w\n]*+(?:copyright\b.{0,40}(?:\d{4}|\(c\)|\xc2\xa9)|(?:c\)|(?<=\xc2\xa9)) ?\d{4}|spdx-"
    rb"|(?<=\xc2\xa9 )\d{4}|licen[sc]e(?:d under|d to|: )|(?<=@)license\b|this file is part of"
    rb"|all rights reserved|permission (?:is hereby granted|to use, copy)|redistribution and use"
    rb"|(?:released|distributed|published|available) under .{0,40}(?:licen[sc]e|terms|gpl|mit\b)"
    rb"|(?:use of )?this (?:source|software|program|library|file|code|work)\b.{0,50}"
    rb"(?:free software|licen[sc]ed|governed by|subject to the terms|under the .{0,30}licen)"
    rb"|(?:the )?(?:mit|bsd|isc|apache|gnu|mozilla)\b[\w .-]{0,20} licen[sc]e)"
)
_LICENCE_LINES = 5
# A banner is a ruled line with a title in it or next to it, but no sentence.
_RULE = re.compile(
    rb"[^\n]{0,80}?(?:(?:\n[^\w\n]{0,40}?)?(?:----|====|\*\*\*\*|####|////|~~~~)"
    rb"|(?<!\w)(---|===|\*\*\*|~~~|###) ?\w[^\n]{0,80}?\1[^\w\n]*+\Z)"
)
_SENTENCE = re.compile(
    rb"\.(?<=\w\.)(?!\S)|@(?:param|brief|return)|\\(?:param|brief|return)|<summary>"
)
_NOTE = re.compile(rb"\W*+(?:TODO|FIXME|XXX)\b")
_ABOUT_A_DECLARATION = re.compile(rb"(?i)forward|prototype|declar|defined|below|elsewhere")
_NEXT_LINE_IS_CODE = re.compile(rb"[^\n]*+\n[ \t]*+\w")

_memos: WeakKeyDictionary[Document, dict[Any, Any]] = WeakKeyDictionary()


def doc_comment(document: Document, function: Function) -> str | None:
    """Give a function's doc comment with its comment marks, or the value of its docstring.

    A function without one gets that of its first documented prototype or overload, if it has any.
    """
    docs, data = document.language.docs, document.data
    if docs.joined:
        return docs.joined(_pieces(document, function))
    if docs.docstring:
        doc = docs.docstring(data, function.node)
    else:
        top = document.start_of(statement_of(document, function))
        doc = _doc_above(document, top) or _doc_in_head(document, function)
    if doc or not docs.signatures:
        return doc
    signatures = docs.signatures(data, function.node, _memos.setdefault(document, {}))
    inherited = (_doc_of_signature(document, node) for node in signatures[:_MAX_SIGNATURES])
    return next(filter(None, inherited), None)


def docs_in_head(document: Document, function: Function) -> list[Node]:
    """Give the doc comments that stand after a function's attributes but before its name."""
    mark, (start, end), node = document.language.docs.start, function.span, function.node
    if not mark or not mark.search(document.data, start, end):
        return []
    name = node.child_by_field_name("name") or node.child_by_field_name("declarator") or node
    found = (
        (match.start(), comment_at(document, match.start()))
        for match in mark.finditer(document.data, start, name.start_byte)
    )
    return [comment for at, comment in found if comment and comment.start_byte == at]


def _doc_in_head(document: Document, function: Function) -> str | None:
    docs = document.language.docs
    if docs.last_block_counts or not (nodes := docs_in_head(document, function)):
        return None
    comments = _for_readers([document.text(node).encode() for node in nodes], docs)
    lines = [text for text in comments if text.startswith(docs.line_mark)]
    return _checked(b"\n".join(lines or comments[-1:]), docs)


def _doc_of_signature(document: Document, signature: Node) -> str | None:
    docs = document.language.docs
    if docs.docstring:
        return docs.docstring(document.data, signature)
    doc = _doc_above(document, document.start_of(signature))
    if doc and docs.start and not docs.start.match(text := doc.encode()):
        # A plain comment there is often about a whole list of declarations, or why they are needed.
        heads_a_list = _NEXT_LINE_IS_CODE.match(document.data, signature.end_byte)
        if heads_a_list or _ABOUT_A_DECLARATION.search(text) or not _SENTENCE.search(text):
            return None
    return doc


def _doc_above(document: Document, offset: int) -> str | None:
    """Give the nearest doc above an offset, or else the plain comment directly above it."""
    docs, passed = document.language.docs, list[Group]()
    if not docs.start:
        return None
    for group in groups_above(document, offset):
        comments, apart, trailing = group
        if not trailing or (docs.last_block_counts and not comments[0].startswith(docs.line_mark)):
            lines = _for_readers([text for text in comments if docs.start.match(text)], docs)
            if doc := b"\n".join(lines):
                if not apart or (
                    docs.apart and docs.apart.match(doc) and (docs.last_block_counts or not passed)
                ):
                    return _checked(doc, docs)
                break
        passed.append(group)
    return _plain_doc(passed, docs) if docs.plain_comments else None


def _plain_doc(groups: list[Group], docs: Docs) -> str | None:
    """Give the nearest plain comment. Block comments of one line each are read as one."""
    lines: list[bytes] = []
    for comments, apart, trailing in groups:
        if apart or trailing:
            break
        if (text := b"\n".join(_for_readers(comments, docs))) and not _NOTE.match(text):
            if b"\n" not in text and not text.startswith(docs.line_mark):
                lines.insert(0, text[2:-2])
            elif lines:
                break
            else:
                return _checked(text, docs)
    return _checked(b"/*%b*/" % b"\n".join(lines), docs) if lines else None


def _for_readers(comments: list[bytes], docs: Docs) -> list[bytes]:
    """Leave out the comments that speak to a tool."""
    directives = docs.directives
    return [text for text in comments if not directives.match(text)] if directives else comments


def _checked(doc: bytes, docs: Docs) -> str | None:
    """Give a comment's text, unless it is a licence, a banner, old code or about something else."""
    first_lines = doc.split(b"\n", _LICENCE_LINES)[:_LICENCE_LINES]
    is_no_doc = (
        _LICENCE.search(b"\n".join([b"", *first_lines]).lower())
        or (not _SENTENCE.search(doc) and _RULE.match(doc))
        or (docs.foreign and docs.foreign.search(doc))
    )
    return None if is_no_doc else doc.decode() or None


def _pieces(document: Document, function: Function) -> list[bytes]:
    """Give a function's parts and the comments above each, in the order of the source."""
    pieces = []
    for part in function.parts:
        for comments, _, _ in reversed([*groups_above(document, part.start_byte)]):
            pieces += comments
        pieces.append(document.data[part.start_byte : part.end_byte])
    return pieces
