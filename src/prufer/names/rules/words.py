"""What several rules need to know of words and of types."""

import re

from prufer.names.findings import Field
from prufer.names.lexicon import CLOSED_CLASS, lexicon, word_set
from prufer.names.spelling import Name

CONVENTIONAL = word_set("next previous current")
"""The adjectives that the paper's rule 3 allows."""
SWITCHES = word_set("allow check disable do enable force have ignore keep need show skip use want")
"""Verbs that lead the name of an option."""
ESTABLISHED = CONVENTIONAL | word_set(
    """ambient began boolean callable came completer const curl debug default definer download
    executable false first flusher forwarder gaussian groovy id inner last lite lower make max
    maximum mid min minimum multi observable opaque other outer ran random redo redraw register
    reserved semantic shot simplex sizer static sync took trans transferable undo unused upper
    visual went"""
)
"""Words that name a place in a data structure, that code uses as nouns, or that are past tenses,
which the lexicon does not tell from participles."""

_CONTRACTIONS = word_set("cant doesnt hasnt isnt wasnt wont")
_NUMBER = re.compile(r"\b(bool|boolean|byte|char|double|float|long|short|u?int\w*|[fiu]\d+)\b")
_IRREGULAR = {
    "begin": "begun",
    "bind": "bound",
    "build": "built",
    "choose": "chosen",
    "draw": "drawn",
    "find": "found",
    "forget": "forgotten",
    "hide": "hidden",
    "keep": "kept",
    "see": "seen",
    "send": "sent",
    "show": "shown",
    "take": "taken",
    "throw": "thrown",
    "write": "written",
}


def is_auxiliary(word: str) -> bool:
    """Say whether a word is a verb such as `is`, `can` or `doesnt`."""
    return CLOSED_CLASS.get(word) == "auxiliary" or word in _CONTRACTIONS


def is_third_person(word: str, word_tag: str, leads: bool) -> bool:
    """Tell the verb of `allowsNull` from a plural, given the tag and whether the word is first."""
    if is_auxiliary(word):
        return True
    classes = lexicon()[word].classes
    return "z" in classes and (
        word_tag == "V" or "s" not in classes or (leads and classes[0] == "z")
    )


def is_plainly_verb(word: str) -> bool:
    """Tell `recycle` from `count` and `transform`, which programmers use as nouns too."""
    entry = lexicon()[word]
    if word in ESTABLISHED or not entry.in_dictionary or entry.classes[:1] != "v":
        return False
    if "a" in entry.classes or word in CLOSED_CLASS:
        return False
    return entry.as_action >= (15 * (entry.as_head + 1) if "n" in entry.classes else entry.as_head)


def participle_of(verb: str) -> str | None:
    """Give a verb's past participle, or None if the lexicon has none."""
    regular = [verb + "d", verb + verb[-1] + "ed", verb + "ed", verb[:-1] + "ied"]
    known = (form for form in regular if form.endswith("ed") and "e" in lexicon()[form].classes)
    return _IRREGULAR.get(verb) or next(known, None)


def holds_items(field: Field) -> bool:
    """Say whether a field is a collection, other than an array of numbers such as a buffer."""
    written = field.type or ""
    return field.kind == "collection" and not ("[" in written and _NUMBER.search(written))


def lone_word(name: Name) -> str | None:
    """Give the word of a one-word name, unless the field is boolean or is named for its type."""
    if len(name.words) > 1 or name.field.kind == "boolean" or name.words[0] in name.type_words:
        return None
    return name.words[0]
