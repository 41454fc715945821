"""The default rules: the paper's four, with the exceptions that keep them quiet on good code."""

from prufer.names import suggestions
from prufer.names.features import CLOSED_CLASS
from prufer.names.findings import CONVENTIONAL, Field, Finding, Judgement
from prufer.names.lexicon import lexicon
from prufer.names.splitter import split
from prufer.names.tagger import tag
from prufer.subtokens import subtokens


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FIXED_BY_PLATFORM = {
    "java": _words("serialVersionUID serialPersistentFields"),
    "go": _words("done"),
    # The DOM's attributes, and the language's iterator results and property descriptors.
    "typescript": _words(
        "async autoFocus autoPlay autofocus autoplay bubbles cancelable checked composed "
        "configurable controls defaultChecked defer disabled done draggable enumerable hidden loop "
        "multiple muted once open passive readOnly readonly required selected spellCheck writable"
    ),
}
_FIXED_BY_PLATFORM["tsx"] = _FIXED_BY_PLATFORM["typescript"]

# Words that name a place in a data structure, or that code uses as nouns.
_ESTABLISHED = CONVENTIONAL | _words(
    """ambient boolean callable completer const curl debug default definer download executable false
    first flusher forwarder gaussian groovy id inner last lite lower max maximum mid min minimum
    multi observable opaque other outer random redo redraw register reserved semantic shot simplex
    sizer static sync trans transferable undo unused upper visual"""
)
# Things that are named for the action that they start, stand for, measure or limit.
_NAMED_FOR_ACTIONS = _words(
    """action args arguments attempts bar block box btn buf buffer builder button cache callback
    cb checkbox cmd cnt code command config context cost count counter ctx date deadline delay
    depth dialog dir duration err error event executor expr expression factory fd field filter
    flag fn func function future handle handler hook icon id idx index info interval item job key
    kind label latch latency len length level limit link list listener lock log manager map mask
    menu message method micros millis mode ms msg mutex nanos ns offset op operation opt option
    order panel param parameter path pattern period point policy pos position proc progress
    promise ptr query queue rate reason req request response result retries rule sec seconds
    service set settings shortcut signal size sql stack state statement stats status stmt
    strategy stream task thread threshold time timeout timer timestamp token tool type url window"""
)
# A field of such a type performs an action, or holds the answers to a question.
_ACTING_TYPES = _words(
    """action bool boolean box button callback chan checkbox command dialog event flag func
    function future item latch listener method query signal state statement task timer"""
)
# C had no boolean type, and integers with names like these still stand in for one.
_SWITCHES = _words("allow disable enable force have ignore keep need show skip use want")
_CLAIMS = _words("is are has should")
_NOT_PRESENT = _words("be been did had was were")
_CONTRACTIONS = _words("cant doesnt hasnt isnt wasnt wont")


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


def _is_third_person(word: str, word_tag: str, leads: bool) -> bool:
    if CLOSED_CLASS.get(word) == "auxiliary" or word in _CONTRACTIONS:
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


def _commands(verb: str, verb_tag: str) -> bool:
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


def _present_verb(field: Field, words: list[str], tags: list[str]) -> str | None:
    """Find a verb that makes the name a command or a claim, and does not just modify its noun."""
    type_words = [word.lower() for word in split(field.type or "")]
    nouns = {words[1], words[-1], words[-1].removesuffix("s")}
    if nouns & {*type_words, *_NAMED_FOR_ACTIONS} or _ACTING_TYPES.intersection(type_words):
        return None
    first = words[0]
    if first not in subtokens(field.name):
        return None  # a guessed split is too weak a reason
    if len(words[-1]) < 2 or first in ("expires", "will"):
        return None  # `rotateX` and `expiresAt` are idioms
    is_c_integer = field.language in ("c", "cpp") and field.kind == "integer"
    for i, (word, word_tag) in enumerate(zip(words, tags, strict=True)):
        claims = _is_third_person(word, word_tag, leads=False) if i == 0 else word in _CLAIMS
        if claims and word_tag == "V" and word not in _NOT_PRESENT:
            return None if is_c_integer else word
    if is_c_integer and first in _SWITCHES:
        return None
    if field.kind == "collection" or set(lexicon()[words[-1]].classes[:2]) & set("eg"):
        return None  # `includePatterns` and `emitPending` say what something is for
    if len(words) > 3 and "P" not in tags:
        return None  # so long a name is a chain of modifiers
    return first if _commands(first, tags[0]) else None


def _finding(field: Field, name: suggestions.Name, tags: list[str]) -> Finding | None:
    words = [word.lower() for word in name.words]
    if field.kind == "boolean":
        leads = [True] + [False] * len(words)
        if any(map(_is_third_person, words, tags, leads)):
            return None
        why = "is boolean but does not read as a statement: it has no verb like is, has or should"
        return Finding(field, 4, why, suggestions.as_statement(field, name, tags))
    if len(words) > 1:
        if verb := _present_verb(field, words, tags):
            why = f"is not boolean, yet the verb '{verb}' makes it read as an action or a claim"
            suggestion = suggestions.without_present_tense(field, name)
            return Finding(field, 1, why, suggestion if verb == words[0] else None)
    elif words[0] in map(str.lower, split(field.type or "")):
        return None  # named for its type, which makes the word a noun
    elif _is_plainly_verb(words[0]):
        why = "is only a verb, which does not say what the field holds"
        return Finding(field, 2, why, suggestions.noun_for_verb(field, name))
    elif _is_plainly_adjective(words[0]):
        why = "is only an adjective, which does not say what it describes"
        return Finding(field, 3, why, suggestions.noun_for_adjective(field, name))
    return None


def judge(field: Field) -> Judgement:
    """Tag a field's name and apply the rules, of which it breaks one at most."""
    name = suggestions.Name.of(field.name)
    tags = tag(name.words, role="field", type="bool" if field.kind == "boolean" else field.type)
    finding = _finding(field, name, tags) if tags and not _is_exempt(field) else None
    preamble = ("PRE",) * any(map(str.isalpha, name.prefix))
    return Judgement((*preamble, *tags), [finding] if finding else [])
