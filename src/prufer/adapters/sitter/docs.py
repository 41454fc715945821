"""Finding a function's doc comment."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function


class _Style(NamedTuple):
    """Which of the comments above a function document it."""

    start: re.Pattern[bytes]
    """What a block comment, or each line comment, starts with."""
    foreign: re.Pattern[bytes] | None = None
    """What marks a comment as the doc of something else, or as code."""
    apart: re.Pattern[bytes] | None = re.compile(b"")
    """What a doc must start with, to stand a blank line away."""
    mark: bytes = b"//"
    """What any line comment starts with."""


_STARS = rb"/\*\*(?![/<])"
_SLASHES = rb"///(?![/<])"
RUST_DOC = re.compile(rb"///(?!/)|/\*\*(?![*/])|#!?\[\s*+(?:cfg_attr\b[^#\]]*?\b)?doc\s*+=")
_OTHER_SUBJECT = re.compile(
    rb"[@\\](?:file|fileoverview|packageDocumentation|typedef|callback|defgroup|addtogroup"
    rb"|mainpage|page)\s"
)
_GO_CODE = re.compile(rb"\A/[/*]\s*+(?:func|var|const|type|import)\b.*[{}(]$|\A.*\w := ", re.M)
_RUBY_CODE = re.compile(
    rb"\A#\s*+(?:def [\w.]++[?!=]?(?:\(|$)|(?:private|protected|public|end)$|alias :?\w++ :?\w++$"
    rb"|(?:attr_\w++|alias_method|require\w*+) [:'\"])",
    re.M,
)
_RUBY_PROSE = re.compile(rb"#++\n|# [A-Z][a-z]*+(?: \S++){3}")
_STYLES = {
    "javadoc": _Style(re.compile(rb"/\*\*|" + _SLASHES), apart=re.compile(rb"/\*")),
    "jsdoc": _Style(re.compile(_STARS), _OTHER_SUBJECT),
    "phpdoc": _Style(re.compile(_STARS)),
    "xmldoc": _Style(re.compile(_STARS + rb"|///(?!/)")),
    "doxygen": _Style(re.compile(_STARS + b"|" + _SLASHES + rb"|/[*/]!(?!<)"), _OTHER_SUBJECT),
    "godoc": _Style(re.compile(b"/"), _GO_CODE, apart=None),
    "rdoc": _Style(re.compile(b"#|=begin"), _RUBY_CODE, apart=_RUBY_PROSE, mark=b"#"),
    "rustdoc": _Style(RUST_DOC),
}
# Looking a comment up takes time in proportion to the number of comments before it.
_MAX_GROUPS = 32

_DIRECTIVE = re.compile(
    rb"//(?:[a-z0-9]++:[a-z0-9]|(?:line|extern|export|sys|sysnb)\s| ?nolint| \+build"
    rb"|[/!] *+@[{}]$)|#(?:!|:| *+(?::(?:nodoc|doc|stopdoc|startdoc|enddoc|notnew|nocov):|-\*-"
    rb"|(?:rubocop|standard|steep|typed|frozen_string_literal|(?:en)?coding):))"
)
_LICENCE = re.compile(
    rb"(?:.*+\n){0,4}?[^\w\n]*+(?i:copyright\b.{0,40}(?:\d{4}|\(c\))|\(c\) \d{4}|spdx-license"
    rb"|licen[sc]ed (?:under|to)|this file is part of|(?<=@)license\b)"
)
# A banner is a ruled line with a title in it or next to it, but no sentence.
_RULE = re.compile(rb"[^\n]{0,80}?(?:\n[^\w\n]{0,40}?)?(?:----|====|\*\*\*\*|####|////|~~~~)")
_SENTENCE = re.compile(rb"\w\.(?:\s|$)|[@\\](?:param|brief|return)|<summary>")

_RUST_TEXT = re.compile(r'#\[\s*doc\s*=\s*(?:r(#*+)"(.*)"\1|"(.*)")\s*\]', re.DOTALL)
_ESCAPE = re.compile(r"""\\(?:[\n\\'"nrt]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})""")
_AROUND_STRINGS = ("expression_statement", "parenthesized_expression", "concatenated_string")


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


def _doc_above(document: Document, offset: int, style: _Style) -> bytes | None:
    as_javac = document.language.doc == "javadoc"  # which looks past any other comments
    apart = passed = False
    for comments, blank, trailing in _groups_above(document, offset, style.mark):
        apart |= blank
        if not trailing or (as_javac and comments[0].startswith(b"/*")):
            docs = [text for text in comments if style.start.match(text)]
            if doc := b"\n".join([text for text in docs if not _DIRECTIVE.match(text)]):
                if apart and not (
                    style.apart and style.apart.match(doc) and (as_javac or not passed)
                ):
                    return None
                return None if _is_no_doc(doc, style) else doc
        passed = True
    return None


def _is_no_doc(doc: bytes, style: _Style) -> bool:
    return bool(
        _LICENCE.match(doc)
        or (_RULE.match(doc) and not _SENTENCE.search(doc))
        or (style.foreign and style.foreign.search(doc))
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
        yield comments, breaks > 1, bool(code) and not code.endswith(b"<?php")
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


def _rustdoc(document: Document, function: Function) -> str | None:
    """Join the doc comments and doc attributes, which may stand anywhere among attributes."""
    pieces = []
    for part in function.parts:
        for comments, _, _ in reversed([*_groups_above(document, part.start_byte, b"//")]):
            pieces += comments
        pieces.append(document.data[part.start_byte : part.end_byte])
    lines: list[str] = []
    for doc in (piece.decode() for piece in pieces if RUST_DOC.match(piece)):
        if doc.startswith("//"):
            lines.append(doc)
        elif literal := _RUST_TEXT.fullmatch(doc):
            text = literal[2] or _unescaped(literal[3] or "")
            lines.append("///" + text.replace("\n", "\n///"))
        elif doc.startswith("/*") and not lines:
            return doc
        else:
            break  # a macro or a condition makes the text
    return "\n".join(lines) or None


def _docstring(document: Document, scope: Node) -> str | None:
    body = scope.child_by_field_name("body")
    first = body.named_child(0) if body and body.named_child_count else None
    pieces = []
    for string in plain_strings(document, first) if first else ():
        opening, *_, closing = string.children
        text = document.data[opening.end_byte : closing.start_byte].decode()
        pieces.append(text if document.data[string.start_byte] in b"rR" else _unescaped(text))
    return "".join(pieces) or None


def plain_strings(document: Document, statement: Node) -> list[Node]:
    """Give the plain string literals that a Python statement is, if it is nothing else."""
    comments, nodes = document.grammar.comments, [statement]
    while len(nodes) == 1 and nodes[0].type in _AROUND_STRINGS:
        nodes = [n for n in nodes[0].children if n.kind_id not in comments and n.type not in "()"]
    plain = all(
        node.type == "string" and not document.text(node.children[0]).strip("rRuU\"'")
        for node in nodes
    )
    return nodes if plain else []


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), text)
