"""Better names, spelled as the field and its neighbours are."""

import re
from typing import NamedTuple

from prufer.names.features import CLOSED_CLASS
from prufer.names.findings import Field
from prufer.names.lexicon import lexicon
from prufer.names.splitter import split

_PREFIX = re.compile(r"^(?:r#)?[_$#]*(?:[mMsSgfb]_+(?=[^\W_]))?(?:m(?=[A-Z])|[sfb](?=[A-Z][a-z]))?")
_VAGUE = {"box", "decimal", "enum", "field", "impl", "object", "ptr", "ref", "string"}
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
    "make": "made",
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


def without_present_tense(field: Field, name: Name) -> str | None:
    """``createMp4`` becomes ``createdMp4``."""
    verb = name.words[0].lower()
    participle = verb not in CLOSED_CLASS and verb not in ("get", "try") and _participle(verb)
    return _first_free(field, name, [participle, _after_first_word(name)]) if participle else None


def noun_for_verb(field: Field, name: Name) -> str | None:
    """``recycle`` becomes ``recycledCount`` or ``itemsToRecycle``."""
    verb = name.stem.lower()
    if field.kind == "integer":
        word = _participle(verb) or verb
        return _first_free(field, name, [word, "count"], ["num", word])
    return _first_free(field, name, ["items", "to", verb]) if field.kind == "collection" else None


def noun_for_adjective(field: Field, name: Name) -> str | None:
    """``interesting`` becomes ``interestingItems``, or ``interestingNode`` for a ``Node``."""
    adjective = name.stem.lower()
    if field.kind == "collection":
        return _first_free(field, name, [adjective, "items"], [adjective, "elements"])
    entry = lexicon()[adjective]
    if field.kind == "integer" and field.language == "c" and entry.as_state > entry.as_head:
        return _first_free(field, name, ["is", adjective])  # a flag, as C has always written them
    if field.kind == "integer" and adjective in ("created", "modified", "started", "updated"):
        return _first_free(field, name, [adjective, "time"])
    if field.kind == "integer" and "e" in entry.classes:
        return _first_free(field, name, [adjective, "count"], ["num", adjective])
    plain_type = re.fullmatch(r"[\w:.&* ]*?([A-Z][a-z]{2,})[&* ]*", (field.type or "")[-80:])
    if field.kind == "other" and plain_type and (noun := plain_type[1].lower()) not in _VAGUE:
        return (
            _first_free(field, name, [adjective, noun]) if "n" in lexicon()[noun].classes else None
        )
    return None


def as_statement(field: Field, name: Name, tags: list[str]) -> str | None:
    """``deleted`` becomes ``isDeleted``, and ``useCache`` becomes ``shouldUseCache``."""
    words = [word.lower() for word in name.words]
    first, last = lexicon()[words[0]], lexicon()[words[-1]]
    if words[0] in ("need", "want", "require", "support") and len(words) > 1:
        return _first_free(field, name, [words[0] + "s", _after_first_word(name)])
    is_state = last.classes[:1] in ("a", "e") or words[-2:] == ["in", "progress"]
    is_state |= bool(set(last.classes) & set("aeg")) and last.as_state >= last.as_head / 2
    is_command = tags[0] == "V" and "v" in first.classes[: 1 + (first.as_action >= first.as_head)]
    if words[0] in ("no", "not"):
        return None
    if is_state and (len(words) == 1 or not is_command or last.classes.startswith("e")):
        verbs = ["is", "was"] if len(words) == 1 and "e" in last.classes else ["is"]
        verbs = ["are"] if "NPL" in tags[:-1] else verbs
    elif words[0] in ("in", "at", "inside") and len(words) > 1:
        verbs = ["is"]
    else:
        verbs = ["should"] * is_command
    return _first_free(field, name, *([verb, name.stem] for verb in verbs))
