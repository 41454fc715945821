"""Mending what the Java grammar misreads, by showing it a changed text of the same length."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node, Tree

from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.walk import LEAF_SPAN, find, walk
from prufer.languages.java import JAVA

# `(a.b) -` or `(a & b) +`, where the parenthesis follows no name but a keyword.
_MAYBE_NO_CAST = re.compile(
    rb"\((?=[\w\s.&$\x80-\xff]++\)\s*+(?:[-+]|/[*/]))(?:(?<!\w\()(?<!\w \()"
    + b"".join(
        rb"|(?<=%b\()|(?<=%b \()" % (word, word)
        for word in (b"return", b"case", b"yield", b"assert")
    )
    + b")"
)
# Currency signs, and packages named like a contextual keyword.
_REFUSED_IN_NAMES = re.compile(
    rb"\xc2[\xa2-\xa5]|\xe2\x82[\xa0-\xbf]|\b(?:module|open|record|sealed|with)(?= ?\.)"
)
_NAMES = ("type_identifier", "scoped_type_identifier")


def parse_java(data: bytes, parse: Callable[[bytes], Tree]) -> tuple[Node, dict[int, Node]]:
    """Give the root, and by offset the expressions that zeros in its tree stand for."""
    if b"> >" in data:  # datasets that javalang tokenised, as Dataset-1, spell `>>` apart
        data = data.replace(b"> > >", b">>>  ").replace(b"> >", b">> ")
    root = parse(data).root_node
    if root.has_error:
        shown = _REFUSED_IN_NAMES.sub(lambda match: b"$" * len(match[0]), data)
        if shown != data:
            data, root = shown, parse(shown).root_node
    return _mend_casts(data, root, parse) if _MAYBE_NO_CAST.search(data) else (root, {})


def _mend_casts(
    data: bytes, root: Node, parse: Callable[[bytes], Tree]
) -> tuple[Node, dict[int, Node]]:
    """The grammar takes ``(p & q) + z`` and ``(a) - b * c`` for casts of a signed operand.

    Java allows that for primitive types alone. So what is in the parentheses is parsed apart, and
    the source again with a zero in its place.
    """
    operands: dict[int, Node] = {}
    while found := dict(_false_casts(data, root, parse)):
        shown = bytearray(data)
        for start, operand in found.items():
            shown[start : operand.end_byte] = b"0".ljust(operand.end_byte - start)
        data, operands = bytes(shown), operands | found
        root = parse(data).root_node
    return root, operands


def _false_casts(
    data: bytes, root: Node, parse: Callable[[bytes], Tree]
) -> Iterator[tuple[int, Node]]:
    casts = Grammar(JAVA).named("cast_expression")
    for cast in find(root, casts, smallest=1, data=data, mark=_MAYBE_NO_CAST):
        types, value = cast.children_by_field_name("type"), cast.children[-1].start_byte
        signed = data[value] in b"+-" and data[value + 1] != data[value]
        if signed and not cast.has_error and all(node.type in _NAMES for node in types):
            start, end = types[0].start_byte, types[-1].end_byte
            tree = parse(data[start:end] + b";")
            statement = tree.root_node_with_offset(start, types[0].start_point)
            if statement and not statement.has_error:
                yield start, statement.children[0].children[0]


def put_back(events: list[int], operands: dict[int, Node], actions: list[int]) -> list[int]:
    """Replace the events of each zero by those of the expression that it stands for."""
    mended: list[int] = []
    done = 0
    for i, event in enumerate(events):
        if event == LEAF_SPAN and events[i + 1] in operands:
            mended += events[done : i - 1]
            walk(operands[events[i + 1]], actions, mended)
            done = i + 3
    return mended + events[done:]
