"""How Python programs declare and name their attributes."""

from tree_sitter import Node

from prufer.languages.habits import Habits, TextOf
from prufer.languages.patterns import pattern

_CLASS = pattern(r"(\w+\.)*(_*[A-Z]\w*|bool|int|float|str|bytes|list|tuple|dict|\w*set|deque)")
_MAKES_CALLABLE = pattern(r"(\w+\.)*(partial|partialmethod|property|staticmethod|classmethod)")
_LONGEST_CHAIN = 8  # following each link of a longer one would take quadratic time
_LITERALS = {
    **dict.fromkeys(["true", "false", "not_operator", "comparison_operator"], "bool"),
    **dict.fromkeys(["list", "list_comprehension"], "list"),
    **dict.fromkeys(["dictionary", "dictionary_comprehension"], "dict"),
    **dict.fromkeys(["set", "set_comprehension"], "set"),
    **{"integer": "int", "float": "float", "string": "str", "tuple": "tuple", "lambda": "Callable"},
}


def _type_of_value(value: Node, text_of: TextOf) -> str | None:
    for _ in range(_LONGEST_CHAIN):  # the value of `a = b = 0` is an assignment
        if value.type == "assignment":
            value = value.child_by_field_name("right") or value
    called = text_of(value.child_by_field_name("function"))
    if _MAKES_CALLABLE.fullmatch(called):
        return "Callable"
    return called if _CLASS.fullmatch(called) else _LITERALS.get(value.type)


HABITS = Habits(
    package=__package__,
    comment_marks="#",
    declares_types=False,
    literal_types=_LITERALS,
    type_of_value=_type_of_value,
    wrappers=r"(?:Optional|ClassVar|Final|InitVar|Mapped|ReadOnly|Required|NotRequired)\[(.*)\]"
    r'|Annotated\[(\w+(?:\[.*?\])?),.*\]|Union\[(?:None,(.*)|(.*),\s*None)\]|"(.*)"'
    r"|None\s*\|(.*)|(.*)\|\s*None",
    kinds={
        "unknown": "Any|ClassVar|Final|Field",
        "boolean": r"\w*BooleanField|Literal\[(True|False|, )+\]",
        "callable": r"(Callable|[Tt]ype)\b.*",
        "collection": r"(?i:\w*(list|tuple|dict|set|deque|sequence|mapping|iterable|collection))"
        r"\b.*",
        "other": r"\w+\[.*",  # brackets make a generic type here, and not an array
    },
    # The standard library's protocols, and the options of Django's `class Meta`.
    fixed_names=r"__\w+__ _[a-z]+_ closed daemon abstract managed proxy",
    snake_case=".*",
)
