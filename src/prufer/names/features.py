"""The tagger's features. The weights are trained on these, so any change needs new weights.

A template lists terms, and a word has one feature for each template: a hash of the terms' values.
A term is one of the word's `Traits`, a trait of another word (``before.category``), or a fact of
the word's place in the name (`_CONTEXT`). A template that ends with ``action>=`` gives a feature
for each level up to the word's own, and one that ends with ``can`` a feature for each class.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from prufer.jit import Longs, kernel
from prufer.languages.habits import Kind
from prufer.names.traits import EDGE, EVEN, Traits, row_of

ROLES = ("field", "class", "local", "function", "parameter")

_WORDS = ("far_before", "before", "", "after", "far_after", "first", "last", "verb", "link")
"""The words that a term can read. ``verb`` is the name's likeliest verb, and ``link`` is the last
preposition, conjunction or digit before the word."""
_CONTEXT = (
    "role",
    "broad",  # the role, with fields, locals and parameters as one
    "setting",  # the broad role and the kind of the type
    "place",  # first, middle, last or only
    "index",
    "from_start",
    "to_end",
    "pattern",  # the symbols of all the name's words
    "rivals",  # whether a likely verb stands earlier, and whether one stands later
    "verb_side",
    "verb_distance",
    "lead",  # where the word stands from a first word that looks like a preamble
)

_TEMPLATES = [
    # The word's own spelling, classes and use in other projects.
    *(
        f"{where} {trait}"
        for trait in ("word", "ending2", "ending3", "category", "classes", "rarity", "can")
        for where in ("", "place")
    ),
    *("place head>=", "place state>=", "beginning2 is_english place broad"),
    *("place ending1", "setting word", "role place word", "setting place state"),
    *(
        f"{where} place {traits}"
        for traits in ("", "category", "is_verb is_noun", "action>=")
        for where in ("setting", "broad")
    ),
    # The words beside it.
    *(
        template.replace("@", side)
        for side in ("before", "after")
        for template in (
            *("@.word", "@.word category", "@.category", "@.category category", "@.category word"),
            *("@.category setting", "@.action broad", "@.head"),
        )
    ),
    "far_before.category before.category category",
    "before.category category after.category",
    "category after.category far_after.category",
    "broad after.category far_after.category",
    "category after.category to_end",
    "word after.category to_end",
    # A 2 between two long words means "to", as in `string2font`.
    *("word before.length after.length", "word before.length after.length to_end broad"),
    # A function word shapes its whole phrase, as in `bytesToRead` and `onPathChanged`.
    *("link.word category after.ends_phrase broad", "link.word before.ends_phrase action>="),
    # Only a phrase's last noun is its head, and only a head is tagged as a plural.
    *(f"after.ends_phrase {trait}" for trait in ("word", "is_plural", "category", "head")),
    *("is_plural", "is_plural after.category"),
    # The whole name.
    *("first.word category place", "first.category category", "last.word to_end"),
    *("pattern index", "pattern index broad"),
    *("from_start to_end broad", "last.category to_end broad"),
    # A name has one main verb as a rule, so a word's chances depend on those of the others.
    *("rivals broad category", "rivals broad action>="),
    *("verb_side verb.action setting", "verb_side place setting", "verb_distance broad category"),
    # In the style `stack_pop`, the verb ends a function's name, which returns nothing or a status.
    *("rivals setting place is_verb case", "rivals broad place is_verb head>="),
    "rivals broad after.ends_phrase word",
    # A preamble is short, seldom English, and often in a case of its own, as in `wxWindow`.
    *("case after.case length place", "case after.case place role", "role place rarity"),
    "case length is_english place role",
    "case after.case length is_english place role",
    *("look place broad", "look place broad case after.case", "look place broad after.action"),
    *("place broad leads>=", "place broad is_english leads>=", "place broad after.action leads>="),
    # What follows a preamble starts the name anew.
    *("lead broad category", "lead broad rivals is_verb action>=", "lead broad place look"),
]

_ONE, _LEVELS, _BITS = range(3)
_MOST_TERMS = 6
_LONGEST_PATTERN = 12
_IS_VERB, _IS_ENGLISH, _ACTION, _SYMBOL, _LOOK, _ENDS_PHRASE = map(
    Traits._fields.index, ("is_verb", "is_english", "action", "symbol", "look", "ends_phrase")
)
_WIDTH = len(Traits._fields)
_CONTEXT_AT = len(_WORDS) * _WIDTH
_VALUES = _CONTEXT_AT + len(_CONTEXT)
_KINDS = ("boolean", "unknown", "callable", "void")


class Features(NamedTuple):
    """The features of some names. Word ``i`` has ``keys[word_starts[i] : word_starts[i + 1]]``."""

    keys: Longs
    """Each is below 2³²."""
    word_starts: Longs
    name_starts: Longs
    """Name ``j`` has the words from ``name_starts[j]`` up to ``name_starts[j + 1]``."""


def _position(term: str) -> int:
    """Give a term's place among the values that `_keys` gathers for a word."""
    if term in _CONTEXT:
        return _CONTEXT_AT + _CONTEXT.index(term)
    word, _, trait = term.removesuffix(">=").rpartition(".")
    return _WORDS.index(word) * _WIDTH + Traits._fields.index(trait)


@cache
def _templates() -> Longs:
    """Give a row for each template: its hash, how its last term counts, and its terms."""
    table = np.zeros((len(_TEMPLATES), 3 + _MOST_TERMS), np.int64)
    for row, terms in zip(table, map(str.split, _TEMPLATES), strict=True):
        last = _LEVELS if terms[-1].endswith(">=") else _BITS if terms[-1] == "can" else _ONE
        row[: 3 + len(terms)] = (
            crc32(" ".join(terms).encode()),
            last,
            len(terms),
            *map(_position, terms),
        )
    return table


@cache
def setting_of(role: str, kind: Kind) -> tuple[int, int, int]:
    """Give the first three values of `_CONTEXT`, which all the words of a name share."""
    broad = ROLES.index(role if role in ("function", "class") else "field")
    of_type = _KINDS.index(kind) + 1 if kind in _KINDS and role != "class" else 0
    return ROLES.index(role), broad, 10 * broad + of_type


@kernel
def _mixed(state: int, value: int) -> int:
    """Add a value below 2³² to a hash below 2³². The product stays within 63 bits."""
    state = ((state ^ value) * 0x45D9F3B + 0x9E3779B9) & 0xFFFFFFFF
    return state ^ (state >> 15)


@kernel
def _keys(
    rows: Longs, name_starts: Longs, settings: Longs, templates: Longs
) -> tuple[Longs, Longs]:
    """Give each word's features. The last of ``rows`` is the edge's."""
    edge = len(rows) - 1
    keys = np.empty(edge * (len(templates) + 8 * np.count_nonzero(templates[:, 1])), np.int64)
    word_starts = np.zeros(edge + 1, np.int64)
    values = np.empty(_VALUES, np.int64)
    count = 0
    for name in range(len(settings)):
        first, last = name_starts[name], name_starts[name + 1] - 1
        verb, first_rival, last_rival, pattern = edge, last, -1, 0
        for i in range(first, last + 1):
            if rows[i, _IS_VERB] and (verb == edge or rows[i, _ACTION] > rows[verb, _ACTION]):
                verb = i
            if rows[i, _IS_ENGLISH] and rows[i, _ACTION] > EVEN and not rows[i, _LOOK]:
                first_rival, last_rival = min(first_rival, i), i
            if i - first < _LONGEST_PATTERN:
                pattern = _mixed(pattern, rows[i, _SYMBOL])
        link = edge
        for i in range(first, last + 1):
            if i > first and rows[i - 1, _ENDS_PHRASE]:
                link = i - 1
            for k, j in enumerate((i - 2, i - 1, i, i + 1, i + 2, first, last, verb, link)):
                for trait in range(_WIDTH):
                    values[k * _WIDTH + trait] = rows[j if first <= j <= last else edge, trait]
            distance = 2 + max(-2, min(i - verb, 2))
            context = (
                settings[name, 0],
                settings[name, 1],
                settings[name, 2],
                2 * (i > first) + (i < last),
                min(i - first, _LONGEST_PATTERN),
                min(i - first, 3),
                min(last - i, 3),
                pattern,
                2 * (first_rival < i) + (last_rival > i),
                0 if verb == edge else 2 + (i > verb) - (i < verb),
                distance if rows[verb, _ACTION] > EVEN else 5,
                1 + min(i - first, 2) if rows[first, _LOOK] else 0,
            )
            for k in range(len(context)):
                values[_CONTEXT_AT + k] = context[k]
            for t in range(len(templates)):
                state, how, end = templates[t, 0], templates[t, 1], 2 + templates[t, 2]
                for k in range(3, end):
                    state = _mixed(state, values[templates[t, k]])
                value = values[templates[t, end]]
                if how == _ONE:
                    keys[count] = _mixed(state, value)
                    count += 1
                    continue
                for level in range(8):
                    if level <= value if how == _LEVELS else value >> level & 1:
                        keys[count] = _mixed(state, level)
                        count += 1
            word_starts[i + 1] = count
    return keys[:count], word_starts


def features_of(
    names: Sequence[Sequence[str]], settings: Sequence[tuple[int, int, int]]
) -> Features:
    """Give the features of the words of some names, each with its `setting_of`."""
    rows = np.frombuffer(b"".join([*map(row_of, chain.from_iterable(names)), EDGE]), np.uint32)
    name_starts = np.array([0, *accumulate(map(len, names))], np.int64)
    shared = np.array(settings, np.int64).reshape(len(names), 3)
    found = _keys(rows.astype(np.int64).reshape(-1, _WIDTH), name_starts, shared, _templates())
    return Features(*found, name_starts)
