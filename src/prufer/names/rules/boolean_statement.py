"""Rule 4: a boolean field's name reads as a statement."""

from prufer.names.lexicon import CLOSED_CLASS, lexicon, word_set
from prufer.names.rules.rule import Rule
from prufer.names.rules.words import SWITCHES, is_third_person
from prufer.names.spelling import Name
from prufer.subtokens import subtokens

# These past tenses are never participles, so they are verbs wherever they stand.
_PAST_TENSES = word_set(
    """ate became began blew broke came chose drew flew forgot froze gave grew hid knew overrode
    ran rewrote saw shrank spoke stole threw took undid went withdrew woke wrote"""
)
# These are verbs before an object, although the lexicon's counts do not show it.
_ALWAYS_TAKE_OBJECTS = word_set("got gotten hit seen")
_NO_OBJECTS = word_set("flag in mode state status")


def _tells_an_event(words: list[str]) -> bool:
    """Say whether a name is in the past tense, as `sawHeader` and `reachedEnd` are."""
    if not _PAST_TENSES.isdisjoint(words):
        return True
    verb, *rest = words[1:] if CLOSED_CLASS.get(words[0]) == "adverb" and words[1:] else words
    if not rest or rest[0] in _NO_OBJECTS or not rest[0].isalpha():
        return False
    if CLOSED_CLASS.get(rest[0]) in ("preposition", "particle", "conjunction"):
        return False  # `closedByPeer` and `loggedOut` describe a state, as `closed` does
    # A participle that programmers mostly put before nouns is an adjective there: `fixedSize`.
    entry = lexicon()[verb]
    is_past = entry.classes[:1] == "e" and entry.as_modifier <= 3 * entry.as_state + 15
    return is_past or verb in _ALWAYS_TAKE_OBJECTS


def _test(name: Name) -> str | None:
    if name.field.kind != "boolean" or not name.field.habits.booleans_take_verbs:
        return None
    leads = [i == 0 for i in range(len(name.words))]
    if _tells_an_event(name.words) or any(map(is_third_person, name.words, name.tags, leads)):
        return None
    return "is boolean but makes no statement: it has no verb like is, has or should"


def _suggest(name: Name) -> str | None:
    """``deleted`` becomes ``isDeleted``, and ``useCache`` becomes ``shouldUseCache``."""
    words, tags = name.words, name.tags
    first, last = lexicon()[words[0]], lexicon()[words[-1]]
    if words[0] in ("no", "not"):
        return None
    if words[0] in ("need", "want", "require", "support") and len(words) > 1:
        return name.respelled([words[0] + "s", name.after_first_word])
    is_order = tags[0] == "V" and "v" in first.classes[: 1 + (first.as_action >= first.as_head)]
    is_order |= words[0] in SWITCHES
    is_order &= words[0] in subtokens(name.stem)  # a guessed split is too weak a reason
    is_state = last.classes[:1] in ("a", "e") or words[-2:] == ["in", "progress"]
    if words in (["read", "only"], ["write", "only"]):
        return name.respelled(["is", name.stem])
    is_state |= bool(set(last.classes) & set("aeg")) and last.as_state >= last.as_head / 2
    if "CJ" in tags or words[0] in SWITCHES:
        is_state = False  # `onlyIfAbsent` and `keepHidden` do not say how something is
    if is_state and (len(words) == 1 or not is_order or last.classes.startswith("e")):
        verbs = ["is", "was"] if len(words) == 1 and "e" in last.classes else ["is"]
        verbs = ["are"] if "NPL" in tags[:-1] else verbs
    elif words[0] in ("in", "at", "inside") and len(words) > 1:
        verbs = ["is"]
    else:
        verbs = ["should"] * is_order
    return name.respelled(*([verb, name.stem] for verb in verbs))


RULE = Rule(
    number=4,
    title="BooleanWithoutVerb",
    text="A boolean field's name holds a verb such as is, has or should.",
    explanation="A field named deleted could be a count or a pointer, while isDeleted can only be "
    "true or false. Make the name a statement, as in isDeleted, hasNext or sawHeader.",
    needs_type=True,
    test=_test,
    suggest=_suggest,
)
