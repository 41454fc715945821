"""A function's doc comment, and its code without it."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node

from prufer.adapters.record import Language
from prufer.adapters.settings import Settings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.adapters.sitter.walk import find
from prufer.adapters.source import Source
from prufer.errors import PruferError


class _Style(NamedTuple):
    """Which of the comments above a function document it."""

    block: tuple[bytes, ...]
    """What a comment starts with that is a doc by itself."""
    line: re.Pattern[bytes] | None
    """What the lines start with that are a doc together."""
    plain: bool = False
    """Whether docs look like any other comment, so that only their place tells."""


_SLASHES = re.compile(rb"///(?!/)")
_STYLES = {
    "javadoc": _Style((b"/**",), None),
    "jsdoc": _Style((b"/**",), None),
    "phpdoc": _Style((b"/**",), None),
    "xmldoc": _Style((b"/**",), _SLASHES),
    "doxygen": _Style((b"/**", b"/*!"), re.compile(rb"//[/!](?![/<])")),
    "godoc": _Style((b"/*",), re.compile(b"//"), plain=True),
    "rdoc": _Style((b"=begin",), re.compile(b"#"), plain=True),
}

_DIRECTIVE = re.compile(
    rb"//(?:[a-z0-9]+:[a-z0-9]|(?:line|extern|export|sys|sysnb)\s| ?nolint| \+build)"
    rb"|#(?:!|:| *(?::(?:nodoc|doc|stopdoc|startdoc|enddoc|notnew|nocov):|-\*-"
    rb"|(?:rubocop|standard|steep|typed|frozen_string_literal|(?:en)?coding):))"
)
_LICENCE = re.compile(
    rb"(?im)^[^\w\n]*+(?:copyright\b.{0,40}(?:\d{4}|\(c\))|\(c\) \d{4}|SPDX-License"
    rb"|licen[sc]ed under|this file is part of)"
)
_OF_SOMETHING_ELSE = re.compile(
    rb"[@\\](?:file|fileoverview|module|packageDocumentation|typedef|callback|license|defgroup"
    rb"|addtogroup|mainpage|page|cond|endcond)\b|@[{}]"
)
_BANNER = re.compile(rb"[/#*!\s]*?([-=*#/~_+])\1{3}")
_CODE = re.compile(rb"(?://|#|/\*)\s*(?:func [\w(].*[{}]$|def [\w.]+[?!=]?(?:\(|$))", re.MULTILINE)

_RUST_DOC = re.compile(rb"///(?!/)|/\*\*(?![*/])|#\[\s*(?:cfg_attr\b[^\]]*?\b)?doc\s*=")
_RUST_TEXT = re.compile(r'#\[\s*doc\s*=\s*(?:r(#*)"(.*)"\1|"(.*)")\s*\]', re.DOTALL)
_ESCAPE = re.compile(r"""\\(?:[\n\\'"nrt]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})""")
_SPANS_LINES = re.compile(rb"\"\"\"|'''|\\\n|\b(?:def|class)\s")
_SPACE = re.compile(rb"[\s;]*")

_Edit = tuple[int, int, bytes]
"""A span of a document's data, and what takes its place."""


def doc_comment(document: Document, function: Function) -> str | None:
    """Give a function's doc comment with its comment marks, or the value of its docstring."""
    convention = document.language.doc
    if convention == "docstring":
        return _docstring(document, function.node)
    if convention == "rustdoc":
        return _rustdoc(document, function)
    style = _STYLES.get(convention)
    doc = style and _doc_above(document, _top(document, function), style)
    return doc.decode() if doc else None


def code_of(document: Document, function: Function) -> str:
    """Give a function's code, less docstrings, in a form that parses alone."""
    start, end = function.span
    if document.language.doc not in ("docstring", "rustdoc"):
        return document.data[start:end].decode()
    return _edited(document, function.parts, start, end)


def without_docstrings(code: str, language: Language, settings: Settings) -> str:
    """Cut the docstrings out of a function's text. Code that does not parse stays as it is."""
    if language.doc in ("docstring", "rustdoc"):
        with suppress(PruferError):
            document = Document.read(Source(code, settings), language, settings)
            if not document.root.has_error and (members := document.members()):
                return _edited(document, members, members[0].start_byte, members[-1].end_byte)
    return code


def _top(document: Document, function: Function) -> int:
    """Give the offset at which the statement starts that holds or names a function."""
    language, top = document.language, function.parts[0]
    if language.holders:
        around = f"{language.holders} {language.binders}".split()
        while (parent := top.parent) and parent.type in around:
            if _comment_before(document, top.start_byte):
                break
            if parent.type != "export_statement" and parent.start_point.row != top.start_point.row:
                break
            top = parent
    return top.start_byte


def _comment_before(document: Document, offset: int) -> Node | None:
    """Give the comment that only white space parts from an offset.

    It is looked up by place, since grammars differ in which node they hang a comment on.
    """
    data = document.data
    while offset > document.start and data[offset - 1] <= 32:
        offset -= 1
    if offset <= document.start:
        return None
    node = document.root.descendant_for_byte_range(offset - 1, offset)
    if (
        node
        and document.language.doc == "rustdoc"
        and node.kind_id not in document.grammar.comments
    ):
        while node and not node.is_extra:
            node = node.parent
    return node if node and node.kind_id in document.grammar.comments else None


def _doc_above(document: Document, offset: int, style: _Style) -> bytes | None:
    data = document.data
    lines: list[bytes] = []
    apart = False
    while comment := _comment_before(document, offset):
        start, end = comment.start_byte, comment.end_byte
        text = data[start:end].rstrip()
        breaks = data.count(b"\n", start + len(text), offset)
        if breaks and data[max(data.rfind(b"\n", 0, start) + 1, document.start) : start].strip():
            break  # it trails the code of its own line
        if style.line and style.line.match(text):
            if lines and breaks > 1:
                break
            lines.append(text)
        elif lines:
            break
        elif text.startswith(style.block):
            lines.append(text)
            apart |= breaks > 1
            break
        apart |= breaks > 1
        offset = start
    doc = b"\n".join(line for line in reversed(lines) if not _DIRECTIVE.match(line))
    if _BANNER.match(doc) or (style.plain and _CODE.match(doc)):
        return None
    if apart and style.plain and not doc.startswith(b"##\n"):
        return None
    if (apart or style.plain) and (_LICENCE.search(doc) or _OF_SOMETHING_ELSE.search(doc)):
        return None
    return doc


def _rustdoc(document: Document, function: Function) -> str | None:
    """Join the doc comments and doc attributes, which Rust lets stand anywhere among attributes."""
    grammar, docs = document.grammar, []
    node = function.node.prev_sibling
    while node and (node.kind_id in grammar.comments or node.kind_id in grammar.leading):
        if _RUST_DOC.match(document.data, node.start_byte, node.end_byte):
            docs.append(document.text(node).rstrip())
        node = node.prev_sibling
    lines = []
    for doc in reversed(docs):
        if literal := _RUST_TEXT.fullmatch(doc):
            lines += [
                f"/// {line}" for line in (literal[2] or _unescaped(literal[3] or "")).split("\n")
            ]
        elif doc.startswith("#"):
            break  # a macro or a condition makes the text
        else:
            lines.append(doc)
    return "\n".join(lines) or None


def _docstring(document: Document, scope: Node) -> str | None:
    body = scope.child_by_field_name("body")
    first = body.named_child(0) if body and body.named_child_count else None
    pieces = []
    for string in _strings(document, first) if first else ():
        opening, closing = string.children[0], string.children[-1]
        text = document.data[opening.end_byte : closing.start_byte].decode()
        pieces.append(text if document.data[string.start_byte] in b"rR" else _unescaped(text))
    return "".join(pieces) or None


def _strings(document: Document, node: Node) -> list[Node]:
    """Give the plain string literals that a statement is, if it is nothing else."""
    comments, nodes = document.grammar.comments, [node]
    while len(nodes) == 1 and nodes[0].type in (
        "expression_statement",
        "parenthesized_expression",
        "concatenated_string",
    ):
        nodes = [n for n in nodes[0].children if n.kind_id not in comments and n.type not in "()"]
    plain = all(
        node.type == "string" and document.text(node.children[0]).strip("rRuU\"'") == ""
        for node in nodes
    )
    return nodes if plain else []


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), text)


def _edited(document: Document, parts: list[Node], start: int, end: int) -> str:
    """Give the code of a span with its docs cut out."""
    data = document.data
    if document.language.doc == "rustdoc":
        edits, indent = _rust_cuts(document, parts, start, end), b""
    else:
        edits = _python_edits(document, parts)
        indent = data[data.rfind(b"\n", 0, start) + 1 : start]
    pieces: list[bytes] = []
    for first, last, text in [*sorted(edits, key=lambda edit: edit[0]), (end, end, b"")]:
        if first >= start:
            pieces += data[start:first].replace(b"\n" + indent, b"\n"), text
            start = last
    return b"".join(pieces).decode()


def _python_edits(document: Document, parts: list[Node]) -> Iterator[_Edit]:
    """Cut docstrings, and keep each other string of several lines from being dedented."""
    grammar, data = document.grammar, document.data
    kinds = frozenset(grammar.named(document.language.docstring_scopes, "string"))
    for node in (node for part in parts for node in find(part, kinds, smallest=3)):
        if node.type == "string":
            start, end = node.byte_range
            if data.find(b"\n", start, end) > 0:
                yield start, end, data[start:end]
        elif body := node.child_by_field_name("body"):
            # A second string would become the docstring, so all that lead go.
            docs, rest = [], None
            for statement in body.named_children:
                if statement.kind_id not in grammar.comments:
                    if not _strings(document, statement):
                        rest = statement
                        break
                    docs.append(statement)
            if docs and rest:
                yield docs[0].start_byte, _past_space(data, docs[-1].end_byte), b""
            elif docs:
                yield docs[0].start_byte, docs[-1].end_byte, b"pass"


def _rust_cuts(document: Document, parts: list[Node], start: int, end: int) -> Iterator[_Edit]:
    kinds = document.grammar.comments | document.grammar.leading
    for match in _RUST_DOC.finditer(document.data, start, end):
        node = document.root.descendant_for_byte_range(*match.span())
        if node and node.start_byte == match.start() and node.kind_id in kinds:
            yield node.start_byte, _past_space(document.data, node.end_byte), b""


def _past_space(data: bytes, offset: int) -> int:
    match = _SPACE.match(data, offset)
    return match.end() if match else offset
