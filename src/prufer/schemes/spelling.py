"""From a scheme's slots to tokens. The options that schemes share take effect here.

Kernels work on *symbols*: ``band * len(strings) + string``, where the band says how the string is
written. Python then spells each distinct symbol once.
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
    OPEN,
    Options,
    Scheme,
)
from prufer.subtokens import subtokens
from prufer.trees.columns import Columns, intern, pick
from prufer.trees.nodes import Nodes

_TEXT, _KIND, _BOTH = range(3)
_LABELS = {"text": _TEXT, "kind": _KIND, "both": _BOTH}


class Spelled(NamedTuple):
    """Tokens as indices into `words`, in which a word may stand twice unless `distinct`."""

    ids: Ints
    offsets: Longs
    words: Sequence[str]
    nodes: Ints
    distinct: bool


@kernel
def _renumber(ids: Ints, count: int) -> Ints:
    """Number values below `count` by first appearance, in place, and give the old values."""
    new = np.full(count, -1, np.int32)
    old = np.empty(count, np.int32)
    found = 0
    for i in range(len(ids)):
        value = np.uint32(ids[i])
        if new[value] < 0:
            new[value], old[found] = found, value
            found += 1
        ids[i] = new[value]
    return old[:found]


@kernel
def _symbols(
    slots: Ints,
    ends: Longs,
    listed: Ints,
    offsets: Longs,
    kind_ids: Ints,
    text_ids: Ints,
    settings: tuple[int, int, int, int, int, int, int],
) -> tuple[Ints, Longs, Ints, Ints]:
    """Give ids, their offsets, the symbol of each id and, on request, each token's node."""
    band, text_base, literal_base, symbol_count, labels, limit, with_nodes = settings
    # A token is written no later than its slot is read, unless a slot can give two.
    ids = np.empty(2 * len(slots), np.int32) if labels == _BOTH else slots
    nodes = np.empty(len(ids) if with_nodes else 0, np.int32)
    new_ends = np.zeros(len(ends), np.int64)
    at = next_listed = 0
    for tree in range(len(ends) - 1):
        kinds, texts = kind_ids[offsets[tree] :], text_ids[offsets[tree] :]
        for slot in slots[ends[tree] : ends[tree + 1]]:
            node, form = np.uint32(slot >> FORM_BITS), slot & (1 << FORM_BITS) - 1
            kind, text = kinds[node], texts[node]
            if form >= MARKED:
                symbol = (form - MARKED) * band + (text if form == MARKED_TEXT else kind)
            elif form == LISTED:
                symbol = literal_base + listed[next_listed]
                next_listed += 1
            elif OPEN <= form <= CLOSE:
                symbol = literal_base + form - OPEN
            else:
                as_text = (form == LEAF) & (text >= 0) & (labels == _TEXT)
                symbol = text_base + text if as_text else kind
                if labels == _BOTH and text >= 0:
                    ids[at], symbol = kind, text_base + text
                    if with_nodes:
                        nodes[at] = node
                    at += 1
            ids[np.uint64(at)] = symbol
            if with_nodes:
                nodes[at] = node
            at += 1
        at = new_ends[tree + 1] = min(at, new_ends[tree] + limit)
    return ids[:at], new_ends, _renumber(ids[:at], symbol_count), nodes[:at]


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


def spell(trees: Nodes, scheme: Scheme, options: Options, *, nodes: bool = False) -> Spelled:
    """Lay the trees out by the scheme, and write the slots as the options say."""
    columns = trees.columns
    if len(columns.parents) > MAX_NODES and np.diff(columns.offsets).max() > MAX_NODES:
        raise LimitError(f"a tree has more than {MAX_NODES:,} nodes")
    layout = scheme.layout(columns, options)
    band = len(columns.strings)
    text_base = band if options.subtokens else 0
    literal_base = band * len(layout.marks) or band + text_base
    ids, offsets, symbols, node_ids = _symbols(
        layout.slots,
        layout.offsets,
        layout.listed,
        columns.offsets,
        columns.kind_ids,
        columns.text_ids,
        (
            band,
            text_base,
            literal_base,
            literal_base + len(layout.literals),
            _LABELS[options.labels],
            options.limit,
            int(nodes),
        ),
    )
    strings, chosen = columns.strings, symbols.tolist()
    words: Sequence[str]
    if marks := layout.marks:
        words = [marks[symbol // band] + strings[symbol % band] for symbol in chosen]
        return Spelled(ids, offsets, words, node_ids, distinct=True)
    if not options.subtokens:
        words = pick(strings + tuple(layout.literals), chosen)
        return Spelled(ids, offsets, words, node_ids, distinct=not layout.literals)

    # Each symbol stands for a run of `pieces`: a kind or literal for itself, a text for its words.
    table, text_pieces, text_starts = trees.remember(_split_texts, scheme.joins_subtokens)
    literals = np.arange(len(layout.literals), dtype=np.int32)
    kinds = np.arange(band, dtype=np.int32)
    pieces = np.concatenate([kinds, text_pieces, literals + len(table)])
    starts = np.concatenate([kinds, band + text_starts, band + text_starts[-1] + 1 + literals])
    table += tuple(layout.literals)
    runs = starts[symbols[:, None] + (0, 1)]
    new_offsets = options.offsets_for(_expanded_lengths(ids, offsets, runs))
    ids, node_ids = _expand(ids, offsets, node_ids, runs, pieces, new_offsets)
    words = pick(table, _renumber(ids, len(table)).tolist())
    return Spelled(ids, new_offsets, words, node_ids, distinct=not layout.literals)


def _split_texts(columns: Columns, joined: bool) -> tuple[tuple[str, ...], Ints, Longs]:
    """Give the strings followed by their new words, all strings' words, and where each's begin."""
    words: list[str] = []
    starts = [0]
    for string in columns.strings:
        words += ["|".join(subtokens(string))] if joined else subtokens(string)
        starts.append(len(words))
    table, ids = intern([*columns.strings, *words])
    return table, ids[len(columns.strings) :], np.array(starts)


def distinct(spelled: Spelled) -> Spelled:
    """Merge the ids of equal words."""
    if spelled.distinct or len(set(spelled.words)) == len(spelled.words):
        return spelled
    words, new_ids = intern(spelled.words)
    return spelled._replace(ids=new_ids.take(spelled.ids), words=words, distinct=True)
