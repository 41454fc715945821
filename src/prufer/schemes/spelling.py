"""From a scheme's slots to tokens. The options that schemes share take effect here.

Kernels work on *symbols*. Those of the literals come first: the layout's own and, with subtokens,
the words of all texts. Then there is a *band* of symbols for each way to write the forest's
strings: as they are, to be split into words, and inside each of the layout's marks. Python spells
each distinct symbol once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prufer.errors import LimitError
from prufer.jit import Ints, Longs, kernel, lean_kernel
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
    Options,
    Scheme,
)
from prufer.schemes.paths import join_parts
from prufer.schemes.words import NO_WORDS, words_of
from prufer.subtokens import subtokens
from prufer.trees.columns import Columns, first_of_each
from prufer.trees.nodes import Nodes
from prufer.trees.strings import intern, pick

_WHOLE, _SPLIT, _FIRST_MARK = range(3)  # the bands
_FORM = (1 << FORM_BITS) - 1


class Spelled(NamedTuple):
    """Tokens as indices into `words`, some of which may be unused."""

    ids: Ints
    offsets: Longs
    words: Sequence[str]
    nodes: Ints
    distinct: bool
    """Whether it is certain that no word stands twice."""
    all_used: bool = False


def spell(trees: Nodes, scheme: Scheme, options: Options, *, nodes: bool = False) -> Spelled:
    """Lay the trees out by the scheme, and write the slots as the options say."""
    columns = trees.columns
    if len(columns.parents) > MAX_NODES and np.diff(columns.offsets).max() > MAX_NODES:
        raise LimitError(f"a tree has more than {MAX_NODES:,} nodes")
    # The slots become symbols in place, and those become the ids.
    ids, offsets, literals, listed, marks = scheme.layout(columns, options)
    strings, split = columns.strings, options.subtokens and not scheme.joins_subtokens
    if options.labels == "both":
        ids, offsets = _with_texts(ids, offsets, columns.offsets, columns.text_ids)
    node_ids = ids >> FORM_BITS if nodes else NO_INTS
    is_listed = ids & _FORM == LISTED if len(listed) else None
    words = trees.remember(words_of) if split else NO_WORDS
    first, band = len(literals) + len(words.table), len(strings)
    text_forms = 1 << TEXT | 1 << MARKED_TEXT | (options.labels == "text") << LEAF
    text_band = _SPLIT if options.subtokens else _WHOLE
    labels = columns.offsets, columns.kind_ids, columns.text_ids
    _to_symbols(ids, offsets, *labels, first, band, text_forms, text_band)
    if is_listed is not None:
        ids[is_listed] = listed
    if options.max_length is not None:
        node_ids = first_of_each(node_ids, offsets, options.limit) if nodes else NO_INTS
        ids = first_of_each(ids, offsets, options.limit)
        offsets = options.offsets_for(np.diff(offsets))
    if split:
        ends = options.offsets_for(_split_lengths(ids, offsets, first + band, words.runs))
        new = words.ids + np.int32(len(literals))
        ids, node_ids = _split(ids, offsets, node_ids, first + band, words.runs, new, ends)
        offsets, literals = ends, (*literals, *words.table)

    if marks:
        symbols = _renumber(ids, first + band * (_FIRST_MARK + len(marks)))
        # A scheme that takes no options is lossless, so its marks keep all tokens apart.
        written = _marked(symbols - first, literals, strings, marks)
        return Spelled(ids, offsets, written, node_ids, not scheme.takes, all_used=True)
    if options.escape:
        strings = tuple([join_parts([string], escape=True) for string in strings])
    if options.subtokens and not split:
        strings += trees.remember(_joined_words, options.escape)
    return Spelled(ids, offsets, (*literals, *strings), node_ids, not literals)


def compacted(spelled: Spelled) -> Spelled:
    """Keep each word that is in use once, in order of first appearance."""
    words = spelled.words
    if not spelled.all_used:
        words = pick(words, _renumber(spelled.ids, len(words)).tolist())
    if spelled.distinct or len(set(words)) == len(words):
        return spelled._replace(words=words)
    words, new_ids = intern(words)
    return spelled._replace(ids=new_ids.take(spelled.ids), words=words)


def _marked(
    symbols: Ints, literals: Sequence[str], strings: Sequence[str], marks: Sequence[tuple[str, str]]
) -> list[str]:
    """Spell symbols that are counted from the first band, so that a literal's is negative."""
    bands, indices = np.divmod(symbols, len(strings))
    if literals:
        bands, indices = bands.clip(_WHOLE), np.where(symbols < 0, symbols, indices)
        strings = (*strings, *literals)
    around = pick([("", "")] * _FIRST_MARK + list(marks), bands.tolist())
    return list(map(str.join, pick(strings, indices.tolist()), around))


def _joined_words(columns: Columns, escape: bool) -> tuple[str, ...]:
    return tuple([join_parts(subtokens(string), escape=escape) for string in columns.strings])


@kernel
def _with_texts(slots: Ints, ends: Longs, offsets: Longs, text_ids: Ints) -> tuple[Ints, Longs]:
    """Follow each label of a node that has a text with a slot for that text."""
    new_slots = np.empty(2 * len(slots), np.int32)
    new_ends = np.zeros(len(ends), np.int64)
    at = 0
    for tree in range(len(ends) - 1):
        for slot in slots[ends[tree] : ends[tree + 1]]:
            new_slots[at], new_slots[at + 1] = slot, slot & ~_FORM | TEXT
            at += 1 + (
                (slot & _FORM <= LEAF) & (text_ids[offsets[tree] + (slot >> FORM_BITS)] >= 0)
            )
        new_ends[tree + 1] = at
    return new_slots[:at], new_ends


@lean_kernel
def _to_symbols(
    slots: Ints,
    ends: Longs,
    offsets: Longs,
    kind_ids: Ints,
    text_ids: Ints,
    first: int,
    band: int,
    text_forms: int,
    text_band: int,
) -> None:
    """Replace each slot by its symbol. A form whose bit is in `text_forms` prefers the text."""
    for tree in range(len(ends) - 1):
        root = offsets[tree]
        for i in range(np.uint64(ends[tree]), np.uint64(ends[tree + 1])):
            row, form = np.uint64(root + (slots[i] >> FORM_BITS)), slots[i] & _FORM
            kind, text = kind_ids[row], text_ids[row]
            # Arithmetic takes the place of branches here, which would be hard to predict.
            as_text = text_forms >> form & (text >= 0)
            in_band = form - MARKED + _FIRST_MARK if form >= MARKED else as_text * text_band
            symbol = first + in_band * band + kind + as_text * (text - kind)
            slots[i] = symbol + ((form == OPEN) | (form == CLOSE)) * (form - OPEN - symbol)


@kernel
def _split_lengths(symbols: Ints, ends: Longs, first_split: int, runs: Longs) -> Longs:
    """Count each sequence's tokens once its texts are split."""
    lengths = np.empty(len(ends) - 1, np.int64)
    for tree in range(len(lengths)):
        length = 0
        for i in range(np.uint64(ends[tree]), np.uint64(ends[tree + 1])):
            text = np.uint64(symbols[i] - first_split)
            length += runs[text, 1] - runs[text, 0] if text < np.uint64(len(runs)) else 1
        lengths[tree] = length
    return lengths


@kernel
def _split(
    symbols: Ints,
    ends: Longs,
    nodes: Ints,
    first_split: int,
    runs: Longs,
    words: Ints,
    new_ends: Longs,
) -> tuple[Ints, Ints]:
    """Replace each symbol of a text that is to be split by the symbols of its run of words."""
    new_symbols = np.empty(new_ends[-1], np.int32)
    new_nodes = np.empty(len(new_symbols) if len(nodes) else 0, np.int32)
    for tree in range(len(ends) - 1):
        at, end, i = new_ends[tree], new_ends[tree + 1], np.uint64(ends[tree])
        while at < end:
            text, count = np.uint64(symbols[i] - first_split), 1
            new_symbols[np.uint64(at)] = symbols[i]
            if text < np.uint64(len(runs)):
                count = min(runs[text, 1] - runs[text, 0], end - at)
                for j in range(count):
                    new_symbols[np.uint64(at + j)] = words[np.uint64(runs[text, 0] + j)]
            for j in range(count if len(nodes) else 0):
                new_nodes[at + j] = nodes[i]
            at, i = at + count, i + np.uint64(1)
    return new_symbols, new_nodes


def _renumber(ids: Ints, count: int) -> Ints:
    """Number values below `count` by first appearance, in place, and give the old values."""
    old = np.empty(count, np.int32)
    return old[: _write_numbers(ids, np.zeros(count, np.int32), old)]


@lean_kernel
def _write_numbers(ids: Ints, new_plus_one: Ints, old: Ints) -> int:
    found = 0
    for i in range(len(ids)):
        value = np.uint64(ids[i])
        if new_plus_one[value] == 0:
            old[found] = value
            new_plus_one[value] = found = found + 1
        ids[i] = new_plus_one[value] - 1
    return found
