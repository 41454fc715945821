"""Better names, spelled as the field and its neighbours are."""

import re
from typing import NamedTuple

from prufer.names.features import CLOSED_CLASS
from prufer.names.findings import Field
from prufer.names.lexicon import lexicon, word_set
from prufer.names.splitter import split
from prufer.subtokens import subtokens

_PREFIX = re.compile(r"^(?:r#)?[_$#]*(?:[mMsSgfb]_+(?=[^\W_]))?(?:m(?=[A-Z])|[sfb](?=[A-Z][a-z]))?")
SWITCHES = word_set("allow check disable do enable force have ignore keep need show skip use want")
"""Verbs that lead the name of an option."""
_VAGUE = word_set("box decimal enum field impl name number object ptr real ref string")
# An integer named for one of these is a tally. One named `enabled` or `elapsed` is not.
_TALLIED = word_set(
    """accepted added completed consumed deleted discarded dropped emitted evicted failed freed
    ignored inserted matched missed passed processed queued received recycled rejected removed
    retried sent skipped submitted succeeded visited"""
)
_STAMPED = word_set("created modified started updated")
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


class Name(NamedTuple):
    """A name apart from its decoration, such as ``m_``, the ``m`` of ``mSize`` or a last ``_``."""

    prefix: str
    stem: str
    suffix: str
    words: list[str]

    @classmethod
    def of(cls, name: str) -> "Name":
        prefix = _PREFIX.findall(name)[0]
        stem = name[len(prefix) :].rstrip("_$")
        return cls(prefix, stem, name[len(prefix) + len(stem) :], split(stem))


def _is_snake_case(field: Field, name: Name) -> bool:
    """One lower-case word shows no style, so ask its neighbours, and then its language."""
    if "_" in name.stem or not name.stem.islower():
        return "_" in name.stem
    if lead := field.neighbours.snake_case_lead:
        return lead > 0
    return field.language in ("c", "rust") or (field.language == "cpp" and bool(name.suffix))


def _first_free(field: Field, name: Name, *choices: list[str]) -> str | None:
    """Spell each choice of words in turn, and give the first that the class does not have."""
    is_capital = name.stem[0].isupper()
    for words in choices:
        capitals = [word[0].upper() + word[1:] for word in words]
        if _is_snake_case(field, name):
            stem = "_".join(capitals if is_capital else words)
        else:
            stem = "".join([capitals[0] if is_capital else words[0], *capitals[1:]])
        if (spelled := name.prefix + stem + name.suffix) not in field.neighbours:
            return spelled
    return None


def _after_first_word(name: Name) -> str:
    return name.stem.removeprefix(name.words[0]).lstrip("_")


def _participle(verb: str) -> str | None:
    regular = [verb + "d", verb + verb[-1] + "ed", verb + "ed", verb[:-1] + "ied"]
    known = (form for form in regular if form.endswith("ed") and "e" in lexicon()[form].classes)
    return _IRREGULAR.get(verb) or next(known, None)


def _holds_items(field: Field) -> bool:
    """An array of numbers is a vector or a buffer, and what it holds are no items."""
    written = field.type or ""
    return field.kind == "collection" and not ("[" in written and _NUMBER.search(written))


def without_present_tense(field: Field, name: Name) -> str | None:
    """``createMp4`` becomes ``createdMp4``."""
    words = [word.lower() for word in name.words]
    if words[0] in ("get", "try") or CLOSED_CLASS.keys() & words:
        return None
    participle = _participle(words[0])
    return _first_free(field, name, [participle, _after_first_word(name)]) if participle else None


def noun_for_verb(field: Field, name: Name) -> str | None:
    """``recycle`` becomes ``recycledCount`` or ``itemsToRecycle``."""
    verb = name.words[0].lower()
    entry, participle = lexicon()[verb], _participle(verb)
    if field.kind == "integer" and participle and entry.as_state <= entry.as_head:
        return _first_free(field, name, [participle, "count"], ["num", participle])
    return _first_free(field, name, ["items", "to", verb]) if _holds_items(field) else None


def noun_for_adjective(field: Field, name: Name) -> str | None:
    """``interesting`` becomes ``interestingItems``, or ``interestingNode`` for a ``Node``."""
    adjective, written = name.words[0].lower(), field.type or ""
    entry = lexicon()[adjective]
    if _holds_items(field):
        return _first_free(field, name, [adjective, "items"], [adjective, "elements"])
    if field.kind == "integer":
        if adjective in _TALLIED:
            return _first_free(field, name, [adjective, "count"], ["num", adjective])
        if adjective in _STAMPED and re.search("(?i)long|64", written):
            return _first_free(field, name, [adjective, "time"])
        if field.language in ("c", "cpp") and entry.as_state > 2 * entry.as_head:
            return _first_free(field, name, ["is", adjective])  # a flag, as C has always had them
    plain_type = re.fullmatch(r"[\w:.&* ]*?([A-Z][a-z]{2,})[&* ]*", written[-80:])
    noun = plain_type[1].lower() if plain_type and field.kind == "other" else ""
    is_telling = noun not in _VAGUE and "n" in lexicon()[noun].classes
    return _first_free(field, name, [adjective, noun]) if is_telling else None


def as_statement(field: Field, name: Name, tags: list[str]) -> str | None:
    """``deleted`` becomes ``isDeleted``, and ``useCache`` becomes ``shouldUseCache``."""
    words = [word.lower() for word in name.words]
    first, last = lexicon()[words[0]], lexicon()[words[-1]]
    if words[0] in ("no", "not"):
        return None
    if words[0] in ("need", "want", "require", "support") and len(words) > 1:
        return _first_free(field, name, [words[0] + "s", _after_first_word(name)])
    is_order = tags[0] == "V" and "v" in first.classes[: 1 + (first.as_action >= first.as_head)]
    is_state = last.classes[:1] in ("a", "e") or words[-2:] == ["in", "progress"]
    is_state |= bool(set(last.classes) & set("aeg")) and last.as_state >= last.as_head / 2
    is_order |= words[0] in SWITCHES
    is_order &= words[0] in subtokens(name.stem)  # and not by a guessed split
    if "CJ" in tags or words[0] in SWITCHES:
        is_state = False  # `onlyIfAbsent` and `keepHidden` do not say how something is
    if is_state and (len(words) == 1 or not is_order or last.classes.startswith("e")):
        verbs = ["is", "was"] if len(words) == 1 and "e" in last.classes else ["is"]
        verbs = ["are"] if "NPL" in tags[:-1] else verbs
    elif words[0] in ("in", "at", "inside") and len(words) > 1:
        verbs = ["is"]
    else:
        verbs = ["should"] * is_order
    return _first_free(field, name, *([verb, name.stem] for verb in verbs))
