"""Rust."""

from prufer.languages.record import Language, each
from prufer.languages.rust.functions import functions_in_macro

RUST = Language(
    name="rust",
    endings=".rs",
    project_marks="Cargo.toml",
    grammar="tree_sitter_rust:language",
    root="source_file",
    comments="line_comment block_comment shebang",
    atoms="identifier field_identifier type_identifier",
    strings="string_literal raw_string_literal char_literal",
    numbers="integer_literal float_literal",
    booleans="boolean_literal",
    kept=each("token_tree token_tree_pattern token_repetition token_repetition_pattern", "*")
    | {"array_expression": ";"},
    lone=each("tuple_pattern tuple_type", ","),
    implied=each("type_arguments type_parameters", "< >") | {"function_item": "fn ->"},
    functions="function_item",
    function_mark=b"fn",
    leading="attribute_item",
    unparsed={"macro_invocation": functions_in_macro},
    calls="call_expression macro_invocation",
    name_fields=each("call_expression generic_function", "function")
    | {"field_expression": "field", "macro_invocation": "macro"},
    folder=__package__,
)
