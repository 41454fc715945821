"""code2seq's path contexts.

A path joins two leaves by at most `max_edges` edges, through children of its top node that are at
most `max_width` apart. It is three tokens: the left leaf's label, the kinds of all its nodes
joined by bars, and the right leaf's label. Paths are ordered by left leaf and then right leaf.
Where there are more than `sample`, that many are drawn uniformly, by the seed and the tree alone.

A kind may itself hold a bar. With `escape`, each ``|`` and ``%`` within a kind or a word is
percent-encoded, so that `split_parts` can take a token apart again.

The number of paths can grow with the square of the leaves. So they are first counted, and only the
ones that are drawn are looked up.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from prufer.errors import OptionError
from prufer.jit import Ints, Longs, kernel, lean_kernel
from prufer.schemes.hashing import FREE, empty_table, mix, slot_of
from prufer.schemes.layout import (
    FORM_BITS,
    LEAF,
    LISTED,
    SHARED_OPTIONS,
    UNBOUNDED,
    Layout,
    Options,
    Scheme,
)
from prufer.trees import structure
from prufer.trees.columns import Columns

Shape = tuple[Ints, Ints, Ints]
"""Each node's parent, size and depth."""

_MOST_NODES = 32  # on one side of a path, by the limit on max_edges


def join_parts(parts: Iterable[str], *, escape: bool) -> str:
    """Make one token of a path's kinds, or of a label's words."""
    if escape:
        parts = [part.replace("%", "%25").replace("|", "%7C") for part in parts]
    return "|".join(parts)


def split_parts(token: str) -> list[str]:
    """Give the kinds of a path, or the words of a label, that was written with ``escape=True``.

    >>> from prufer import encode, parse
    >>> tokens = encode(parse("a | b", "python"), "paths", escape=True)
    >>> tokens[1], split_parts(tokens[1])
    ('identifier|binary_operator|%7C', ['identifier', 'binary_operator', '|'])
    """
    return [part.replace("%7C", "|").replace("%25", "%") for part in token.split("|")]


@kernel
def _leaves_within(parents: Ints, sizes: Ints, max_edges: int) -> Ints:
    """Count, for each node and each d, its leaves that lie at most d edges below it."""
    counts = np.zeros((len(parents), max_edges - 1), np.int32)
    for node in range(len(parents) - 1, 0, -1):
        for d in range(max_edges - 1):
            counts[node, d] += sizes[node] == 1
            if d + 2 < max_edges:
                counts[parents[node], d + 1] += counts[node, d]
    return counts


@kernel
def _look_up(shape: Shape, max_edges: int, max_width: int, ranks: Longs, found: Ints) -> int:
    """Write (left, top, right) of the paths with these sorted ranks; give the count of all."""
    parents, sizes, depth = shape
    within = _leaves_within(parents, sizes, max_edges)
    rank = done = 0
    wanted = ranks[0] if len(ranks) else UNBOUNDED
    for left in range(1, len(parents)):
        if sizes[left] > 1:
            continue
        branch = left
        for reach in range(max_edges - 2, max(max_edges - 2 - depth[left], -1), -1):
            top, node = parents[branch], branch + sizes[branch]
            for _ in range(max_width):
                if node == top + sizes[top]:
                    break
                end, floor = node + sizes[node], depth[node] + reach
                while node < end:
                    count = within[node, floor - depth[node]]
                    if wanted >= rank + count:
                        rank += count
                        node += sizes[node]
                        continue
                    if sizes[node] == 1:
                        found[done, 0], found[done, 1], found[done, 2] = left, top, node
                        rank += 1
                        done += 1
                        wanted = ranks[done] if done < len(ranks) else UNBOUNDED
                    node += 1
            branch = top
    return rank


@kernel
def _draw(total: int, sample: int, seed: int) -> Longs:
    """Draw `sample` of `total` ranks, by Floyd's algorithm, and sort them."""
    drawn = np.empty(sample, np.int64)
    taken = np.full(2 * sample, -1, np.int64)  # a hash set
    state = mix(np.uint64(seed)) + np.uint64(total)
    for i in range(sample):
        top = total - sample + i
        state += np.uint64(0x9E3779B97F4A7C15)
        for rank in (np.int64(mix(state) % np.uint64(top + 1)), np.int64(top)):
            slot = np.int64(mix(np.uint64(rank)) % np.uint64(len(taken)))
            while taken[slot] >= 0 and taken[slot] != rank:
                slot = np.int64(slot - 1 if slot else len(taken) - 1)
            if taken[slot] < 0:
                taken[slot] = drawn[i] = rank
                break
    drawn.sort()
    return drawn


@kernel
def _rows_of(shape: Shape, offsets: Longs, tree: int) -> Shape:
    start, end = offsets[tree], offsets[tree + 1]
    return shape[0][start:end], shape[1][start:end], shape[2][start:end]


@kernel
def _totals(offsets: Longs, shape: Shape, max_edges: int, max_width: int) -> Longs:
    totals = np.empty(len(offsets) - 1, np.int64)
    no_ranks, nowhere = np.empty(0, np.int64), np.empty((0, 3), np.int32)
    for tree in range(len(totals)):
        rows = _rows_of(shape, offsets, tree)
        totals[tree] = _look_up(rows, max_edges, max_width, no_ranks, nowhere)
    return totals


@kernel
def _paths(
    offsets: Longs, shape: Shape, totals: Longs, ends: Longs, settings: tuple[int, int, int, int]
) -> Ints:
    max_edges, max_width, sample, seed = settings
    found = np.empty((ends[-1], 3), np.int32)
    for tree in range(len(totals)):
        out = found[ends[tree] : ends[tree + 1]]
        if totals[tree] > sample:
            ranks = _draw(totals[tree], sample, seed)[: len(out)]
        else:
            ranks = np.arange(len(out))
        _look_up(_rows_of(shape, offsets, tree), max_edges, max_width, ranks, out)
    return found


@lean_kernel
def _step(trie: Longs, entries: Longs, count: int, route: int, kind: int) -> tuple[int, int]:
    """Give the number of a route with one more kind at its end, and the new count of routes."""
    key = route << 32 | kind
    slot = slot_of(trie, key)
    if trie[slot, 0] == FREE:
        trie[slot, 0], trie[slot, 1], entries[count] = key, count + 1, key
        count += 1
    return trie[slot, 1], count


@kernel
def _number_routes(
    offsets: Longs,
    all_parents: Ints,
    kind_ids: Ints,
    ends: Longs,
    found: Ints,
    routes: Ints,
    trie: Longs,
    entries: Longs,
) -> int:
    """Number the paths by their kinds, and count the routes; -1 means that the trie is too small.

    Route 0 is empty, and route i + 1 is ``entries[i]``: ``earlier route << 32 | last kind``.
    """
    nodes = np.empty(_MOST_NODES, np.int32)
    zero: Any = np.int64(0)  # for a literal 0, numba would compile `_step` once more
    count = up = zero
    for tree in range(len(ends) - 1):
        parents, kinds = all_parents[offsets[tree] :], kind_ids[offsets[tree] :]
        for i in range(ends[tree], ends[tree + 1]):
            if count + 2 * _MOST_NODES > len(entries):
                return -1
            left, top, right = found[i, 0], found[i, 1], found[i, 2]
            # Paths in a row often share their way up, which is then looked up once.
            if i == ends[tree] or left != found[i - 1, 0] or top != found[i - 1, 1]:
                up = zero
                while left >= top:
                    up, count = _step(trie, entries, count, up, kinds[left])
                    left = parents[left]
            below = 0
            while right != top:
                nodes[below], right = right, parents[right]
                below += 1
            route = up
            for j in range(below - 1, -1, -1):
                route, count = _step(trie, entries, count, route, kinds[nodes[j]])
            routes[i] = route
    return int(count)


def _routes(trees: Columns, ends: Longs, found: Ints, escape: bool) -> tuple[list[str], Ints]:
    """Give the spelling of each distinct route, and each path's route."""
    routes = np.empty(len(found), np.int32)
    arrays = trees.offsets, trees.parents, trees.kind_ids, ends, found, routes
    room, count = min(4 * len(found), 1 << 17) + 4 * _MOST_NODES, -1
    while count < 0:
        entries = np.empty(room, np.int64)
        count = _number_routes(*arrays, empty_table(room), entries)
        room *= 4
    earlier, last = (entries[:count] >> 32).tolist(), entries[:count].astype(np.int32).tolist()
    kinds = {kind: join_parts([trees.strings[kind]], escape=escape) for kind in set(last)}
    spelled = [""]
    for route, kind in zip(earlier, last, strict=True):
        spelled.append(f"{spelled[route]}|{kinds[kind]}" if route else kinds[kind])
    return spelled, routes


def _layout(trees: Columns, options: Options) -> Layout:
    if options.labels == "both":
        raise OptionError("paths has three tokens a path, so it does not take labels='both'")
    sizes, depths = (structure.node_column(trees, of) for of in (structure.sizes, structure.depths))
    shape = trees.parents, sizes, depths
    reach = int(options.max_edges), int(options.max_width)
    sample = UNBOUNDED if options.sample is None else int(options.sample)
    totals = _totals(trees.offsets, shape, *reach)
    lengths = np.diff(options.offsets_for(3 * np.minimum(totals, sample)))
    ends = np.append(0, np.cumsum((lengths + 2) // 3))
    found = _paths(trees.offsets, shape, totals, ends, (*reach, sample, int(options.seed)))
    slots = found << FORM_BITS | np.array([LEAF, LISTED, LEAF], np.int32)
    return Layout(slots.ravel(), 3 * ends, *_routes(trees, ends, found, options.escape))


_OWN_OPTIONS = {"max_edges", "max_width", "sample", "seed", "escape"}
PATHS = Scheme("paths", _layout, SHARED_OPTIONS | _OWN_OPTIONS, joins_subtokens=True)
