"""From a scheme's slots to tokens. The options that schemes share take effect here.

Kernels work on *symbols*: ``band * len(strings) + string``, where the band says how the string is
written. Python then spells each distinct symbol once.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import (
    CLOSE,
    FORM_BITS,
    LEAF,
    LISTED,
    MARKED,
    MARKED_TEXT,
    OPEN,
    Layout,
    Options,
    Scheme,
)
from prufer.subtokens import subtokens
from prufer.trees.forest import Columns, intern

_TEXT, _KIND, _BOTH = range(3)
_LABELS = {"text": _TEXT, "kind": _KIND, "both": _BOTH}


class Spelled(NamedTuple):
    """Tokens as indices into `words`, in which a word may stand twice."""

    ids: Ints
    offsets: Longs
    words: list[str]
    nodes: Ints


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
    id_of = np.full(symbol_count, -1, np.int32)
    symbols = np.empty(symbol_count, np.int32)
    count = 0
    for i in range(at):
        symbol = np.uint32(ids[i])
        if id_of[symbol] < 0:
            id_of[symbol], symbols[count] = count, symbol
            count += 1
        ids[i] = id_of[symbol]
    return ids[:at], new_ends, symbols[:count], nodes[:at]


@kernel
def _expanded_lengths(ids: Ints, ends: Longs, starts: Longs) -> Longs:
    lengths = np.zeros(len(ends) - 1, np.int64)
    for tree in range(len(lengths)):
        for i in ids[ends[tree] : ends[tree + 1]]:
            lengths[tree] += starts[np.uint32(i + 1)] - starts[np.uint32(i)]
    return lengths


@kernel
def _expand(
    ids: Ints, ends: Longs, nodes: Ints, starts: Longs, new_ends: Longs
) -> tuple[Ints, Ints]:
    """Replace each id i by the ids from ``starts[i]`` up to ``starts[i + 1]``."""
    new_ids = np.empty(new_ends[-1], np.int32)
    new_nodes = np.empty(len(new_ids) if len(nodes) else 0, np.int32)
    for tree in range(len(ends) - 1):
        at = new_ends[tree]
        for i in range(ends[tree], ends[tree + 1]):
            first, last = starts[np.uint32(ids[i])], starts[np.uint32(ids[i] + 1)]
            for word in range(first, min(last, first + new_ends[tree + 1] - at)):
                new_ids[np.uint64(at)] = word
                if len(nodes):
                    new_nodes[at] = nodes[i]
                at += 1
    return new_ids, new_nodes


def spell(trees: Columns, scheme: Scheme, options: Options, *, nodes: bool = False) -> Spelled:
    """Lay the trees out by the scheme, and write the slots as the options say."""
    layout = scheme.layout(trees, options)
    band = len(trees._strings)
    text_base = band if options.subtokens else 0
    literal_base = band * len(layout.marks) or band + text_base
    ids, offsets, symbols, node_ids = _symbols(
        layout.slots,
        layout.offsets,
        layout.listed,
        trees._offsets,
        trees._kind_ids,
        trees._text_ids,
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
    words = _words(symbols.tolist(), trees._strings, layout, options)
    if not options.subtokens:
        return Spelled(ids, offsets, words, node_ids)
    are_texts = ((symbols >= text_base) & (symbols < literal_base)).tolist()
    parts = [subtokens(w) if text else [w] for w, text in zip(words, are_texts, strict=True)]
    if scheme.joins_subtokens:
        return Spelled(ids, offsets, list(map("|".join, parts)), node_ids)
    starts = np.array([0, *map(len, parts)]).cumsum()
    new_offsets = options.offsets_for(_expanded_lengths(ids, offsets, starts))
    ids, node_ids = _expand(ids, offsets, node_ids, starts, new_offsets)
    return Spelled(ids, new_offsets, list(chain.from_iterable(parts)), node_ids)


def _words(
    symbols: list[int], strings: tuple[str, ...], layout: Layout, options: Options
) -> list[str]:
    if marks := layout.marks:
        band = len(strings)
        return [marks[symbol // band] + strings[symbol % band] for symbol in symbols]
    table = (*strings, *(strings if options.subtokens else ()), *layout.literals)
    return [table[symbol] for symbol in symbols]


def distinct(spelled: Spelled) -> Spelled:
    """Merge the ids of equal words."""
    if len(set(spelled.words)) == len(spelled.words):
        return spelled
    words, new_ids = intern(spelled.words)
    return spelled._replace(ids=new_ids.take(spelled.ids), words=list(words))
