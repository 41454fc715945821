"""How C programs declare and name their fields."""

from tree_sitter import Node

from prufer.languages.habits import Declarator, Habits
from prufer.languages.patterns import pattern

# When this follows a word that the grammar took for a name, the word was a macro or a type.
_GOES_ON = pattern(rb"\s++(?:[a-z~]|\w++\s*+\(\))")
# After a macro such as `Q_OBJECT`, the grammar can read `public: Widget();` as a bit-field.
_SECTION = pattern(rb"(?:public|protected|private|signals)\s*:\s*+\D")
_COMMENT = pattern(rb"/\*(?s:.*?)(?:\*/|\Z)|//.*")
_WIDTH = pattern(rb"\s*:\s*(\d{1,3})\b")


def _read_declarator(whole: Node, data: bytes) -> Declarator | None:
    """Go down a declarator such as ``(*handlers[4])(int)`` to its name."""
    node, is_function = whole, False
    while node.named_child_count and node.type.endswith("declarator"):
        if "parenthesized" not in node.type and "attributed" not in node.type:
            is_function = node.type == "function_declarator"
        node = node.child_by_field_name("declarator") or node.named_children[0]
    if is_function:  # a method is no field, but a function's type can have an alias
        return Declarator(node, "(*)()") if node.type == "type_identifier" else None
    if not node.type.endswith("identifier") or node.type == "qualified_identifier":
        return None
    if node.type != "type_identifier" and _GOES_ON.match(data, node.end_byte):
        return None
    if _SECTION.match(data, node.start_byte):
        return None
    around = data[whole.start_byte : node.start_byte] + data[node.end_byte : whole.end_byte]
    width = _WIDTH.match(data, node.end_byte)
    suffix = " ".join(_COMMENT.sub(b" ", around).decode(errors="replace").split())
    return Declarator(node, suffix, int(width[1]) if width else None)


HABITS = Habits(
    package=__package__,
    read_declarator=_read_declarator,
    # C long had no boolean type. A flag is a plain or narrow integer: one that is wide, or is
    # named for sizes, holds a quantity.
    flag_types=r"((un)?signed|char|short|int|\s)+|(std::)?(?i:[gq]?[us]?(int8?|byte)(_t)?|[su]8)",
    exempt_modifiers=("constexpr", "static const"),
    snake_case=".*",
)
