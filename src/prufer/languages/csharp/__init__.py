"""C#."""

from tree_sitter import Node

from prufer.languages.patterns import pattern
from prufer.languages.record import BARE, Language, TextOf, each, in_class

_WITH_ACCESSORS = "property_declaration indexer_declaration event_declaration"
_BODY = pattern(r"(?:\)|\b[gs]et)\s*+(?:\{|=>)")


def _name_of(member: Node, name: Node | None, text_of: TextOf) -> str | None:
    """Give the name of a property, indexer or event. It is a function only if it has code."""
    accessors = member.child_by_field_name("accessors")
    if accessors and not any(node.child_by_field_name("body") for node in accessors.children):
        return None
    return text_of(name) if name else "this[]"


def _else_branch(branch: Node, text_of: TextOf) -> list[list[tuple[int, int]]]:
    """Give the members in an ``#else``, which the grammar makes one token, inside their class."""
    directive, _, code = text_of(branch).partition("\n")
    body = branch.parent if _BODY.search(code) else None
    members = branch.start_byte + len(directive.encode()), branch.end_byte
    if body and body.type == "declaration_list" and body.parent and body.end_byte > members[1]:
        head = body.parent.start_byte, body.start_byte + 1
        return [[head, members, (body.end_byte - 1, body.end_byte)]]
    return [[members]] if body and body.type == "compilation_unit" else []


CSHARP = Language(
    name="csharp",
    endings=".cs",
    aliases="c# c_sharp",
    grammar="tree_sitter_c_sharp:language",
    root="compilation_unit",
    # The grammar reads a bare method as a local function, so the class is tried first.
    wrappers=(in_class(b"using |namespace ", True), BARE, in_class(b"using |namespace ")),
    comments="comment documentation_comment",
    atoms="identifier interpolation_format_clause",
    strings="string_literal verbatim_string_literal raw_string_literal character_literal"
    " interpolated_string_expression",
    interpolations="interpolation",
    fragments="string_content",
    numbers="integer_literal real_literal",
    booleans="boolean_literal",
    directives="preproc_arg",
    kept={"for_statement": ";"}
    | each("array_rank_specifier implicit_array_creation_expression", ","),
    lone={"type_argument_list": ","},
    implied=each("type_argument_list type_parameter_list", "< >")
    | {"conditional_expression": "?", "object_creation_expression": "new"},
    renamed={("*", "local_function_statement"): "method_declaration"},
    functions="method_declaration constructor_declaration destructor_declaration"
    " operator_declaration conversion_operator_declaration local_function_statement "
    + _WITH_ACCESSORS,
    name_of=each(_WITH_ACCESSORS, _name_of),
    bodies="block arrow_expression_clause accessor_list",
    holders="global_statement",
    unparsed={"preproc_else": _else_branch},
    calls="invocation_expression",
    name_fields={
        "invocation_expression": "function",
        "conditional_access_expression": "-1",
        "generic_name": "0",
        "operator_declaration": "operator",
        "conversion_operator_declaration": "type",
    },
    folder=__package__,
)
