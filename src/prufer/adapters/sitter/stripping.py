"""A function's code without the docs that stand inside it, as Python's and Rust's do."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from tree_sitter import Node

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.docs import RUST_DOC, plain_strings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.adapters.sitter.walk import find
from prufer.adapters.source import Source
from prufer.errors import PruferError
from prufer.languages import Language

_SPACE = re.compile(rb"[\s;]*")

_Edit = tuple[int, int, bytes]
"""A span of a document's data, and what takes its place."""


def code_of(document: Document, function: Function) -> str:
    """Give a function's code, less docstrings, in a form that parses alone."""
    start, end = function.span
    if document.language.doc in ("docstring", "rustdoc"):
        return _edited(document, function.parts, start, end)
    return document.data[start:end].decode()


def without_docstrings(code: str, language: Language, settings: ParseSettings) -> str:
    """Cut the docstrings out of a function's text. Code that does not parse stays as it is."""
    if language.doc in ("docstring", "rustdoc"):
        with suppress(PruferError):
            document = Document.read(Source(code, settings), language, settings)
            if not document.root.has_error and (members := document.members()):
                return _edited(document, members, document.start, document.end)
    return code


def _edited(document: Document, parts: list[Node], start: int, end: int) -> str:
    """Give the code of a span that holds these nodes, with its docs cut out."""
    data, head = document.data, parts[0].start_byte
    if document.language.doc == "rustdoc":
        edits, indent = _rust_edits(document, parts, start, end), b""
    else:
        edits, indent = _python_edits(document, parts), data[data.rfind(b"\n", 0, head) + 1 : head]
    pieces: list[bytes] = []
    # The sort is stable, so a docstring's cut comes before the edit that would keep it.
    for first, last, text in [*sorted(edits, key=lambda edit: edit[0]), (end, end, b"")]:
        if first >= start:
            pieces += data[start:first].replace(b"\n" + indent, b"\n"), text
            start = last
    return b"".join(pieces).removeprefix(indent).decode()


def _python_edits(document: Document, parts: list[Node]) -> Iterator[_Edit]:
    """Cut docstrings, and keep each other string of several lines from being dedented."""
    grammar, data = document.grammar, document.data
    kinds = frozenset(grammar.named(document.language.docs.docstring_scopes, "string"))
    for node in (node for part in parts for node in find(part, kinds, smallest=3)):
        if node.type == "string":
            start, end = node.byte_range
            if data.find(b"\n", start, end) > 0:
                yield start, end, data[start:end]
        elif body := node.child_by_field_name("body"):
            statements = [n for n in body.named_children if n.kind_id not in grammar.comments]
            # A second string would become the docstring, so all that lead go.
            docs = list(takewhile(lambda statement: plain_strings(document, statement), statements))
            if len(docs) < len(statements) and docs:
                yield _cut(data, docs[0].start_byte, docs[-1].end_byte)
            elif docs:
                yield docs[0].start_byte, docs[-1].end_byte, b"pass"


def _rust_edits(document: Document, parts: list[Node], start: int, end: int) -> Iterator[_Edit]:
    """Cut doc attributes and doc comments, those of nested items too."""
    grammar, data = document.grammar, document.data
    if not RUST_DOC.search(data, start, end):
        return
    kinds = grammar.comments | grammar.leading | {*grammar.named("inner_attribute_item")}
    for part in parts:
        if RUST_DOC.search(data, start, part.start_byte):  # only comments lie between parts
            yield _past_space(data, start), part.start_byte, b""
        for node in find(part, kinds, smallest=1):
            if RUST_DOC.match(data, *node.byte_range):
                yield _cut(data, *node.byte_range)
        start = part.end_byte


def _cut(data: bytes, start: int, end: int) -> _Edit:
    """Cut a span and the space after it, so that what follows moves into its place."""
    return start, _past_space(data, end), b""


def _past_space(data: bytes, offset: int) -> int:
    space = _SPACE.match(data, offset)
    return space.end() if space else offset
