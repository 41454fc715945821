"""PHP."""

from tree_sitter import Node

from prufer.languages.patterns import pattern
from prufer.languages.record import Language, TextOf, Wrapper


def _name_of(member: Node, name: Node | None, text_of: TextOf) -> str | None:
    """Give the name of a property. It is a function only if one of its hooks has a body."""
    *before, hooks = member.children
    if not any(hook.child_by_field_name("body") for hook in hooks.named_children):
        return None
    names = (child.child_by_field_name("name") for child in before)
    return next((text_of(name).removeprefix("$") for name in names if name), None)


PHP = Language(
    name="php",
    endings=".php",
    project_marks="composer.json",
    grammar="tree_sitter_php:language_php",
    # Whatever comes before `<?php` is plain text to the grammar, so code without it needs one.
    wrappers=(
        Wrapper(when=pattern(rb"\s*(?:<|#!)")),
        Wrapper(b"<?php ", b"\n"),
        Wrapper(b"<?php class W {", b"\n}"),
        Wrapper(when=pattern(rb"(?s:.*?)<\?(?:php|=)")),
    ),
    atoms="name variable_name",
    strings="string encapsed_string heredoc nowdoc",
    interpolations="variable_name dynamic_variable_name",
    fragments="string_content",
    numbers="integer float",
    booleans="boolean",
    kept={"for_statement": ";", "conditional_expression": ":", "list_literal": ","}
    | {"binary_expression": "."},
    implied={"method_declaration": "function"},
    # Without a modifier, a method's text is that of a plain function.
    renamed={("*", "method_declaration"): "function_definition"},
    promoted={
        ("method_declaration", f"{modifier}_modifier"): "method_declaration"
        for modifier in ("visibility", "static", "abstract", "final")
    },
    functions="function_definition method_declaration property_declaration",
    function_mark=b"{",
    name_of={"property_declaration": _name_of},
    bodies="compound_statement property_hook_list",
    calls="function_call_expression member_call_expression nullsafe_member_call_expression"
    " scoped_call_expression",
    name_fields={"function_call_expression": "function", "qualified_name": "-1"},
    folder=__package__,
)
