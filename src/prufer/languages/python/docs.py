"""Python's doc comments, and the files that a dataset leaves out."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from tree_sitter import Node

from prufer.languages.documenting import Docs, Edit, cut, unescaped
from prufer.languages.markup import (
    SECTION_NAMES,
    first_paragraph,
    without_code_spans,
    without_emphasis,
)
from prufer.languages.patterns import pattern

_SECTION = pattern(
    r"^[ \t]*+(?:>>>|\.\. |@\w|:\w[\w *]*+:(?!`|\w++:`)|(?:args|param(?:eter)?s|returns?|raises):"
    rf"|(?:Arg(?:ument)?s|Param(?:eter)?s|Raises):|(?:{SECTION_NAMES})(?::[ \t]*+$|[ \t]*+\Z))",
    re.MULTILINE,
)
_DIRECTIVE = pattern(
    r"(?:^|#) *+(?:(?:pylint|pyright|mypy|flake8|type): .*+|noqa\b.*+)", re.MULTILINE
)
_ROLE = pattern(r":(?:\w++:){1,2}`(?:~(?:\w*+\.)*+|[!.])?")
_TARGET = pattern(r"(?<=\S)\s++<[^<>`]++>`_{0,2}|(?<=\S)`__?(?!\w)")

_AROUND_STRINGS = ("expression_statement", "parenthesized_expression", "concatenated_string")
# The kinds of expression that make a text from the string at their left end.
_ON_STRINGS = (*_AROUND_STRINGS, "binary_operator", "call", "attribute", "subscript")
_MAX_DEPTH = 16
_OVERLOAD = pattern(rb"(?m)^\s*+@(?:\w++\.)?overload\b")
_TOKEN = pattern(
    rb"""(?sx) \#[^\n]*+
    | (?P<string> (?:\b[a-zA-Z]{1,2})? (?: (?P<long>"{3}|'{3}) (?:\\.|.)*? (?:(?P=long)|\Z)
      | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? ) )
    | \w++ | \S"""
)


def _opening(doc: str) -> str:
    """Give the first paragraph of a Python docstring, less its reStructuredText."""
    text = first_paragraph(_DIRECTIVE.sub("", doc), _SECTION).rstrip()
    if text.endswith("::"):  # which opens a literal block, and shows as one colon or as none
        text = text[:-2] if text[-3:-2] in " \n." else text[:-1]
    if "`" in text:
        text = without_code_spans(_TARGET.sub("`", _ROLE.sub("`", text)))
    return without_emphasis(text)


def _docstring(data: bytes, function: Node) -> str | None:
    """Give the value of a function's docstring."""
    body = function.child_by_field_name("body")
    first = body.named_child(0) if body and body.named_child_count else None
    pieces = []
    for string in _plain_strings(data, first) if first else ():
        opening, *_, closing = string.children
        text = data[opening.end_byte : closing.start_byte].decode()
        pieces.append(text if data[string.start_byte] in b"rR" else unescaped(text))
    return "".join(pieces) or None


def _plain_strings(data: bytes, statement: Node) -> list[Node]:
    """Give the plain string literals that a statement is, if it is nothing else."""
    nodes = [statement]
    while len(nodes) == 1 and nodes[0].type in _AROUND_STRINGS:
        nodes = [n for n in nodes[0].children if not n.is_extra and n.type not in "()"]
    is_plain = all(
        node.type == "string" and not data[slice(*node.children[0].byte_range)].strip(b"rRuU\"'")
        for node in nodes
    )
    return nodes if is_plain else []


def _overloads(data: bytes, function: Node, memo: dict[Any, Any]) -> list[Node]:
    """Give the functions of the same name directly above an implementation, marked as overloads."""

    def name(node: Node) -> bytes:
        found = node.child_by_field_name("name")
        return data[slice(*found.byte_range)] if found else b""

    parent = function.parent
    top = parent if parent and parent.type == "decorated_definition" else function
    if _OVERLOAD.search(data[top.start_byte : function.start_byte]):
        return []
    found = []
    while before := top.prev_named_sibling:
        top = before
        if not top.is_extra:
            other = top.child_by_field_name("definition")
            if not other or name(other) != name(function):
                break
            if _OVERLOAD.search(data[top.start_byte : other.start_byte]):
                found.append(other)
    return found[::-1]


def _is_text(statement: Node) -> bool:
    """Say whether a statement only makes a text and drops it, as ``"Fires %s." % kiln`` does."""
    node = statement
    for _ in range(_MAX_DEPTH):
        if node.type not in _ON_STRINGS or not node.named_child_count:
            break
        node = next((child for child in node.named_children if not child.is_extra), node)
    return node.type == "string"


def _statements(body: Node | None) -> list[Node]:
    return [node for node in body.named_children if not node.is_extra] if body else []


def _edits(data: bytes, node: Node) -> Iterator[Edit]:
    """Cut docstrings, and keep each other string of several lines from being dedented."""
    kind, (start, end) = node.type, node.byte_range
    if kind == "module":
        yield from (cut(data, *text.byte_range) for text in _statements(node) if _is_text(text))
    elif kind != "string":
        statements = _statements(node.child_by_field_name("body"))
        # A second string would become the docstring, so all that lead go.
        if docs := list(takewhile(_is_text, statements)):
            span = docs[0].start_byte, docs[-1].end_byte
            yield cut(data, *span) if len(docs) < len(statements) else Edit(*span, b"pass")
    else:
        if data.find(b"\n", start, end) > 0:
            yield Edit(start, end, None)
        if data[start - 1 : start].isspace() and (statement := _statement_at(node)):
            # A docstring that is out of place is an ordinary statement to Python.
            yield Edit(*statement.byte_range, b"pass", sure=False)


def _statement_at(string: Node) -> Node | None:
    """Give the statement that starts with a string, if it does nothing but make a text."""
    node = string
    for _ in range(_MAX_DEPTH):
        if node.type == "expression_statement":
            return node
        parent = node.parent
        if not parent or parent.start_byte != string.start_byte or parent.type not in _ON_STRINGS:
            break
        node = parent
    return None


def _rough_edits(data: bytes, start: int, end: int) -> Iterator[Edit]:
    """Cut the strings that stand where a docstring could, going by the tokens alone."""
    previous, after_definition = b":", True
    for token in _TOKEN.finditer(data, start, end):
        if token["string"]:
            is_operand = previous in (b"(", b"[", b"{", b",", b"=", b"+", b"%", b"return")
            sure = after_definition and (
                previous in (b":", b")") or bool(token["long"] and not is_operand)
            )
            yield Edit(*token.span(), sure=sure)
            after_definition = sure
        elif not token[0].startswith(b"#"):
            previous = token[0]
            after_definition |= previous in (b"def", b"class")


def _is_stub(function: Node) -> bool:
    """Say whether a function holds no more than a docstring and ``...``."""
    return all(
        _is_text(statement) or [node.type for node in statement.children] == ["ellipsis"]
        for statement in _statements(function.child_by_field_name("body"))
    )


DOCS = Docs(
    convention="docstring",
    opening=_opening,
    line_mark=b"#",
    docstring=_docstring,
    signatures=_overloads,
    inner_kinds="module function_definition class_definition string",
    edits=_edits,
    rough_edits=_rough_edits,
    dedent=True,
    test_paths=pattern(r"(?:^|/)conftest\.py$"),
    generated_paths=pattern(r"(?i)_pb2(?:_grpc)?\.pyi?$"),
    is_stub=_is_stub,
)
