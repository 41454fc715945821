"""How JavaScript programs declare and name their fields."""

from tree_sitter import Node

from prufer.languages.habits import Habits, TextOf


def _type_of_value(value: Node, text_of: TextOf) -> str | None:
    if value.type == "unary_expression":
        return "boolean" if text_of(value.child_by_field_name("operator")) == "!" else None
    if text_of(value.child_by_field_name("function")).endswith(".bind"):
        return "Function"
    return text_of(value.child_by_field_name("constructor")) or None


HABITS = Habits(
    package=__package__,
    declares_types=False,
    documented_type=r"@type\s*\{(.*)\}",
    literal_types={
        "true": "boolean",
        "false": "boolean",
        "number": "number",
        "string": "string",
        "template_string": "string",
        "array": "[]",
        "object": "object",
        "arrow_function": "Function",
        "function_expression": "Function",
    },
    type_of_value=_type_of_value,
    wrappers=r"(?:undefined|null)\s*\|(.*)|(.*)=",
    kinds={"unknown": r"\*", "callable": r"function\b.*"},
    # The DOM's attributes, and the language's iterator results and property descriptors.
    fixed_names="async autoFocus autoPlay autofocus autoplay bubbles cancelable checked composed "
    "configurable controls defaultChecked defer disabled done draggable enumerable hidden loop "
    "multiple muted once open passive readOnly readonly required selected spellCheck writable",
)
