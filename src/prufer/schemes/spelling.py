"""From a scheme's slots to tokens. The options that schemes share take effect here.

Kernels work on *symbols*. The layout's literals come first, and then a *band* of symbols for each
way to write the forest's strings: as they are, as subtokens, and inside each of the layout's
marks. Python spells each distinct symbol once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prufer.errors import LimitError
from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import (
    CLOSE,
    FORM_BITS,
    LEAF,
    LISTED,
    MARKED,
    MARKED_TEXT,
    MAX_NODES,
    NO_INTS,
    OPEN,
    TEXT,
    Layout,
    Options,
    Scheme,
)
from prufer.schemes.paths import join_parts
from prufer.schemes.words import words_of
from prufer.subtokens import subtokens
from prufer.trees.columns import Columns
from prufer.trees.nodes import Nodes
from prufer.trees.strings import intern, pick

_WHOLE, _SPLIT, _FIRST_MARK = range(3)  # the bands
_UNMARKED = (("", ""),) * _FIRST_MARK


class Spelled(NamedTuple):
    """Tokens as indices into `words`, which may hold unused and repeated ones."""

    ids: Ints
    offsets: Longs
    words: Sequence[str]
    nodes: Ints


def spell(trees: Nodes, scheme: Scheme, options: Options, *, nodes: bool = False) -> Spelled:
    """Lay the trees out by the scheme, and write the slots as the options say."""
    columns = trees.columns
    layout = lay_out(columns, scheme, options)
    ids, offsets, node_ids = _symbols(columns, layout, options, nodes)
    strings = columns.strings
    if scheme.joins_subtokens:
        whole = [join_parts([s], escape=True) for s in strings] if options.escape else strings
        split = trees.remember(_joined_words, options.escape) if options.subtokens else ()
        return Spelled(ids, offsets, (*layout.literals, *whole, *split), node_ids)
    if not layout.marks and not options.subtokens:
        return Spelled(ids, offsets, (*layout.literals, *strings), node_ids)

    band, first = len(strings), len(layout.literals)
    symbols = _renumber(ids, first + band * (_FIRST_MARK + len(layout.marks)))
    if not options.subtokens:
        return Spelled(ids, offsets, _written(symbols, layout, strings), node_ids)

    # Each symbol stands for a run of `pieces`: a text for its words, and any other for itself.
    words = trees.remember(words_of)
    is_split = (symbols - first) // max(band, 1) == _SPLIT
    others = _written(symbols[~is_split], layout, strings)
    runs = np.empty((len(symbols), 2), np.int64)
    runs[is_split] = words.runs[symbols[is_split] - first - band]
    runs[~is_split] = len(words.ids) + np.arange(len(others))[:, None] + (0, 1)
    pieces = np.append(words.ids, np.arange(len(others), dtype=np.int32) + len(words.table))
    new_offsets = options.offsets_for(_expanded_lengths(ids, offsets, runs))
    ids, node_ids = _expand(ids, offsets, node_ids, runs, pieces, new_offsets)
    return Spelled(ids, new_offsets, (*words.table, *others), node_ids)


def lay_out(columns: Columns, scheme: Scheme, options: Options) -> Layout:
    """Give the scheme's slots, or refuse a tree whose node numbers do not fit into one."""
    if len(columns.parents) > MAX_NODES and np.diff(columns.offsets).max() > MAX_NODES:
        raise LimitError(f"a tree has more than {MAX_NODES:,} nodes")
    return scheme.layout(columns, options)


def compacted(spelled: Spelled) -> Spelled:
    """Keep each word that is in use once, in order of first appearance."""
    words = pick(spelled.words, _renumber(spelled.ids, len(spelled.words)).tolist())
    if len(set(words)) == len(words):
        return spelled._replace(words=words)
    words, new_ids = intern(words)
    return spelled._replace(ids=new_ids.take(spelled.ids), words=words)


def _written(symbols: Ints, layout: Layout, strings: tuple[str, ...]) -> Sequence[str]:
    """Spell symbols that are not split into words."""
    if not layout.marks:
        return pick((*layout.literals, *strings), symbols.tolist())
    marks, band = (*_UNMARKED, *layout.marks), len(strings)
    return [strings[symbol % band].join(marks[symbol // band]) for symbol in symbols.tolist()]


def _joined_words(columns: Columns, escape: bool) -> list[str]:
    return [join_parts(subtokens(string), escape=escape) for string in columns.strings]


def _symbols(
    columns: Columns, layout: Layout, options: Options, with_nodes: bool
) -> tuple[Ints, Longs, Ints]:
    """Give each token's symbol, the sequences' offsets and, on request, each token's node."""
    both = options.labels == "both"
    # A token is written no later than its slot is read, unless a slot can give two.
    ids = np.empty(2 * layout.offsets[-1], np.int32) if both else layout.slots
    nodes = np.empty(len(ids), np.int32) if with_nodes else NO_INTS
    offsets = np.zeros(len(layout.offsets), np.int64)
    text_forms = 1 << TEXT | 1 << MARKED_TEXT | (options.labels == "text") << LEAF
    count = _write_symbols(
        layout.slots,
        layout.offsets,
        layout.listed,
        columns.offsets,
        columns.kind_ids,
        columns.text_ids,
        ids,
        offsets,
        nodes,
        len(layout.literals),
        len(columns.strings),
        text_forms,
        _SPLIT if options.subtokens else _WHOLE,
        both,
        options.limit,
    )
    return ids[:count], offsets, nodes[:count] if with_nodes else nodes


@kernel
def _write_symbols(
    slots: Ints,
    ends: Longs,
    listed: Ints,
    offsets: Longs,
    kind_ids: Ints,
    text_ids: Ints,
    ids: Ints,
    new_ends: Longs,
    nodes: Ints,
    literals: int,
    band: int,
    text_forms: int,
    text_band: int,
    both: bool,
    limit: int,
) -> int:
    """Fill `ids`, `new_ends` and `nodes`. A form whose bit is in `text_forms` prefers the text."""
    at = next_listed = 0
    for tree in range(len(ends) - 1):
        root = offsets[tree]
        for i in range(ends[tree], ends[tree + 1]):
            slot = slots[np.uint64(i)]
            node, form = slot >> FORM_BITS, slot & (1 << FORM_BITS) - 1
            kind, text = kind_ids[np.uint64(root + node)], text_ids[np.uint64(root + node)]
            # Arithmetic takes the place of branches here, which would be hard to predict.
            as_text = text_forms >> form & (text >= 0)
            in_band = form - MARKED + _FIRST_MARK if form >= MARKED else as_text * text_band
            symbol = literals + in_band * band + kind + as_text * (text - kind)
            symbol += ((form == OPEN) | (form == CLOSE)) * (form - OPEN - symbol)
            if form == LISTED:
                symbol = listed[next_listed]
                next_listed += 1
            elif both and form <= LEAF and text >= 0:
                ids[at], symbol = symbol, literals + text_band * band + text
                if nodes.size:
                    nodes[at] = node
                at += 1
            ids[np.uint64(at)] = symbol
            if nodes.size:
                nodes[np.uint64(at)] = node
            at += 1
        if at - new_ends[tree] > limit:
            at = new_ends[tree] + limit
        new_ends[tree + 1] = at
    return at


def _renumber(ids: Ints, count: int) -> Ints:
    """Number values below `count` by first appearance, in place, and give the old values."""
    old = np.empty(count, np.int32)
    return old[: _write_numbers(ids, np.zeros(count, np.int32), old)]


@kernel
def _write_numbers(ids: Ints, new_plus_one: Ints, old: Ints) -> int:
    found = 0
    for i in range(len(ids)):
        value = np.uint64(ids[i])
        if new_plus_one[value] == 0:
            old[found] = value
            new_plus_one[value] = found = found + 1
        ids[i] = new_plus_one[value] - 1
    return found


@kernel
def _expanded_lengths(ids: Ints, ends: Longs, runs: Longs) -> Longs:
    lengths = np.zeros(len(ends) - 1, np.int64)
    for tree in range(len(lengths)):
        length = 0
        for i in ids[ends[tree] : ends[tree + 1]]:
            length += runs[np.uint32(i), 1] - runs[np.uint32(i), 0]
        lengths[tree] = length
    return lengths


@kernel
def _expand(
    ids: Ints, ends: Longs, nodes: Ints, runs: Longs, pieces: Ints, new_ends: Longs
) -> tuple[Ints, Ints]:
    """Replace each id by its run of pieces."""
    new_ids = np.empty(new_ends[-1], np.int32)
    new_nodes = np.empty(len(new_ids) if len(nodes) else 0, np.int32)
    for tree in range(len(ends) - 1):
        at, end = new_ends[tree], new_ends[tree + 1]
        for i in range(ends[tree], ends[tree + 1]):
            first, last = runs[np.uint32(ids[i]), 0], runs[np.uint32(ids[i]), 1]
            for piece in range(first, min(last, first + end - at)):
                new_ids[np.uint64(at)] = pieces[np.uint64(piece)]
                if len(nodes):
                    new_nodes[at] = nodes[i]
                at += 1
    return new_ids, new_nodes
