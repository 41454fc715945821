"""What the tagger sees of a name. The weights are trained on these, so a change needs new weights.

Features that recur together come in groups, each a function with its arguments. The tagger sums
a group's weights once and remembers the sum.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from prufer.languages.habits import Kind
from prufer.names.lexicon import CLOSED_CLASS, lexicon

Group = tuple[Callable[..., list[str]], *tuple[Any, ...]]

_SYMBOLS = {name: name[0].upper() for name in [*CLOSED_CLASS.values(), "digit"]}
_SYMBOLS |= {"s": "n", "unknown": "n", "letter": "n", "z": "v"}
_ENDS_PHRASE = ("edge", "preposition", "conjunction", "digit")
_PLURAL = re.compile(".{2,}[^sui]s")
_LONGEST_PATTERN = 12


class Word(NamedTuple):
    """A word as the features see it."""

    text: str
    category: str
    """Its closed class, or else its likeliest class in English, or else its shape."""
    classes: str
    verb_noun: str
    rarity: str
    """Its length, how many projects use it, and whether it is English, all roughly."""
    action: int
    """How much more it leads functions than it stands in noun phrases, as a rounded log odds."""
    head: int
    state: int
    is_plural: bool
    symbol: str
    """The letter that stands for it in the pattern of a whole name."""


def _log_odds(yes: int, no: int) -> int:
    return max(-4, min(3, round(math.log((yes + 0.5) / (no + 1)))))


@lru_cache(1 << 16)
def _describe(text: str) -> Word:
    entry = lexicon()[text]
    if text.isdigit():
        category = "digit"
    elif len(text) == 1:
        category = "letter"
    else:
        unknown = "s" if text.endswith("s") and text[:-1] in lexicon() else "unknown"
        category = CLOSED_CLASS.get(text) or entry.classes[:1] or unknown
    return Word(
        text,
        category,
        entry.classes,
        f"{'v' in entry.classes},{'n' in entry.classes}",
        f"{min(len(text), 5)},{min(4, entry.projects.bit_length())},{bool(entry.classes)}",
        _log_odds(entry.as_action, entry.as_head + entry.as_modifier),
        _log_odds(entry.as_head, entry.as_modifier),
        _log_odds(entry.as_state, entry.as_head),
        "s" in entry.classes if entry.classes else bool(_PLURAL.fullmatch(text)),
        _SYMBOLS.get(category, category),
    )


_EDGE = Word("", "edge", "", "", "", 0, 0, 0, False, "")


def _spelling(text: str, place: str) -> list[str]:
    traits = [f"word={text}", f"ending={text[-2:]}", f"ending={text[-3:]}"]
    return traits + [f"{place}|{trait}" for trait in [*traits, f"ending={text[-1:]}"]]


def _ahead(category: str, after: str, far_after: str, broad: str) -> list[str]:
    is_last_but_one = after != "edge" and far_after == "edge"
    return [
        f"{category}>{after},{is_last_but_one}",
        f"{category}>{after}>{far_after}",
        f"{broad}>{after}>{far_after}",
    ]


def _class_of(category: str, classes: str, rarity: str, place: str) -> list[str]:
    traits = [f"category={category}", f"classes={classes[:2]}", f"rarity={rarity}"]
    traits += [f"can={letter}" for letter in classes]
    return traits + [f"{place}|{trait}" for trait in traits]


def _usage(head: int, state: int, place: str) -> list[str]:
    traits = [f"head>={level}" for level in range(-3, head + 1)]
    traits += [f"state>={level}" for level in range(-2, state + 1)]
    return traits + [f"{place}|{trait}" for trait in traits]


def _in_setting(category: str, verb_noun: str, action: int, place: str, setting: str) -> list[str]:
    traits = ["bias", f"category={category}", f"verb,noun={verb_noun}"]
    traits += [f"action>={level}" for level in range(-3, action + 1)]
    broad = setting.partition(",")[0]
    return [f"{where}|{place}|{trait}" for where in (setting, f"{broad},any") for trait in traits]


def _beside(side: str, other: str, category: str, setting: str) -> list[str]:
    return [f"{side}.category={other}|{detail}" for detail in ("", category, setting)]


def _usage_beside(side: str, action: int, head: int, broad: str) -> list[str]:
    return [f"{side}.action={action}|{broad}", f"{side}.head={head}"]


def _rivals(earlier: bool, later: bool, category: str, action: int, broad: str) -> list[str]:
    """A name has one main verb as a rule, so a word's chances depend on the other words'."""
    traits = [f"category={category}", *(f"action>={level}" for level in range(-4, action + 1))]
    return [f"rivals={earlier},{later}|{broad}|{trait}" for trait in traits]


def _at_phrase_end(after: str, category: str, is_plural: bool, head: int) -> list[str]:
    """Only a phrase's last noun is its head, and only a head is tagged as a plural."""
    traits = [f"plural={is_plural}", f"category={category}", f"head={head}"]
    ends = [f"ends={after in _ENDS_PHRASE}|{trait}" for trait in traits]
    return [*ends, traits[0], f"{traits[0]}|{after}"]


def _position(before: int, after: int, last: str, broad: str) -> list[str]:
    return [f"position={before},{after}|{broad}", f"closing={last}|{after}|{broad}"]


def _from_verb(
    distance: int | None, action: int, category: str, place: str, setting: str
) -> list[str]:
    """Where a word stands from the likeliest verb of the name, which has this ``action``."""
    side = distance and distance // abs(distance)
    return [
        f"verb.side={side}|{action}|{setting}",
        f"verb.here={distance == 0}|{place}|{setting}",
        f"verb.distance={distance if action > 0 else None}|{setting.partition(',')[0]}|{category}",
    ]


def _written(case: str, next_case: str, rarity: str, place: str, role: str) -> list[str]:
    """A preamble is short, seldom English, and often in a case of its own: `wxWindow`."""
    length, english = min(rarity[0], "4"), rarity.endswith("4,True")
    return [
        f"case={case},{next_case},{length}|{place}",
        f"case={case},{next_case}|{place}|{role}",
        f"case={case},{length},{english}|{place}|{role}",
        f"case={case},{next_case},{length},{english}|{place}|{role}",
        f"{role}|{place}|rarity={rarity}",
    ]


def _case(text: str) -> str:
    return "lower" if text.islower() else "upper" if text.isupper() else "title"


def of_name(texts: Sequence[str], role: str, kind: Kind) -> Iterator[tuple[list[str], list[Group]]]:
    """Give each word's single features, and its groups of features."""
    words = [_EDGE, _EDGE, *[_describe(text.lower()) for text in texts], _EDGE, _EDGE]
    cases = [*map(_case, texts), ""]
    own = words[2:-2]
    first, last, end = own[0], own[-1], len(own) - 1
    setting = broad = role if role in ("function", "class") else "variable"
    if role != "class":
        setting += "," + (kind if kind in ("boolean", "unknown", "callable", "void") else "other")
    actions = [i for i, word in enumerate(own) if word.action > 0 and word.classes] or [end, -1]
    verbs = [(-word.action, i) for i, word in enumerate(own) if "v" in word.classes]
    verb = min(verbs)[1] if verbs else None
    verb_action = own[verb].action if verb is not None else 0
    pattern = "".join([word.symbol for word in own[:_LONGEST_PATTERN]])
    for i, word in enumerate(own):
        far_before, before, _, after, far_after = words[i : i + 5]
        text, category, classes, verb_noun, rarity, action, head, state, is_plural, _ = word
        place = ("last" if i else "only") if i == end else "middle" if i else "first"
        left = min(end - i, 3)
        distance = None if verb is None else max(-2, min(i - verb, 2))
        singles = [
            f"{setting}|word={text}",
            f"{role}|{place}|word={text}",
            f"{setting}|{place}|state={state}",
            f"ends={after.category in _ENDS_PHRASE}|word={text}",
            f"before={before.text}",
            f"before={before.text}|{category}",
            f"after={after.text}",
            f"after={after.text}|{category}",
            f"first={first.text}|{category}|{i == end}",
            f"last={last.text}|{left}",
            f"{before.category}<{text}",
            f"{text}>{after.category}",
            f"{text}>{after.category},{left == 1}",
            f"{far_before.category}<{before.category}<{category}",
            f"{before.category}<{category}>{after.category}",
            f"opening={first.category}|{category}",
            f"pattern={pattern}|{i}",
            f"pattern={pattern}|{i}|{broad}",
        ]
        groups: list[Group] = [
            (_spelling, text, place),
            (_ahead, category, after.category, far_after.category, broad),
            (_class_of, category, classes, rarity, place),
            (_usage, head, state, place),
            (_in_setting, category, verb_noun, action, place, setting),
            (_beside, "before", before.category, category, setting),
            (_beside, "after", after.category, category, setting),
            (_usage_beside, "before", before.action, before.head, broad),
            (_usage_beside, "after", after.action, after.head, broad),
            (_rivals, actions[0] < i, actions[-1] > i, category, action, broad),
            (_at_phrase_end, after.category, category, is_plural, head),
            (_position, min(i, 3), left, last.category, broad),
            (_from_verb, distance, verb_action, category, place, setting),
            (_written, cases[i], cases[i + 1], rarity, place, role),
        ]
        yield singles, groups


def expanded(texts: Sequence[str], role: str, kind: Kind) -> list[list[str]]:
    """Give all of each word's features, with the groups spelled out."""
    return [
        singles + [feature for members, *arguments in groups for feature in members(*arguments)]
        for singles, groups in of_name(texts, role, kind)
    ]
