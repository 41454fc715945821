"""Putting the expressions that were parsed apart back into a walk's events."""

from tree_sitter import Node

from prufer.adapters.sitter.walk import LEAF_SPAN, walk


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
