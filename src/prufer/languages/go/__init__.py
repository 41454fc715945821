"""Go."""

from prufer.languages.go.functions import binding
from prufer.languages.record import Language, Wrapper, each

GO = Language(
    name="go",
    endings=".go",
    project_marks="go.mod",
    grammar="tree_sitter_go:language",
    root="source_file",
    wrappers=(Wrapper(suffix=b"\n"),),  # the grammar needs the last line to be ended
    atoms="identifier field_identifier type_identifier",
    strings="interpreted_string_literal raw_string_literal rune_literal",
    numbers="int_literal float_literal imaginary_literal",
    kept={"for_clause": ";", "slice_expression": ":"},
    implied=each("function_declaration method_declaration", "func"),
    functions="function_declaration method_declaration",
    function_mark=b"func",
    lambdas="func_literal",
    binding=binding,
    bodies="block",
    holders="var_declaration expression_statement",
    calls="call_expression",
    name_fields={"call_expression": "function", "selector_expression": "field"},
    folder=__package__,
)
