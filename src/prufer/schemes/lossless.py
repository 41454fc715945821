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

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from prufer.errors import FormatError, PruferError
from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.layout import FORM_BITS, MARKED, MARKED_TEXT, Layout, Scheme, laid_out
from prufer.schemes.sequences import Sequences
from prufer.trees import Forest, Tree
from prufer.trees.columns import Columns
from prufer.trees.strings import in_first_order, intern

ROLES = ":^+="
LEAF, FIRST, FURTHER, TEXT = range(4)
ANY_KIND = -1
"""For `read_trees`, the string of a ``+`` token that does not repeat the open node's kind."""

_MARKS = tuple((role, "") for role in ROLES)
_NO_ROLE = -1

_FAULTS = (
    "",
    f"starts with none of {' '.join(ROLES)}",
    "is a text that follows no leaf or new node",
    "has no finished node to take as a child",
    "has no open node of that kind to add a child to",
    "is the last, but the nodes are not yet joined in one tree",
    "is missing: a tree has at least one",
)


@lean_kernel
def _slots(offsets: Longs, parents: Ints, slots: Ints, ends: Longs, text_ids: Ints) -> None:
    at = 0
    for tree in range(len(offsets) - 1):
        root, n = offsets[tree], offsets[tree + 1] - offsets[tree]
        for leaf in range(n):
            still_open = parents[np.uint64(root + leaf + 1)] if leaf + 1 < n else -1
            node, role = leaf, LEAF
            # A leaf is finished, and so is each node between it and the next node's parent.
            while leaf != still_open:
                row = np.uint64(root + node)
                slots[np.uint64(at)] = node << FORM_BITS | MARKED + role
                slots[np.uint64(at + 1)] = node << FORM_BITS | MARKED_TEXT
                at += 1 + ((role != FURTHER) & (text_ids[row] >= 0))
                if node == 0 or node == still_open:
                    break
                node, role = parents[row], FIRST if node == parents[row] + 1 else FURTHER
        ends[tree + 1] = at


LOSSLESS = Scheme(
    "lossless",
    lambda trees, _: Layout(*laid_out(_slots, trees, 3, trees.text_ids), marks=_MARKS),
    takes=frozenset(),
)


@lean_kernel
def _read(
    roles: Ints, strings: Ints, ends: Longs, offsets: Longs, out: Ints, scratch: Ints
) -> tuple[int, int, int]:
    """Fill the offsets, and `out` with parents, kinds and texts. Give a fault, its tree and token.

    Nodes are first numbered as they are mentioned. A node's number in pre-order is its parent's
    plus the size that the parent had when it took this child.
    """
    parents, kinds, texts, sizes = scratch[0], scratch[1], scratch[2], scratch[3]
    numbers, stack, finished = scratch[4], scratch[5], scratch[6]
    for tree in range(len(ends) - 1):
        n = height = 0
        for i in range(ends[tree], ends[tree + 1]):
            role = roles[i]
            if role == _NO_ROLE:
                return 1, tree, i
            if role == TEXT:
                if i == ends[tree] or roles[i - 1] > FIRST:
                    return 2, tree, i
                texts[n - 1] = strings[i]
                continue
            if role != LEAF and height == 0:
                return 3, tree, i
            height -= role != LEAF
            child, taken = stack[height], n - height - 1
            if role == FURTHER:
                node = stack[max(height - 1, 0)]
                is_other_kind = strings[i] != kinds[node] and strings[i] != ANY_KIND
                if height == 0 or sizes[node] == 1 or is_other_kind:
                    return 4, tree, i
            else:
                node = stack[height] = n
                kinds[n], texts[n], sizes[n] = strings[i], -1, 1
                height, n = height + 1, n + 1
            if role != LEAF:
                parents[child], numbers[child], finished[taken] = node, sizes[node], child
                sizes[node] += sizes[child]
        if height != 1:
            return (5, tree, ends[tree + 1] - 1) if height else (6, tree, ends[tree])
        root = finished[n - 1] = stack[0]
        for i in range(n - 1, -1, -1):
            node = finished[i]
            parent = -1 if node == root else numbers[parents[node]]
            numbers[node] = 0 if node == root else numbers[node] + parent
            row = offsets[tree] + numbers[node]
            out[0, row], out[1, row], out[2, row] = parent, kinds[node], texts[node]
        offsets[tree + 1] = offsets[tree] + n
    return 0, 0, 0


def read_trees(
    roles: Ints,
    strings: Ints,
    ends: Longs,
    table: Sequence[str],
    error: Callable[[int, int, str], PruferError],
) -> Columns:
    """Build the trees from each token's role and its string's index in a table of distinct ones.

    At a fault, raise what `error` makes of the tree, the token's index among all, and the cause.
    """
    offsets = np.zeros(len(ends), np.int64)
    out = np.empty((3, np.count_nonzero(roles <= FIRST)), np.int32)
    scratch = np.empty((7, np.diff(ends).max(initial=0)), np.int32)
    fault, tree, at = _read(roles, strings, ends, offsets, out, scratch)
    if fault:
        raise error(tree, at, _FAULTS[fault])
    return Columns(offsets, out[0], *in_first_order(out[1], out[2], table))


def decode(tokens: Iterable[str]) -> Tree:
    """Give back the tree of a ``lossless`` sequence, which is a list of ``tokens``.

    Tokens that spell no tree raise `FormatError`, with the position of the first wrong one.

    >>> decode([":name", "=x", "^return"])
    <Tree of 2 nodes: return(name='x')>
    """
    if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
        raise FormatError(f"decode takes a list of tokens, not {type(tokens).__name__}")
    tokens = list(tokens)

    def error(_: int, at: int, cause: str) -> FormatError:
        return _malformed(tokens[at : at + 1], at, cause)

    distinct, ids = intern([token if isinstance(token, str) else "" for token in tokens])
    return Tree.of(_read_tokens(distinct, ids, np.array([0, len(ids)]), error))


def decode_batch(batch: Sequences) -> Forest:
    """Give back the trees of a ``batch`` of ``lossless`` sequences, all at once.

    Tokens that spell no tree raise `FormatError`, with the sequence and the position.

    >>> decode_batch(Sequences.from_tokens([[":a"], [":a", "^b"]]))
    <Forest of 2 trees, 3 nodes>
    """
    ends = np.array(batch.offsets, np.int64)

    def error(tree: int, at: int, cause: str) -> PruferError:
        at -= ends[tree]
        return _malformed(batch[tree][at : at + 1], at, cause).within(f"sequence {tree}")

    return Forest.of(_read_tokens(batch.vocabulary.tokens, batch.ids, ends, error))


def _read_tokens(
    tokens: Sequence[str], ids: Ints, ends: Longs, error: Callable[[int, int, str], PruferError]
) -> Columns:
    roles = np.array([ROLES.find(token[:1] or " ") for token in tokens], np.int32)
    table, strings = intern([token[1:] for token in tokens])
    return read_trees(roles.take(ids), strings.take(ids), ends, table, error)


def _malformed(found: list[str], at: int, cause: str) -> FormatError:
    token = f"{found[0]!r:.60}" if found else "the token"
    return FormatError(f"not a lossless sequence: {token} at position {at} {cause}")
