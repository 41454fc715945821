"""C."""

from prufer.languages.c.functions import name_of
from prufer.languages.record import Language, each

C = Language(
    name="c",
    endings=".c .h",
    family="c",
    project_marks="CMakeLists.txt",
    grammar="tree_sitter_c:language",
    root="translation_unit",
    atoms="identifier field_identifier type_identifier",
    strings="string_literal char_literal raw_string_literal",
    numbers="number_literal",
    directives="preproc_arg",
    kept={"for_statement": ";", "field_expression": "."},
    implied={"conditional_expression": "?"},
    functions="function_definition",
    function_mark=b"{",
    name_of={"function_definition": name_of},
    holders="linkage_specification",
    calls="call_expression",
    name_fields=each(
        "function_definition function_declarator pointer_declarator array_declarator", "declarator"
    )
    | each("parenthesized_declarator reference_declarator dependent_name", "-1")
    | {"call_expression": "function", "field_expression": "field", "attributed_declarator": "0"},
    folder=__package__,
)
