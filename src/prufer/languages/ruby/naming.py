"""How Ruby programs declare and name their instance variables."""

from tree_sitter import Node

from prufer.languages.habits import Habits, TextOf


def _type_of_value(value: Node, text_of: TextOf) -> str | None:
    method = text_of(value.child_by_field_name("method"))
    if method == "new":
        return text_of(value.child_by_field_name("receiver")) or None
    if method in ("proc", "lambda", "method"):
        return "Proc"
    is_negation = text_of(value.child_by_field_name("operator")) == "!"
    return "Boolean" if is_negation or method.endswith("?") else None


HABITS = Habits(
    package=__package__,
    sigils="@:?",
    comment_marks="#",
    declares_types=False,
    literal_types={
        "true": "Boolean",
        "false": "Boolean",
        "integer": "Integer",
        "float": "Float",
        "string": "String",
        "array": "Array",
        "string_array": "Array",
        "hash": "Hash",
        "lambda": "Proc",
    },
    type_of_value=_type_of_value,
    kinds={"collection": "Array|Hash"},
    booleans_take_verbs=False,  # `@open` is read through a method `open?`
    snake_case=".*",
)
