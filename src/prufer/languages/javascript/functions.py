"""The names of JavaScript's and TypeScript's function values."""

from tree_sitter import Node

from prufer.languages.patterns import pattern
from prufer.languages.record import Binding, TextOf

# What gives a value a name, and the field that holds that name.
_BINDERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_CASTS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "type_assertion",
    "non_null_expression",
    "ternary_expression",
)
_MAX_STEPS = 12  # each step to a parent or a sibling is a walk of its own

# Nothing in the syntax says whether a call gives its function back in a wrapping, as `memo` does,
# or runs it, as `map` does. So the callee decides.
_WRAPS = pattern(
    r"(?:.*\.)?(?:forwardRef|(?:React)?[mM]emo(?:i[sz]e\w*)?|use\w*Callback\w*|useEvent|useEffectEvent"
    r"|debounce\w*|throttle\w*|once|curry\w*|partial|promisify|deprecate|observer|action|flow"
    r"|async(?:Handler)?|catchAsync|wrap\w*|with[A-Z]\w*)"
)
_PLAIN_CALLEE = pattern(r"(?:[A-Z_]\w*\.)?[\w$]+|[\w$]+\(.*\)")
_RUNS = pattern(
    r"(?:.*\.)?(?:set(?:Timeout|Interval|Immediate)|request[A-Z]\w*|use[A-Z]\w*|then|catch|try"
    r"|finally|map|flatMap|filter|reduce|find\w*|some|every|sort|forEach|keys|entries|values)"
)


def binding(function: Node, local: bool, text_of: TextOf) -> Binding | None:
    """Find what names a function value, looking through casts, choices and wrapper calls."""
    value = function
    for _ in range(_MAX_STEPS):
        around = value.parent
        if around is None:
            break
        if field := _BINDERS.get(around.type):
            name = around.child_by_field_name(field)
            return Binding(around, name) if name and not name.type.endswith("_pattern") else None
        if around.type == "export_statement":
            return Binding(around, "default")
        outer = _standing_for(value, around, local, text_of)
        if outer is None:
            break
        value = outer
    return None


def _standing_for(value: Node, around: Node, local: bool, text_of: TextOf) -> Node | None:
    """Give the expression around a function that is still that function, if there is one."""
    kind = around.type
    if kind in _CASTS:
        return around
    if kind == "binary_expression":
        operator = around.child_by_field_name("operator")
        return around if operator and operator.type in ("||", "&&", "??") else None
    if kind == "member_expression":
        method = around.child_by_field_name("property")
        return around.parent if method and text_of(method) == "bind" else None
    call = around.parent if kind == "arguments" else None
    callee = call and call.child_by_field_name("function")
    if not callee or callee.end_byte - callee.start_byte > 200:
        return None
    # A wrapper takes the function first, or after a label.
    arguments = map(around.named_child, range(min(around.named_child_count, _MAX_STEPS)))
    if next((n for n in arguments if n and n.type not in ("string", "comment")), None) != value:
        return None
    text = "".join(text_of(callee).split())
    if _WRAPS.fullmatch(text):
        return call
    # Outside functions, a function that is passed on and named is nearly always a definition.
    return (
        call if not local and _PLAIN_CALLEE.fullmatch(text) and not _RUNS.fullmatch(text) else None
    )
