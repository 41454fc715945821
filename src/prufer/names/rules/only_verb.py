"""Rule 2: a field's name is not only a verb."""

from prufer.names.lexicon import lexicon
from prufer.names.rules.rule import Rule
from prufer.names.rules.words import holds_items, is_plainly_verb, lone_word, participle_of
from prufer.names.spelling import Name


def _test(name: Name) -> str | None:
    if (word := lone_word(name)) and is_plainly_verb(word):
        return "is only a verb, which does not say what the field holds"
    return None


def _suggest(name: Name) -> str | None:
    """``recycle`` becomes ``recycledCount`` or ``itemsToRecycle``."""
    verb = name.words[0]
    entry, participle = lexicon()[verb], participle_of(verb)
    if name.field.kind == "integer" and participle and entry.as_state <= entry.as_head:
        return name.respelled([participle, "count"], ["num", participle])
    return name.respelled(["items", "to", verb]) if holds_items(name.field) else None


RULE = Rule(
    number=2,
    title="OnlyVerb",
    text="A field's name is not only a verb.",
    explanation="A name such as recycle does not say whether the field is a count, a list or a "
    "switch. Add the noun, as in recycledCount or itemsToRecycle.",
    needs_type=False,
    test=_test,
    suggest=_suggest,
)
