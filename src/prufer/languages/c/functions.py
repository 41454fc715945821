"""Telling the functions of C and C++ from all else that their grammars take for one."""

from tree_sitter import Node

from prufer.languages.patterns import pattern
from prufer.languages.record import TextOf

_STATEMENTS = ("if", "for", "while", "switch", "catch")
_MACRO = pattern(r"[A-Z_][A-Z0-9_]{2,}")
_FILE_LEVEL = ("translation_unit", "declaration_list", "linkage_specification", "ERROR")


def name_of(function: Node, name: Node | None, text_of: TextOf) -> str | None:
    """Give a definition's name. ``MACRO name {``, ``MACRO if (x) {`` and ``= delete`` have none."""
    declarator, last = function.child_by_field_name("declarator"), function.children[-1]
    if not (name and declarator and declarator.child_count):
        return None
    text = text_of(name)
    if last.type not in ("compound_statement", "try_statement") or text in _STATEMENTS:
        return None
    if name.type == "operator_cast":
        return text.partition("(")[0].strip()
    inner = declarator.children[0]
    if inner.type == declarator.type == "function_declarator":
        # No function returns one, so this is `API int (name)(...)` or `DEFINE(int, name)(...)`.
        words = inner.children[-1].named_children
        return text_of(words[-1]) if words else text
    result = function.child_by_field_name("type")
    if result and declarator.type == "parenthesized_declarator" and name in declarator.children:
        text = text_of(result)  # C's grammar reads `name(a) {` as a type and a name in brackets
    elif result or inner != name:
        return text
    return "" if _is_macro_call(function, text, text_of) else text


def _is_macro_call(function: Node, name: str, text_of: TextOf) -> bool:
    """Tell ``TEST(a, b) {`` and a loop macro from a constructor, or old C's ``main() {``."""
    around = function.parent
    while around and around.type.startswith(("preproc_", "template_")):
        around = around.parent
    if around is None or around.type in _FILE_LEVEL:
        return bool(_MACRO.fullmatch(name))
    if around.type != "field_declaration_list":
        return True
    if not _MACRO.fullmatch(name):
        return False
    title = around.parent and around.parent.child_by_field_name("name")
    return not title or name not in _MACRO.findall(text_of(title))
