"""The names of Go's function literals."""

from tree_sitter import Node

from prufer.languages.record import Binding, TextOf

_KEYS = ("identifier", "interpreted_string_literal")
# Each literal looks at what is around it, so these keep the time linear.
_MAX_STEPS, _MAX_VALUES = 12, 100


def binding(literal: Node, local: bool, text_of: TextOf) -> Binding | None:
    """Find the ``var`` that names a literal or, outside functions, its key in a composite value.

    Outside functions the literal may also be the only argument of a call, which is how it gets a
    named type, as in ``var Serve = http.HandlerFunc(func...)``.
    """
    value, around = literal, literal.parent
    for _ in range(_MAX_STEPS):
        if not around or around.child_count > 2 * _MAX_VALUES:
            return None
        if not (wrapped := _wrapping(around, local)):
            break
        value, around = wrapped, wrapped.parent
    binder = around and around.parent
    if not (around and binder):
        return None
    if binder.type == "var_spec" and around.type == "expression_list":
        names = [name for name in binder.children_by_field_name("name") if name.is_named]
        values = [child for child in around.named_children if not child.is_extra]
        return Binding(binder, names[values.index(value)]) if len(names) == len(values) else None
    key = binder.child_by_field_name("key") if not local else None
    if key and key.child_count and key.children[0].type in _KEYS:
        return Binding(binder, key.children[0])
    return None


def _wrapping(around: Node, local: bool) -> Node | None:
    """Give the parentheses, conversion or call that stands for the value in it."""
    if around.type in ("parenthesized_expression", "type_conversion_expression"):
        return around
    if around.type == "argument_list" and not local:
        only = sum(not child.is_extra for child in around.named_children) == 1
        return around.parent if only else None
    return None
