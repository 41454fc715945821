"""How Kotlin programs declare and name their properties."""

from tree_sitter import Node

from prufer.languages.habits import Habits, TextOf
from prufer.languages.patterns import pattern

_COLLECTION = pattern(r"(?:\w*(?:[lL]ist|[sS]et|[aA]rray)Of|empty(?:List|Set|Array))\b")


def _type_of_value(value: Node, text_of: TextOf) -> str | None:
    """Give the type of ``false`` and of ``listOf(...)``, which the grammar reads as mere names."""
    if value.type == "call_expression":
        return "List<Any>" if _COLLECTION.match(text_of(value.child(0))) else None
    return "Boolean" if not value.child_count and text_of(value) in ("true", "false") else None


HABITS = Habits(
    package=__package__,
    sigils="`",
    literal_types={
        "number_literal": "Int",
        "float_literal": "Double",
        "string_literal": "String",
        "multiline_string_literal": "String",
        "lambda_literal": "() -> Any",
        "anonymous_function": "() -> Any",
    },
    type_of_value=_type_of_value,
    kinds={
        "callable": r"(?:suspend )?[^<]*\(.*\) ?->.*",
        "unknown": r"Any\??",
        "void": "Unit",
        "collection": r"\w*Array(?:<.*>)?",
    },
    exempt_modifiers=("const", "override", "actual"),
    fixed_names="serialVersionUID",
)
