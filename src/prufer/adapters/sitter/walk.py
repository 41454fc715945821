"""The walks over tree-sitter's nodes. They are the hot spot, so they do as little as they can."""

import re
from collections.abc import Container
from typing import Any

from tree_sitter import Node

from prufer.adapters.sitter.grammar import ENTER, SPAN_AND_ENTER

# Events. A kind id starts a node. A token is then complete, and any other node is open until it
# is closed. The marks that give a span are followed by two offsets, and TREE by their base.
CLOSE, LEAF_SPAN, OPEN_SPAN, TREE = -1, -2, -3, -4


def walk(root: Node, actions: list[int], events: list[int]) -> None:
    """Append the events of a subtree."""
    cursor: Any = root.walk()
    while True:
        kind = cursor.node.kind_id
        events.append(kind)
        if action := actions[kind]:
            if action == ENTER and cursor.goto_first_child():
                continue
            node = cursor.node
            if action == SPAN_AND_ENTER and cursor.goto_first_child():
                events += (OPEN_SPAN, node.start_byte, node.end_byte)
                continue
            events.append(LEAF_SPAN)
            events.append(node.start_byte)
            events.append(node.end_byte)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            events.append(CLOSE)


def find(
    root: Node,
    kinds: Container[int],
    *,
    smallest: int,
    data: bytes = b"",
    mark: re.Pattern[bytes] | None = None,
) -> list[Node]:
    """Give the nodes of these kinds in pre-order.

    Subtrees of `smallest` nodes or fewer are not entered, nor those whose `data` lacks the `mark`.
    A query would be no quicker, takes long to compile, and misses what lies deeper than 65,535.
    """
    next_mark = -1
    cursor: Any = root.walk()
    found = []
    while True:
        node = cursor.node
        if node.kind_id in kinds:
            found.append(node)
        if node.descendant_count > smallest:
            if mark and next_mark < (start := node.start_byte):
                next_mark = match.start() if (match := mark.search(data, start)) else len(data)
            if (not mark or next_mark < node.end_byte) and cursor.goto_first_child():
                continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return found
