"""Rule 3: a field's name is not only an adjective."""

import re

from prufer.names.lexicon import CLOSED_CLASS, lexicon, word_set
from prufer.names.rules.rule import Rule
from prufer.names.rules.words import ESTABLISHED, holds_items, lone_word
from prufer.names.spelling import Name

_VAGUE = word_set("box bytes decimal enum field float impl name number object ptr real ref string")
# An integer named for one of these is a tally. One named `enabled` or `elapsed` is not.
_TALLIED = word_set(
    """accepted added completed consumed deleted discarded dropped emitted evicted failed freed
    ignored inserted matched missed passed processed queued received recycled rejected removed
    retried sent skipped submitted succeeded visited"""
)
_OFTEN_A_STATE = 5  # booleans in the lexicon's projects whose names end with the word
_STAMPED = word_set("created modified started updated")


def _is_plainly_adjective(word: str) -> bool:
    """Participles count, but not `encoding` or `local`, which are nouns too."""
    entry = lexicon()[word]
    if word in ESTABLISHED or word in CLOSED_CLASS or len(word) < 3 or not entry.in_dictionary:
        return False
    if entry.classes[:1] not in ("a", "e") or "v" in entry.classes[:2]:
        return False
    return not set(entry.classes) & set("ns") or entry.as_state > entry.as_head


def _test(name: Name) -> str | None:
    word, field = lone_word(name), name.field
    if not word or not _is_plainly_adjective(word):
        return None
    # Where `@verbose` is a good name for a boolean, a field of unknown type may well be one.
    may_be_boolean = field.kind == "unknown" and not field.habits.booleans_take_verbs
    if may_be_boolean and lexicon()[word].as_state > _OFTEN_A_STATE + lexicon()[word].as_head / 2:
        return None
    return "is only an adjective, which does not say what it describes"


def _suggest_for_integer(name: Name) -> str | None:
    field, adjective = name.field, name.words[0]
    entry, written = lexicon()[adjective], field.type or ""
    if adjective in _TALLIED:
        return name.respelled([adjective, "count"], ["num", adjective])
    if adjective in _STAMPED and re.search("(?i)long|64", written):
        return name.respelled([adjective, "time"])
    # Only a type that stands in for a boolean can be a flag. A `size_t retained` is a quantity.
    is_flag = field.bits is None and re.fullmatch(field.habits.flag_types, written)
    if is_flag and entry.as_state > 2 * entry.as_head:
        return name.respelled(["is", adjective])
    return None


def _suggest(name: Name) -> str | None:
    """``interesting`` becomes ``interestingItems``, or ``interestingNode`` for a ``Node``."""
    field, adjective = name.field, name.words[0]
    if holds_items(field):
        return name.respelled([adjective, "items"], [adjective, "elements"])
    if field.kind == "integer":
        return _suggest_for_integer(name)
    plain_type = re.fullmatch(r"[\w:.&*\\? ]*?([A-Z][a-z]{2,})[&* ]*", (field.type or "")[-80:])
    noun = plain_type[1].lower() if plain_type and field.kind == "other" else ""
    is_telling = noun not in _VAGUE and "n" in lexicon()[noun].classes
    return name.respelled([adjective, noun]) if is_telling else None


RULE = Rule(
    number=3,
    title="OnlyAdjective",
    text="A field's name is not only an adjective.",
    explanation="A name such as interesting sends the reader to the declaration to learn what is "
    "interesting. Add the noun, as in interestingItems.",
    needs_type=False,
    test=_test,
    suggest=_suggest,
)
