"""The source of a tree, in pieces that each belong to one node."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prufer.files import printable
from prufer.jit import Ints

_CHARACTERS_A_NODE = 200  # real code has about 10, so this cuts only long comments and literals


class Piece(NamedTuple):
    """Printable text, where it starts in the source, and the innermost node that holds it."""

    text: str
    start: int
    node: int


def excerpt(source: str, spans: Ints, drawn: int) -> tuple[list[list[Piece]], bool]:
    """Give the lines of the first ``drawn`` nodes, unindented, and whether they are the whole."""
    first, end = int(spans.min()), int(spans.max())
    last = int(spans[drawn, 0]) if drawn < len(spans) else end
    last = min(max(last, first), first + _CHARACTERS_A_NODE * max(drawn, 100))
    before = source[max(source.rfind("\n", 0, first), source.rfind("\r", 0, first)) + 1 : first]
    indent = before[: len(before) - len(before.lstrip(" \t"))]

    within = spans[:drawn].clip(first, last)
    cuts = np.unique(np.append(within, [first, last]))
    owners = np.zeros(len(cuts), np.int64)
    for node, (low, high) in enumerate(np.searchsorted(cuts, within).tolist()):
        owners[low:high] = node  # in pre-order, inner nodes come later and so paint over outer ones

    lines: list[list[Piece]] = [[]]
    for (start, stop), node in zip(pairwise(cuts.tolist()), owners.tolist(), strict=False):
        for i, text in enumerate(re.split(r"\r\n?|\n", source[start:stop])):
            if i:
                lines.append([])
            if shown := text.removeprefix(indent) if i else text:
                lines[-1].append(Piece(printable(shown.replace("\t", "    ")), start, node))
    while lines and not any(piece.text.strip() for piece in lines[-1]):
        lines.pop()
    return lines, last == end
