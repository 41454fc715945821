"""Rust's doc comments, and the files that a dataset leaves out."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from prufer.languages.documenting import Docs, Edit, cut, unescaped
from prufer.languages.markup import (
    first_paragraph,
    uncommented,
    without_markdown,
    without_name_links,
)
from prufer.languages.patterns import pattern

_DOC = pattern(rb"///(?!/)|/\*\*(?![*/])|#!?\[\s*+(?:cfg_attr\b[^#\]]*?\b)?doc\s*+=")
_TEXT = pattern(r'#\[\s*doc\s*=\s*(?:r(#*+)"(.*)"\1|"(.*)")\s*\]', re.DOTALL)
_TEST = pattern(
    rb"#!?\[\s*+(?:cfg\(\s*+(?:all\((?:[^()]|\([^()]*+\)){0,200}?(?<=[\s(,]))?test\s*+[,)]"
    rb"|(?:\w++::)*+(?:(?:\w+_)?test|rstest|test_case|bench|quickcheck|proptest)\s*+[(\]])"
)
_HEADING = pattern(r"^[ \t]*+(?:#++ |```|\[[^\[\]\n]++\]: )", re.MULTILINE)


def _opening(doc: str) -> str:
    """Give the first paragraph of a Rust doc comment."""
    return without_markdown(without_name_links(first_paragraph(uncommented(doc), _HEADING)))


def _joined(pieces: list[bytes]) -> str | None:
    """Join the doc comments and doc attributes, which may stand anywhere among attributes."""
    lines: list[str] = []
    for doc in (piece.decode() for piece in pieces if _DOC.match(piece)):
        if doc.startswith("//"):
            lines.append(doc)
        elif string := _TEXT.fullmatch(doc):
            text = string[2] or unescaped(string[3] or "")
            lines.append("///" + text.replace("\n", "\n///"))
        elif doc.startswith("/*") and not lines:
            return doc
        else:
            break  # a macro or a condition makes the text
    return "\n".join(lines) or None


def _edits(data: bytes, node: Node) -> Iterator[Edit]:
    """Cut a comment or an attribute if it is a doc, even that of a nested item."""
    if _DOC.match(data, *node.byte_range):
        yield cut(data, *node.byte_range)


def _inline_tests(data: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """Give the spans of the items that are marked ``#[test]`` or ``#[cfg(test)]``."""
    end = 0
    for mark in _TEST.finditer(data):
        node = root.descendant_for_byte_range(mark.start(), mark.start() + 1)
        if mark.start() < end or not node or node.type != "#" or not (parent := node.parent):
            continue
        if parent.type == "inner_attribute_item":
            end = (parent.parent or root).end_byte
        else:
            # In a macro's block an item is a row of tokens, which ends as any item does.
            node = parent if parent.type == "attribute_item" else node
            while node := node.next_sibling:
                end = node.end_byte
                if not node.is_extra and data[end - 1] in b"};,":
                    break
        yield mark.start(), end


DOCS = Docs(
    convention="rustdoc",
    opening=_opening,
    start=_DOC,
    joined=_joined,
    inner_kinds="line_comment block_comment attribute_item inner_attribute_item",
    edits=_edits,
    inner_mark=_DOC,
    inline_tests=_inline_tests,
    same_tree_alone=True,
)
