"""What the tagger sees of one word: a row of numbers, from its spelling and from the lexicon."""

import math
import re
import struct
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from prufer.names.lexicon import CLOSED_CLASS, lexicon

_SYMBOLS = {name: name[0].upper() for name in [*CLOSED_CLASS.values(), "digit"]}
_SYMBOLS |= {"s": "n", "unknown": "n", "letter": "n", "z": "v"}
_ENDS_PHRASE = ("preposition", "conjunction", "digit")
_CLASS_BITS = {letter: 1 << i for i, letter in enumerate("nsvzegar")}
_PLURAL = re.compile(".{2,}[^sui]s")
_EVERYWHERE = 45  # of the lexicon's 60 projects
_VOWELS = frozenset("aeiouy")


class Traits(NamedTuple):
    """A word's traits. A text stands as its CRC-32, and the default is the edge of a name."""

    case: int = 0
    word: int = 0
    beginning2: int = 0
    ending1: int = 0
    ending2: int = 0
    ending3: int = 0
    length: int = 0
    category: int = 0
    """Its closed class, or else its likeliest class in English, or else its shape."""
    symbol: int = 0
    """A broader category, which stands for the word in the pattern of a whole name."""
    classes: int = 0
    """Its two likeliest classes in English."""
    can: int = 0
    """A bit for each class that it can have."""
    is_verb: int = 0
    is_noun: int = 0
    is_plural: int = 0
    is_english: int = 0
    ends_phrase: int = 1
    """Whether the word before it is the last of a phrase."""
    rarity: int = 0
    """Its length, how many projects use it, and whether it is English, all roughly."""
    look: int = 0
    """How much it is spelled and used as preambles are, or 0 for an everyday word."""
    leads: int = 0
    """For a word that is no verb, how often it leads a function's name, as preambles do."""
    action: int = 0
    """How much more it leads functions than it stands in noun phrases, as a level from 0 to 7."""
    head: int = 0
    """How much more it ends a noun phrase than it modifies one."""
    state: int = 0
    """How much more it ends the name of a boolean than that of a thing."""


EVEN = 4
"""The level at which the two uses that a trait compares are equally common."""
_LOWER, _UPPER, _MIXED = (struct.pack("=I", case) for case in (1, 2, 3))
_ROW = struct.Struct(f"={len(Traits._fields)}I")


@lru_cache(1 << 12)
def _level(yes: int, no: int) -> int:
    return EVEN + max(-EVEN, min(3, round(math.log((yes + 0.5) / (no + 1)))))


def _code(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(1 << 16)
def _row_in_any_case(text: str) -> bytes:
    entry = lexicon()[text]
    classes = entry.classes
    if text.isdigit():
        category = "digit"
    elif len(text) == 1:
        category = "letter"
    else:
        unknown = "s" if text.endswith("s") and text[:-1] in lexicon() else "unknown"
        category = CLOSED_CLASS.get(text) or classes[:1] or unknown
    spread = min(4, entry.projects.bit_length())
    # A preamble is used heavily by few projects, and often has no vowel or ends with a digit.
    weight = min(3, (entry.uses // (entry.projects + 1)).bit_length() // 2)
    shape = _VOWELS.isdisjoint(text) + 2 * text[-1:].isdigit() + 4 * text.startswith("lib")
    shape += 8 * (len(text) > 7) + 16 * entry.in_dictionary
    is_everyday = "v" in classes or entry.projects > _EVERYWHERE
    is_everyday |= bool(entry.in_dictionary) and (spread > 3 or "n" not in classes)
    leads_by_right = "v" in classes or text in CLOSED_CLASS
    traits = Traits(
        word=_code(text),
        beginning2=_code(text[:2]),
        ending1=_code(text[-1:]),
        ending2=_code(text[-2:]),
        ending3=_code(text[-3:]),
        length=min(len(text), 4),
        category=_code(category),
        symbol=_code(_SYMBOLS.get(category, category)),
        classes=_code(classes[:2]),
        can=sum(map(_CLASS_BITS.__getitem__, classes)),
        is_verb="v" in classes,
        is_noun="n" in classes,
        is_plural="s" in classes if classes else bool(_PLURAL.fullmatch(text)),
        is_english=bool(classes),
        ends_phrase=category in _ENDS_PHRASE,
        rarity=100 * min(len(text), 5) + 10 * spread + bool(classes),
        look=0 if is_everyday else 1 + 100 * shape + 10 * (spread // 2) + weight,
        leads=0 if leads_by_right else 1 + 7 * entry.as_action // (entry.uses + 8),
        action=_level(entry.as_action, entry.as_head + entry.as_modifier),
        head=_level(entry.as_head, entry.as_modifier),
        state=_level(entry.as_state, entry.as_head),
    )
    return _ROW.pack(*traits)[len(_LOWER) :]


@lru_cache(1 << 16)
def row_of(word: str) -> bytes:
    """Give a word's `Traits` as 32-bit integers."""
    case = _LOWER if word.islower() else _UPPER if word.isupper() else _MIXED
    return case + _row_in_any_case(word.lower())


EDGE = _ROW.pack(*Traits())
"""The row of what stands before a name's first word and after its last."""
