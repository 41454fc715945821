"""What the tagger sees of a name. The weights are trained on these, so a change needs new weights.

Features that do not name a word come in groups, each a function with its arguments. There are
few distinct groups, so the tagger sums a group's weights once and remembers the sum.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from prufer.names.declared_types import Kind
from prufer.names.lexicon import lexicon

Group = tuple[Callable[..., list[str]], *tuple[Any, ...]]

_CLOSED_CLASSES = {
    "preposition": "about above across after against along among around as at before behind below "
    "beneath beside between beyond by during except for from in inside into near of on onto "
    "outside over per since through thru till to toward towards under until upon versus via vs "
    "with within without",
    "particle": "ahead away back down off out up",
    "determiner": "all an another any both each either every few many more much neither no some "
    "that the these this those which",
    "conjunction": "and because but if nor or than unless when whether while",
    "adverb": "again already also always ever just never not now once only too twice very yet",
    "auxiliary": "are be been can cannot could did do does dont had has have is may might must "
    "shall should was were will would",
}
CLOSED_CLASS = {word: name for name, words in _CLOSED_CLASSES.items() for word in words.split()}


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
    )


_EDGE = Word("", "edge", "", "", "", 0, 0, 0)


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


def of_name(texts: Sequence[str], role: str, kind: Kind) -> Iterator[list[str | Group]]:
    """Give each word's features and groups of features."""
    words = [_EDGE, *[_describe(text.lower()) for text in texts], _EDGE]
    cases = [*map(_case, texts), ""]
    count = len(texts)
    setting = broad = role if role in ("function", "class") else "variable"
    if role != "class":
        setting += "," + (kind if kind in ("boolean", "unknown", "callable", "void") else "other")
    actions = [i for i, word in enumerate(words) if word.action > 0 and word.classes] or [count, 0]
    for i in range(1, count + 1):
        before, word, after = words[i - 1 : i + 2]
        text, category, classes, verb_noun, rarity, action, head, state = word
        place = ("last" if i > 1 else "only") if i == count else "first" if i == 1 else "middle"
        yield [
            f"word={text}",
            f"ending={text[-2:]}",
            f"ending={text[-3:]}",
            f"{place}|word={text}",
            f"{place}|ending={text[-1:]}",
            f"{place}|ending={text[-2:]}",
            f"{place}|ending={text[-3:]}",
            f"{setting}|word={text}",
            f"{role}|{place}|word={text}",
            f"{setting}|{place}|state={state}",
            f"before={before.text}",
            f"before={before.text}|{category}",
            f"after={after.text}",
            f"after={after.text}|{category}",
            f"{before.category}<{text}",
            f"{text}>{after.category}",
            f"{text}>{after.category},{i + 1 == count}",
            f"{before.category}<{category}>{after.category}",
            f"{category}>{after.category},{i + 1 == count}",
            f"opening={words[1].category}|{category}",
            (_class_of, category, classes, rarity, place),
            (_usage, head, state, place),
            (_in_setting, category, verb_noun, action, place, setting),
            (_beside, "before", before.category, category, setting),
            (_beside, "after", after.category, category, setting),
            (_usage_beside, "before", before.action, before.head, broad),
            (_usage_beside, "after", after.action, after.head, broad),
            (_rivals, actions[0] < i, actions[-1] > i, category, action, broad),
            (_written, cases[i - 1], cases[i], rarity, place, role),
        ]


def expand(feature: str | Group) -> list[str]:
    return [feature] if isinstance(feature, str) else feature[0](*feature[1:])
