"""The default rules: the paper's four, with the exceptions that keep them quiet on good code."""

from collections.abc import Iterator
from functools import partial

from prufer.names import suggestions
from prufer.names.features import CLOSED_CLASS
from prufer.names.findings import CONVENTIONAL, Field, Finding, Judgement
from prufer.names.lexicon import is_command, lexicon, word_set
from prufer.names.splitter import split
from prufer.names.suggestions import SWITCHES, Name
from prufer.names.tagger import tag
from prufer.subtokens import subtokens

_FIXED_BY_PLATFORM = {
    "java": word_set("serialVersionUID serialPersistentFields"),
    "go": word_set("done"),
    # The DOM's attributes, and the language's iterator results and property descriptors.
    "typescript": word_set(
        "async autoFocus autoPlay autofocus autoplay bubbles cancelable checked composed "
        "configurable controls defaultChecked defer disabled done draggable enumerable hidden loop "
        "multiple muted once open passive readOnly readonly required selected spellCheck writable"
    ),
}
_FIXED_BY_PLATFORM["tsx"] = _FIXED_BY_PLATFORM["typescript"]

# Words that name a place in a data structure, that code uses as nouns, or that are past
# tenses, which the lexicon does not tell from participles.
_ESTABLISHED = CONVENTIONAL | word_set(
    """ambient began boolean callable came completer const curl debug default definer download
    executable false first flusher forwarder gaussian groovy id inner last lite lower make max
    maximum mid min minimum multi observable opaque other outer ran random redo redraw register
    reserved semantic shot simplex sizer static sync took trans transferable undo unused upper
    visual went"""
)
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
# These are too, unless the pair is a known command: `shutdownMessage`, but `sendMessage`.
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
_CONTRACTIONS = word_set("cant doesnt hasnt isnt wasnt wont")


def _is_exempt(field: Field) -> bool:
    modifiers, name = field.modifiers, field.name
    return bool(
        field.kind in ("callable", "unknown")
        or modifiers & {"constexpr", "override", "declare"}
        or ("static" in modifiers and modifiers & {"final", "const", "readonly"})
        or ("const" in modifiers and field.language == "csharp")
        or (name.isupper() and field.language != "go")
        or name in _FIXED_BY_PLATFORM.get(field.language, ())
    )


def _type_words(field: Field) -> set[str]:
    return {word.lower() for word in split(field.type or "")}


def _is_auxiliary(word: str) -> bool:
    return CLOSED_CLASS.get(word) == "auxiliary" or word in _CONTRACTIONS


def _is_third_person(word: str, word_tag: str, leads: bool) -> bool:
    if _is_auxiliary(word):
        return True
    classes = lexicon()[word].classes
    return "z" in classes and (
        word_tag == "V" or "s" not in classes or (leads and classes[0] == "z")
    )


def _is_plainly_verb(word: str) -> bool:
    """Tell `recycle` from `count` and `transform`, which programmers use as nouns too."""
    entry = lexicon()[word]
    if word in _ESTABLISHED or not entry.in_dictionary or entry.classes[:1] != "v":
        return False
    if "a" in entry.classes or word in CLOSED_CLASS:
        return False
    return entry.as_action >= (15 * (entry.as_head + 1) if "n" in entry.classes else entry.as_head)


def _seldom_modifies(verb: str, verb_tag: str) -> bool:
    """Tell the `create` of `createMp4` from the `merge` of `mergeBase`, which is a modifier."""
    entry = lexicon()[verb]
    if verb_tag == "V":
        return entry.classes[:1] == "v" and entry.as_action > 6 * entry.as_modifier
    return _is_plainly_verb(verb) and entry.as_action > 9 * entry.as_modifier


def _is_plainly_adjective(word: str) -> bool:
    """Participles count, but not `encoding` or `local`, which are nouns too."""
    entry = lexicon()[word]
    if word in _ESTABLISHED or word in CLOSED_CLASS or len(word) < 3 or not entry.in_dictionary:
        return False
    if entry.classes[:1] not in ("a", "e") or "v" in entry.classes[:2]:
        return False
    return not set(entry.classes) & set("ns") or entry.as_state > entry.as_head


def _tags(field: Field, name: Name) -> list[str]:
    return tag(name.words, role="field", type="bool" if field.kind == "boolean" else field.type)


def _takes_as_object(verb: str, noun: str) -> bool:
    entry = lexicon()[verb]
    if verb in SWITCHES or "a" in entry.classes:
        return False  # `skipImage` is an option, and `read` or `free` may describe the noun
    if noun.removesuffix("s") in _OBJECTS:
        return "v" in entry.classes[:2] and entry.as_action > entry.as_modifier
    return is_command(verb, noun)


def _present_verb(field: Field, name: Name, words: list[str]) -> str | None:
    """Find a verb that makes the name a command or a claim, and does not just modify its noun."""
    first, last = words[0], words[-1]
    if not (set(lexicon()[first].classes) & set("vz") or any(map(_is_auxiliary, words))):
        return None
    if first not in subtokens(field.name):
        return None  # a guessed split is too weak a reason
    if len(last) < 2 or first in ("expires", "will"):
        return None  # `rotateX` and `expiresAt` are idioms
    type_words = _type_words(field)
    nouns = {words[1], last, last.removesuffix("s")}
    if first in type_words or type_words & _ACTING_TYPES or nouns & _NAMED_FOR_ACTIONS:
        return None
    # C had no boolean type, and integers still stand in for one.
    is_c_integer = field.language in ("c", "cpp") and field.kind == "integer"
    if is_c_integer and (first in SWITCHES or len(words) > 2):
        return None
    if len(words) == 2 and field.kind != "collection" and _takes_as_object(first, last):
        return first
    if nouns & (type_words | _OFTEN_NAMED_FOR_ACTIONS):
        return None
    tags = _tags(field, name)
    for i, word in enumerate(words[:-1]):
        claims = _is_third_person(word, tags[i], leads=False) if i == 0 else word in _CLAIMS
        if claims and tags[i] == "V" and word not in _NOT_PRESENT:
            return None if is_c_integer else word
    if field.kind == "collection" or set(lexicon()[last].classes[:2]) & set("eg"):
        return None  # `includePatterns` and `emitPending` say what something is for
    if len(words) > (3 if field.kind in ("text", "integer") else 2):
        return None  # so long a name is a chain of modifiers, or stands for a function
    return first if _seldom_modifies(first, tags[0]) else None


def _findings(field: Field) -> Iterator[Finding]:
    name = Name.of(field.name)
    words = [word.lower() for word in name.words]
    if not words:
        return
    if field.kind == "boolean":
        tags, leads = _tags(field, name), [True] + [False] * len(words)
        if not any(map(_is_third_person, words, tags, leads)):
            why = "is boolean but makes no statement: it has no verb like is, has or should"
            yield Finding(field, 4, why, suggestions.as_statement(field, name, tags))
    elif len(words) > 1:
        if verb := _present_verb(field, name, words):
            why = f"is not boolean, yet the verb '{verb}' makes it read as an action or a claim"
            better = suggestions.without_present_tense(field, name) if verb == words[0] else None
            yield Finding(field, 1, why, better)
    elif words[0] in _type_words(field):
        return  # named for its type, which makes the word a noun
    elif _is_plainly_verb(words[0]):
        why = "is only a verb, which does not say what the field holds"
        yield Finding(field, 2, why, suggestions.noun_for_verb(field, name))
    elif _is_plainly_adjective(words[0]):
        why = "is only an adjective, which does not say what it describes"
        yield Finding(field, 3, why, suggestions.noun_for_adjective(field, name))


def _pattern(field: Field) -> tuple[str, ...]:
    name = Name.of(field.name)
    return ("PRE",) * any(map(str.isalpha, name.prefix)) + tuple(_tags(field, name))


def judge(field: Field) -> Judgement:
    """Apply the rules to a field, which breaks one at most."""
    return Judgement([] if _is_exempt(field) else [*_findings(field)], partial(_pattern, field))
