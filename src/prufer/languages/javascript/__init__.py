"""JavaScript."""

from prufer.languages.javascript.functions import binding
from prufer.languages.record import BARE, Language, each, in_class

JAVASCRIPT = Language(
    name="javascript",
    endings=".js .mjs .cjs .jsx",
    aliases="js",
    family="javascript",
    project_marks="package.json",
    grammar="tree_sitter_javascript:language",
    wrappers=(BARE, in_class(b"import |export ")),
    comments="comment html_comment hash_bang_line",
    atoms="identifier property_identifier regex",
    strings="string template_string",
    interpolations="template_substitution",
    fragments="string_fragment",
    numbers="number",
    kept=each("array array_pattern", ",") | {"for_statement": ";"},
    implied={"ternary_expression": "?", "template_substitution": "${", "decorator": "@"},
    promoted={
        ("function_expression", "identifier"): "function_declaration",
        ("generator_function", "identifier"): "generator_function_declaration",
    },
    functions="function_declaration generator_function_declaration method_definition",
    lambdas="function_expression generator_function arrow_function",
    binding=binding,
    holders="export_statement expression_statement lexical_declaration variable_declaration"
    " variable_declarator assignment_expression pair",
    calls="call_expression",
    name_fields={"call_expression": "function", "member_expression": "property"},
    folder=__package__,
)
