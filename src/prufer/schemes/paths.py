"""code2seq's path contexts.

A path joins two leaves by at most `max_edges` edges, through children of its top node that are at
most `max_width` apart. It is three tokens: the left leaf's label, the kinds of all its nodes
joined by bars, and the right leaf's label. Paths are ordered by left leaf and then right leaf.
Where there are more than `sample`, that many are drawn uniformly, by the seed and the tree alone.

There can be quadratically many, so they are counted, and only the drawn ones are looked up.
"""

import numpy as np

from prufer.errors import OptionError
from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, LEAF, LISTED, UNBOUNDED, Layout, Options, Scheme
from prufer.trees.columns import Columns
from prufer.trees.kernels import depths, subtree_sizes

_MOST_NODES = 32  # on one side of a path, by the limit on max_edges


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
def _look_up(parents: Ints, max_edges: int, max_width: int, ranks: Longs, found: Ints) -> int:
    """Write (left, top, right) of the paths with these sorted ranks; give the count of all."""
    sizes, depth = subtree_sizes(parents), depths(parents)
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
def _mix(x: np.uint64) -> np.uint64:
    """SplitMix64's finaliser. Stored rows depend on the draw, so it is not left to a library."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@kernel
def _draw(total: int, sample: int, seed: int) -> Longs:
    """Draw `sample` of `total` ranks, by Floyd's algorithm, and sort them."""
    drawn = np.empty(sample, np.int64)
    taken = np.full(2 * sample, -1, np.int64)  # a hash set
    state = _mix(np.uint64(seed)) + np.uint64(total)
    for i in range(sample):
        top = total - sample + i
        state += np.uint64(0x9E3779B97F4A7C15)
        for rank in (np.int64(_mix(state) % np.uint64(top + 1)), np.int64(top)):
            slot = np.int64(_mix(np.uint64(rank)) % np.uint64(len(taken)))
            while taken[slot] >= 0 and taken[slot] != rank:
                slot = np.int64(slot - 1 if slot else len(taken) - 1)
            if taken[slot] < 0:
                taken[slot] = drawn[i] = rank
                break
    drawn.sort()
    return drawn


@kernel
def _totals(offsets: Longs, parents: Ints, max_edges: int, max_width: int) -> Longs:
    totals = np.empty(len(offsets) - 1, np.int64)
    no_ranks, nowhere = np.empty(0, np.int64), np.empty((0, 3), np.int32)
    for tree in range(len(totals)):
        rows = parents[offsets[tree] : offsets[tree + 1]]
        totals[tree] = _look_up(rows, max_edges, max_width, no_ranks, nowhere)
    return totals


@kernel
def _paths(
    offsets: Longs, parents: Ints, totals: Longs, ends: Longs, settings: tuple[int, int, int, int]
) -> Ints:
    max_edges, max_width, sample, seed = settings
    found = np.empty((ends[-1], 3), np.int32)
    for tree in range(len(totals)):
        out = found[ends[tree] : ends[tree + 1]]
        if totals[tree] > sample:
            ranks = _draw(totals[tree], sample, seed)[: len(out)]
        else:
            ranks = np.arange(len(out))
        _look_up(parents[offsets[tree] : offsets[tree + 1]], max_edges, max_width, ranks, out)
    return found


@kernel
def _route_trie(
    offsets: Longs, all_parents: Ints, kind_ids: Ints, ends: Longs, found: Ints
) -> tuple[Ints, Longs]:
    """Number the paths by their kinds, in a trie whose entry i + 1 is `earlier << 32 | kind`."""
    routes = np.empty(len(found), np.int32)
    trie = {np.int64(-1): 0}
    nodes = np.empty(_MOST_NODES, np.int32)
    for tree in range(len(ends) - 1):
        parents, kinds = all_parents[offsets[tree] :], kind_ids[offsets[tree] :]
        for i in range(ends[tree], ends[tree + 1]):
            left, top, right = found[i, 0], found[i, 1], found[i, 2]
            # Paths in a row often share their way up, which is then looked up once.
            if i == ends[tree] or left != found[i - 1, 0] or top != found[i - 1, 1]:
                up = 0
                while left >= top:
                    up = trie.setdefault(np.int64(up << 32 | kinds[left]), len(trie))
                    left = parents[left]
            count = 0
            while right != top:
                nodes[count], right = right, parents[right]
                count += 1
            route = up
            for j in range(count - 1, -1, -1):
                route = trie.setdefault(np.int64(route << 32 | kinds[nodes[j]]), len(trie))
            routes[i] = route
    entries = np.empty(len(trie), np.int64)
    for entry, number in trie.items():
        entries[number] = entry
    return routes, entries[1:]


def _layout(trees: Columns, options: Options) -> Layout:
    if options.labels == "both":
        raise OptionError("paths has three tokens a path, so it does not take labels='both'")
    columns = trees.offsets, trees.parents
    shape = int(options.max_edges), int(options.max_width)
    sample = UNBOUNDED if options.sample is None else int(options.sample)
    totals = _totals(*columns, *shape)
    lengths = np.diff(options.offsets_for(3 * np.minimum(totals, sample)))
    ends = np.append(0, np.cumsum((lengths + 2) // 3))
    found = _paths(*columns, totals, ends, (*shape, sample, int(options.seed)))
    routes, entries = _route_trie(*columns, trees.kind_ids, ends, found)
    kinds, spelled = trees.strings, [""]
    for earlier, kind in zip(
        (entries >> 32).tolist(), entries.astype(np.int32).tolist(), strict=True
    ):
        spelled.append(f"{spelled[earlier]}|{kinds[kind]}" if earlier else kinds[kind])
    slots = found << FORM_BITS | np.array([LEAF, LISTED, LEAF], np.int32)
    return Layout(slots.ravel(), 3 * ends, spelled, routes)


PATHS = Scheme(
    "paths",
    _layout,
    frozenset({"labels", "subtokens", "max_length", "max_edges", "max_width", "sample", "seed"}),
    joins_subtokens=True,
)
