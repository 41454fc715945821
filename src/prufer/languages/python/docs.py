"""Python's doc comments, and the files that a dataset leaves out."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from prufer.languages.documenting import Docs, Edit, cut, unescaped
from prufer.languages.markup import (
    first_paragraph,
    without_code_spans,
    without_emphasis,
)
from prufer.languages.patterns import pattern

_SECTION = pattern(
    r"^[ \t]*+(?:>>>|\.\. |@\w|:\w[\w *]*+:(?!`|\w++:`)"
    r"|(?:Arg(?:ument)?s|Parameters|Returns?|Yields|Raises|Examples?|Notes?|See Also)"
    r"(?::[ \t]*+$|[ \t]*+\Z))",
    re.MULTILINE,
)
_ROLE = pattern(r":(?:\w++:){1,2}`(?:~(?:\w*+\.)*+|[!.])?")
_TARGET = pattern(r"(?<=\S)\s++<[^<>`]++>`_{0,2}|(?<=\S)`__?(?!\w)")

_AROUND_STRINGS = ("expression_statement", "parenthesized_expression", "concatenated_string")


def _opening(doc: str) -> str:
    """Give the first paragraph of a Python docstring, less its reStructuredText."""
    text = first_paragraph(doc, _SECTION)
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


def _edits(data: bytes, node: Node) -> Iterator[Edit]:
    """Cut docstrings, and keep each other string of several lines from being dedented."""
    if node.type == "string":
        start, end = node.byte_range
        if data.find(b"\n", start, end) > 0:
            yield Edit(start, end, data[start:end])
    elif body := node.child_by_field_name("body"):
        statements = [n for n in body.named_children if not n.is_extra]
        # A second string would become the docstring, so all that lead go.
        docs = list(takewhile(lambda statement: _plain_strings(data, statement), statements))
        if len(docs) < len(statements) and docs:
            yield cut(data, docs[0].start_byte, docs[-1].end_byte)
        elif docs:
            yield Edit(docs[0].start_byte, docs[-1].end_byte, b"pass")


DOCS = Docs(
    convention="docstring",
    opening=_opening,
    docstring=_docstring,
    inner_kinds="function_definition class_definition string",
    edits=_edits,
    dedent=True,
    test_paths=pattern(r"(?:^|/)conftest\.py$"),
    generated_paths=pattern(r"(?i)_pb2\.py$"),
)
