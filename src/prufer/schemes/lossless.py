"""A Prüfer sequence of tokens from which the tree comes back.

If the root is kept to the end, the Prüfer code of a tree numbered in pre-order removes its nodes
in post-order. So for each node but the root, in post-order, this scheme writes the node itself if
it is a leaf, and then its parent. A token's first character is its role and the rest is verbatim,
so no kind or text needs escaping:

========  =============================================================
``:kind``  a leaf
``^kind``  the node just finished is the first child of a new node
``+kind``  the node just finished is a further child of the open node
``=text``  the text of the leaf or the new node just before
========  =============================================================

>>> from prufer import Tree, encode
>>> tree = Tree.from_nested(("sum", (("name", "x"),), "plus"))
>>> encode(tree)
[':name', '=x', '^sum', ':plus', '+sum']
>>> decode(_) == tree
True
"""

from collections.abc import Iterable

import numpy as np

from prufer.errors import FormatError
from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, MARKED, MARKED_TEXT, Layout, Scheme
from prufer.trees import Tree
from prufer.trees.columns import Columns, in_first_order, intern
from prufer.trees.kernels import is_leaf, preorder

_MARKS = ":^+="
_LEAF, _FIRST, _FURTHER, _TEXT = range(4)

_FAULTS = (
    "",
    "is a text that follows no leaf or new node",
    "has no finished node to take as a child",
    "has no open node of that kind to add a child to",
    "is the last, but the nodes are not yet joined in one tree",
)


@kernel
def _slots(offsets: Longs, all_parents: Ints, text_ids: Ints) -> tuple[Ints, Longs]:
    slots = np.empty(3 * len(all_parents) + 1, np.int32)
    ends = np.zeros(len(offsets), np.int64)
    at = 0
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        texts = text_ids[offsets[tree] : offsets[tree + 1]]
        for leaf in range(len(parents)):
            if not is_leaf(parents, leaf):
                continue
            slots[at] = leaf << FORM_BITS | MARKED + _LEAF
            slots[at + 1] = leaf << FORM_BITS | MARKED_TEXT
            at += 1 + (texts[leaf] >= 0)
            # The leaf is finished, and so is each node between it and the next node's parent.
            node, still_open = leaf, parents[leaf + 1] if leaf + 1 < len(parents) else -1
            while node > 0 and node != still_open:
                parent = parents[np.uint32(node)]
                first = node == parent + 1
                slots[at] = parent << FORM_BITS | MARKED + (_FIRST if first else _FURTHER)
                slots[at + 1] = parent << FORM_BITS | MARKED_TEXT
                at += 1 + (first & (texts[np.uint32(parent)] >= 0))
                node = parent
        ends[tree + 1] = at
    return slots[:at], ends


LOSSLESS = Scheme(
    "lossless",
    lambda trees, _: Layout(*_slots(trees.offsets, trees.parents, trees.text_ids), marks=_MARKS),
    takes=frozenset(),
)


@kernel
def _read(roles: Ints, strings: Ints) -> tuple[int, int, Longs, Ints, Ints]:
    """Give a fault and its position, or the root and the columns in order of first mention."""
    parents = np.empty(len(roles), np.int64)
    kind_ids = np.empty(len(roles), np.int32)
    text_ids = np.empty(len(roles), np.int32)
    stack = np.empty(len(roles), np.int32)
    has_children = np.empty(len(roles), np.bool_)
    n = height = 0
    for i in range(len(roles)):
        role = roles[i]
        if role == _TEXT:
            if i == 0 or roles[i - 1] > _FIRST:
                return 1, i, parents, kind_ids, text_ids
            text_ids[n - 1] = strings[i]
            continue
        if role != _LEAF:
            if height == 0:
                return 2, i, parents, kind_ids, text_ids
            height -= 1
            parents[stack[height]] = n
        if role == _FURTHER:
            parent = stack[max(height - 1, 0)]
            if height == 0 or not has_children[parent] or kind_ids[parent] != strings[i]:
                return 3, i, parents, kind_ids, text_ids
            parents[stack[height]] = parent
        else:
            parents[n], kind_ids[n], text_ids[n] = -1, strings[i], -1
            has_children[n], stack[height] = role == _FIRST, n
            height += 1
            n += 1
    if height > 1:
        return 4, len(roles) - 1, parents, kind_ids, text_ids
    return 0, stack[0], parents[:n], kind_ids[:n], text_ids[:n]


def decode(tokens: Iterable[str]) -> Tree:
    """Give back the tree of a ``lossless`` sequence, or raise `FormatError` with the position."""
    if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
        raise FormatError(f"decode takes a list of tokens, not {type(tokens).__name__}")
    tokens = list(tokens)
    if not tokens:
        raise FormatError("the token at position 0 is missing: a tree has at least one")
    try:
        distinct, ids = intern(tokens)
        roles = np.array([_MARKS.index(str.__getitem__(token, 0)) for token in distinct], np.int32)
    except (TypeError, ValueError, IndexError):
        marked = (isinstance(token, str) and token.startswith(tuple(_MARKS)) for token in tokens)
        at = list(marked).index(False)
        raise _malformed(tokens, at, f"starts with none of {' '.join(_MARKS)}") from None
    table, strings = intern([token[1:] for token in distinct])
    fault, at, parents, kind_ids, text_ids = _read(roles[ids], strings[ids])
    if fault:
        raise _malformed(tokens, at, _FAULTS[fault])
    order, renumbered = preorder(parents, at)
    labels = in_first_order(kind_ids[order], text_ids[order], table)
    return Tree.of(Columns(np.array([0, len(order)]), renumbered, *labels))


def _malformed(tokens: list[str], at: int, cause: str) -> FormatError:
    return FormatError(f"not a lossless sequence: {tokens[at]!r:.60} at position {at} {cause}")
