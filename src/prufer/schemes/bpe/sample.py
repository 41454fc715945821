"""The trees that a tokenizer is fitted on.

Merges need their whole input in memory, so a large input is sampled. The sample is the distinct
trees with the lowest hashes, and so does not depend on the order or the batches of the input.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from prufer.errors import TreeError
from prufer.jit import Bytes, Ints, Longs, kernel
from prufer.schemes.hashing import mix
from prufer.trees import Forest
from prufer.trees.columns import Columns, first_of_each, joined, with_trees
from prufer.trees.nodes import Nodes
from prufer.trees.strings import to_utf8

MOST_SYMBOLS = 20_000_000
_MOST_PARTS = 10_000  # single trees take far more memory than their rows


class _Part(NamedTuple):
    trees: Columns
    hashes: Longs
    sizes: Longs


def sample_of(forests: Iterable[Nodes], most: int = MOST_SYMBOLS) -> Forest:
    """Give the distinct trees or, if they have more than about `most` symbols, that many."""
    parts, size, highest = [_part(Forest().columns)], 0, np.iinfo(np.int64).max
    for i, forest in enumerate(forests):
        if not isinstance(forest, Nodes):
            raise TreeError(f"item {i} is a {type(forest).__name__}, not a Tree or a Forest")
        part = _part(Columns(*forest.columns[:5]))
        parts.append(_chosen(part, _lowest(part.hashes, part.sizes, most, highest)))
        size += parts[-1].sizes.sum()
        if size > most * 5 // 4 or len(parts) > _MOST_PARTS:
            parts = [_thinned(parts, most, highest)]
            if (size := parts[0].sizes.sum()) >= most:
                highest = parts[0].hashes.max()
    return Forest.of(_thinned(parts, most, highest).trees)


def without_long_tails(symbols: Ints, ends: Longs) -> tuple[Ints, Longs]:
    """Cut each tree's symbols to ten times the median tree's, though not to fewer than 1,000.

    The longest trees are generated tables, whose merges are of no use elsewhere. In the JDK they
    hold about half of all symbols.
    """
    lengths = np.diff(ends)
    most = max(10 * int(np.median(lengths)), 1000)
    return first_of_each(symbols, ends, most), np.append(0, np.minimum(lengths, most).cumsum())


def _lowest(hashes: Longs, sizes: Longs, most: int, highest: int) -> Longs:
    """Take trees by rising hash, until they reach the size `most` or the hash passes `highest`."""
    distinct, firsts = np.unique(hashes, return_index=True)
    firsts = firsts[distinct <= highest]
    return np.sort(firsts[: np.searchsorted(sizes[firsts].cumsum(), most) + 1])


def _chosen(part: _Part, indices: Longs) -> _Part:
    if len(indices) == len(part.hashes):
        return part
    return _Part(with_trees(part.trees, indices), part.hashes[indices], part.sizes[indices])


def _thinned(parts: list[_Part], most: int, highest: int) -> _Part:
    trees, hashes, sizes = zip(*parts, strict=True)
    whole = _Part(joined(trees), np.concatenate(hashes), np.concatenate(sizes))
    return _chosen(whole, _lowest(whole.hashes, whole.sizes, most, highest))


def _part(trees: Columns) -> _Part:
    labels = trees.kind_ids, trees.text_ids, *to_utf8(trees.strings)
    return _Part(trees, *_hashes_and_sizes(trees.offsets, trees.parents, *labels))


@kernel
def _hashes_and_sizes(
    offsets: Longs, parents: Ints, kind_ids: Ints, text_ids: Ints, data: Bytes, starts: Longs
) -> tuple[Longs, Longs]:
    """A size is about a tree's number of symbols. Kinds count little, as most will be known."""
    of_strings = np.zeros(len(starts), np.uint64)  # the last is for no text
    for string in range(len(starts) - 1):
        mixed = np.uint64(1)
        for at in range(starts[string], starts[string + 1]):
            mixed = mix(mixed + data[at])
        of_strings[string] = mixed
    hashes, sizes = np.empty(len(offsets) - 1, np.int64), np.zeros(len(offsets) - 1, np.int64)
    for tree in range(len(hashes)):
        mixed = np.uint64(0)
        for row in range(offsets[tree], offsets[tree + 1]):
            kind, text = kind_ids[row], text_ids[row]
            label = mix(of_strings[kind] + np.uint64(parents[row])) + of_strings[text]
            mixed = mix(mixed ^ label)
            sizes[tree] += 1 + (starts[kind + 1] - starts[kind]) // 16
            if text >= 0:
                sizes[tree] += 2 + starts[text + 1] - starts[text]
        hashes[tree] = mixed
    return hashes, sizes
