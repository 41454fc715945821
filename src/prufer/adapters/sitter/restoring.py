"""Putting the spans that a parser was not shown back into a tree's visits."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from tree_sitter import Node

from prufer.adapters.sitter.walk import DEPTH, END, FIELD, KIND, START
from prufer.jit import Ints
from prufer.languages.mending import Hidden


def restored(
    visits: Ints,
    hidden: Sequence[Hidden],
    shift: int,
    comments: frozenset[int],
    kind_id: Callable[[str], int],
    walk: Callable[[Node, int], Ints],
) -> Ints:
    """Give one tree's visits, which must all have spans, with the hidden spans as leaves.

    `shift` is what was added to the visits' offsets, `kind_id` numbers a leaf's kind, and `walk`
    gives the visits of a span's own tree at a given depth.
    """
    starts, ends = np.array([span[:2] for span in hidden]).T + shift
    # A stand-in may be shorter than its span, or be several tokens.
    within = np.searchsorted(starts, visits[:, END]) - 1
    cut_short = (within >= 0) & (visits[:, END] <= ends[within])
    visits[cut_short, END] = ends[within[cut_short]]
    visits = visits[~(cut_short & (visits[:, START] > starts[within]))]

    # The pieces are gathered from the end, as a span that leads a node moves that node's start.
    pieces: list[Ints] = []
    depths, done = [*visits[:, DEPTH].tolist(), 0], len(visits)
    following = (np.searchsorted(np.maximum.accumulate(visits[1:, START]), starts) + 1).tolist()
    for span, row in zip(reversed(hidden), reversed(following), strict=True):
        start, end, leaf = span.start + shift, span.end + shift, row
        while leaf < done and depths[leaf + 1] > depths[leaf]:
            leaf += 1
        field, depth, after = 0, max(depths[row], 1), row
        if leaf < done and visits[leaf, START] == start < visits[leaf, END]:
            if not span.kind and not span.tree:
                continue
            row, after, depth, field = leaf, leaf + 1, depths[leaf], visits[leaf, FIELD]
        elif row > 1 and depths[row] <= depths[row - 1] and visits[row - 1, END] > start:
            continue  # it lies inside a leaf, whose text has it
        elif span.leads and _opened_at(visits, depths, row, done, comments):
            visits[row, START] = start
            row = after = row + 1
            depth += 1
        made = np.array([[kind_id(span.kind), depth, start, end, 0]], np.int32)
        made = walk(span.tree, depth) if span.tree else made
        made[0, FIELD] = field
        pieces += visits[after:done], made
        done = row
    return np.concatenate([visits[:done], *reversed(pieces)])


def _opened_at(
    visits: Ints, depths: list[int], row: int, end: int, comments: frozenset[int]
) -> bool:
    """Say whether an inner node comes next, and if so move it to `row`, around any comments."""
    node = row
    while node < end and visits[node, KIND] in comments and depths[node + 1] == depths[row]:
        node += 1
    if node == end or depths[node + 1] <= depths[node]:
        return False
    if node > row:
        visits[row:node, DEPTH] += 1
        visits[row : node + 1] = np.roll(visits[row : node + 1], 1, axis=0)
        depths[row : node + 1] = visits[row : node + 1, DEPTH].tolist()
    return True


def tokens_around(
    root: Node, parts: list[Node], start: int, end: int, whole: frozenset[int]
) -> Iterator[Hidden]:
    """Give the tokens within a span that lie in none of the parts. `whole` kinds are one token."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node in parts:
            continue
        if node.child_count and node.kind_id not in whole:
            children = node.children
            first = bisect_left(children, start + 1, key=lambda child: child.end_byte)
            stack += reversed(
                children[first : bisect_left(children, end, key=lambda c: c.start_byte)]
            )
        elif start <= node.start_byte < node.end_byte <= end:
            yield Hidden(node.start_byte, node.end_byte, node.type)
