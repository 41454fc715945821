"""How PHP programs declare and name their properties."""

from tree_sitter import Node

from prufer.languages.habits import Habits, TextOf


def _type_of_value(value: Node, text_of: TextOf) -> str | None:
    return text_of(value.named_child(0)) if value.type == "object_creation_expression" else None


HABITS = Habits(
    package=__package__,
    sigils="$",
    comment_marks="// /* #",
    declares_types=False,
    documented_type=r"@var\s+(?:\$\w+\s+)?((?:[^\s*$<]|<[^*$]*>)+)",
    literal_types={
        "boolean": "bool",
        "integer": "int",
        "float": "float",
        "string": "string",
        "encapsed_string": "string",
        "array_creation_expression": "array",
    },
    type_of_value=_type_of_value,
    wrappers=r"(?i:null)\|(.*)|(?:\\?\w+\\)+(.*)|\\(.*)",
    kinds={
        "unknown": "mixed",
        "callable": r"\(?(Closure|callable)\b.*",
        "collection": r"(array|iterable|list)\b.*|\w*Collection",
    },
    exempt_modifiers=("Override",),  # the attribute
    # Laravel's models are set up by declaring these.
    fixed_names="fillable guarded hidden incrementing timestamps visible",
)
