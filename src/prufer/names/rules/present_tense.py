"""Rule 1: a field that is not boolean holds no present-tense verb."""

from prufer.names.lexicon import CLOSED_CLASS, is_command, lexicon, word_set
from prufer.names.rules.rule import Rule
from prufer.names.rules.words import (
    SWITCHES,
    is_auxiliary,
    is_plainly_verb,
    is_third_person,
    participle_of,
)
from prufer.names.spelling import Name
from prufer.subtokens import subtokens

# Things that are named for the action that they start, stand for, measure or limit.
_NAMED_FOR_ACTIONS = word_set(
    """action args arguments attempts bar block box btn buf buffer builder button cache callback cb
    checkbox cmd cnt code command config context cost count counter ctx date deadline delay depth
    dialog dir duration err error executor expr expression factory fail failure fd field filter flag
    fn func function future handle handler hook icon id idx index info interval key kind label latch
    latency len length level limit line link list listener lock log manager map mask menu method
    micros millis mode ms msg mtx mu mutex nanos ns offset op operation opt option order panel param
    parameter path pattern period point policy pos position probability proc progress promise ptr
    queue rate reason req result retries revision rule sec seconds serial service set settings
    shortcut signal size sql stack stamp state statement stats status stmt strategy stream success
    thread threshold time timeout timer timestamp token tool type url version window"""
)
# These are named so too, as in `shutdownMessage`, unless the pair is a command: `sendMessage`.
_OFTEN_NAMED_FOR_ACTIONS = word_set("event item job message query request response task")
# A field of such a type performs or guards an action, or holds the answers to a question.
_ACTING_TYPES = word_set(
    """action bool boolean box button callback chan checkbox command cond condition deferred dialog
    event field flag func function future icon item label latch listener lock menu method mutex
    pattern promise query regex semaphore signal state statement task timer widget"""
)
# What applications act on. The lexicon's projects are mostly tools, and say little of these.
_OBJECTS = word_set("customer email invoice mail payment photo report user video")
_CLAIMS = word_set("is are has should")
_NOT_PRESENT = word_set("be been did had was were")


def _seldom_modifies(verb: str, verb_tag: str) -> bool:
    """Tell the `create` of `createMp4` from the `merge` of `mergeBase`, which is a modifier."""
    entry = lexicon()[verb]
    if verb_tag == "V":
        return entry.classes[:1] == "v" and entry.as_action > 6 * entry.as_modifier
    return is_plainly_verb(verb) and entry.as_action > 9 * entry.as_modifier


def _takes_as_object(verb: str, noun: str) -> bool:
    entry = lexicon()[verb]
    if verb in SWITCHES or "a" in entry.classes:
        return False  # `skipImage` is an option, and `read` or `free` may describe the noun
    if noun.removesuffix("s") in _OBJECTS:
        return "v" in entry.classes[:2] and entry.as_action > entry.as_modifier
    return is_command(verb, noun)


def _present_verb(name: Name) -> str | None:
    """Find a verb that makes the name a command or a claim, and does not just modify its noun."""
    field, words = name.field, name.words
    first, last = words[0], words[-1]
    if not (set(lexicon()[first].classes) & set("vz") or any(map(is_auxiliary, words))):
        return None
    if first not in subtokens(field.name):
        return None  # a guessed split is too weak a reason
    if len(last) < 2 or first in ("expires", "will"):
        return None  # `rotateX` and `expiresAt` are idioms
    type_words = name.type_words
    nouns = {words[1], last, last.removesuffix("s"), name.prefix.strip("_").lower()}
    if first in type_words or type_words & _ACTING_TYPES or nouns & _NAMED_FOR_ACTIONS:
        return None
    may_be_flag = bool(field.habits.flag_types) and field.kind == "integer"
    if may_be_flag and (first in SWITCHES or len(words) > 2):
        return None
    if len(words) == 2 and field.kind != "collection" and _takes_as_object(first, last):
        return first
    if nouns & (type_words | _OFTEN_NAMED_FOR_ACTIONS):
        return None
    tags = name.tags
    for i, word in enumerate(words[:-1]):
        claims = is_third_person(word, tags[i], leads=False) if i == 0 else word in _CLAIMS
        if claims and tags[i] == "V" and word not in _NOT_PRESENT:
            return None if may_be_flag else word
    if field.kind == "collection" or set(lexicon()[last].classes[:2]) & set("eg"):
        return None  # `includePatterns` and `emitPending` say what something is for
    if len(words) > (3 if field.kind in ("text", "integer") else 2):
        return None  # so long a name is a chain of modifiers, or stands for a function
    return first if _seldom_modifies(first, tags[0]) else None


def _test(name: Name) -> str | None:
    if name.field.kind == "boolean" or len(name.words) == 1 or not (verb := _present_verb(name)):
        return None
    return f"is not boolean, yet the verb '{verb}' makes it read as an action or a claim"


def _suggest(name: Name) -> str | None:
    """``createMp4`` becomes ``createdMp4``."""
    verb = name.words[0]
    if verb in ("get", "try") or CLOSED_CLASS.keys() & name.words:
        return None
    participle = participle_of(verb)
    return name.respelled([participle, name.after_first_word]) if participle else None


RULE = Rule(
    number=1,
    title="PresentTenseVerb",
    text="A field that is not boolean holds no present-tense verb.",
    explanation="A field is a thing, but createMp4 reads as an action, and a string named isValid "
    "reads as a yes or a no. Name what the field holds, as in createdMp4.",
    needs_type=True,
    test=_test,
    suggest=_suggest,
)
