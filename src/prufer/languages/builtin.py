"""One record a language. `prufer.languages.record` says what each entry means."""

import re
from dataclasses import replace

from prufer.languages.record import BARE, Language, Wrapper


def _each(parents: str, tokens: str) -> dict[str, str]:
    return dict.fromkeys(parents.split(), tokens)


def _in_class(unless: bytes, only_functions: bool = False) -> Wrapper:
    """Wrap members in a class, unless a line starts with what no class can hold."""
    when = re.compile(rb"(?!(?s:.*?)^(?:%b))" % unless, re.MULTILINE)
    return Wrapper(b"class W {", b"\n}", when, only_functions)


JAVA = Language(
    name="java",
    endings=".java",
    grammar="tree_sitter_java:language",
    wrappers=(
        # Only a shortcut: a usual constructor is spared a failed parse, which is slow.
        Wrapper(b"class W {", b"\n}", re.compile(rb"\s*(?:p[a-z]+ )?[A-Z]\w* ?\("), True),
        BARE,
        _in_class(b"package |import "),
    ),
    comments="line_comment block_comment",
    atoms="identifier type_identifier",
    strings="string_literal character_literal",
    interpolations="string_interpolation",
    fragments="string_fragment multiline_string_fragment",
    numbers="decimal_integer_literal hex_integer_literal octal_integer_literal"
    " binary_integer_literal decimal_floating_point_literal hex_floating_point_literal",
    kept={"for_statement": ";", "dimensions": "["},
    implied=_each("type_arguments type_parameters", "< >")
    | _each("annotation marker_annotation", "@")
    | {"ternary_expression": "?", "object_creation_expression": "new"},
    functions="method_declaration constructor_declaration compact_constructor_declaration",
    function_mark=b"{",
    calls="method_invocation",
    doc="javadoc",
)

PYTHON = Language(
    name="python",
    endings=".py .pyi .pyw",
    grammar="tree_sitter_python:language",
    root="module",
    comments="comment line_continuation",
    atoms="identifier string_content format_specifier",
    strings="string",
    interpolations="interpolation",
    fragments="string_content",
    numbers="integer float",
    kept={"slice": ":", "import_prefix": "."} | _each("subscript tuple_pattern case_clause", ","),
    implied={"function_definition": "def ->", "decorator": "@"},
    functions="function_definition",
    function_mark=b"def",
    heads="decorated_definition",
    calls="call",
    name_fields={"call": "function", "attribute": "attribute"},
    doc="docstring",
    docstring_scopes="function_definition class_definition",
)

JAVASCRIPT = Language(
    name="javascript",
    endings=".js .mjs .cjs .jsx",
    grammar="tree_sitter_javascript:language",
    wrappers=(BARE, _in_class(b"import |export ")),
    comments="comment html_comment hash_bang_line",
    atoms="identifier property_identifier regex",
    strings="string template_string",
    interpolations="template_substitution",
    fragments="string_fragment",
    numbers="number",
    kept=_each("array array_pattern", ",") | {"for_statement": ";"},
    implied={"ternary_expression": "?", "template_substitution": "${", "decorator": "@"},
    promoted={
        ("function_expression", "identifier"): "function_declaration",
        ("generator_function", "identifier"): "generator_function_declaration",
    },
    functions="function_declaration generator_function_declaration method_definition",
    lambdas="function_expression generator_function arrow_function",
    binders="variable_declarator assignment_expression pair field_definition"
    " public_field_definition export_statement",
    holders="export_statement expression_statement lexical_declaration variable_declaration",
    calls="call_expression",
    name_fields={
        "call_expression": "function",
        "member_expression": "property",
        "assignment_expression": "left",
        "pair": "key",
        "field_definition": "property",
    },
    doc="jsdoc",
)

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    endings=".ts .mts .cts",
    grammar="tree_sitter_typescript:language_typescript",
    atoms=JAVASCRIPT.atoms + " type_identifier",
    implied={**JAVASCRIPT.implied, **_each("type_arguments type_parameters", "< >")},
    leading="decorator",
)

TSX = replace(TYPESCRIPT, name="tsx", endings=".tsx", grammar="tree_sitter_typescript:language_tsx")

GO = Language(
    name="go",
    endings=".go",
    grammar="tree_sitter_go:language",
    root="source_file",
    atoms="identifier field_identifier type_identifier",
    strings="interpreted_string_literal raw_string_literal rune_literal",
    numbers="int_literal float_literal imaginary_literal",
    kept={"for_clause": ";", "slice_expression": ":"},
    implied=_each("function_declaration method_declaration", "func"),
    functions="function_declaration method_declaration",
    function_mark=b"func",
    calls="call_expression",
    name_fields={"call_expression": "function", "selector_expression": "field"},
    doc="godoc",
)

RUBY = Language(
    name="ruby",
    endings=".rb .rake",
    grammar="tree_sitter_ruby:language",
    atoms="identifier constant",
    strings="string heredoc_body regex delimited_symbol subshell bare_string bare_symbol character",
    interpolations="interpolation",
    fragments="string_content heredoc_content",
    numbers="integer float rational complex",
    punctuation=Language.punctuation + " end",
    kept={"call": ".", "block_parameters": ";"},
    implied=_each("method singleton_method", "def") | {"interpolation": "#{"},
    functions="method singleton_method",
    function_mark=b"def",
    holders="argument_list call",  # private def ...
    calls="call",
    name_fields={"call": "method"},
    doc="rdoc",
)

PHP = Language(
    name="php",
    endings=".php",
    grammar="tree_sitter_php:language_php",
    # Whatever comes before `<?php` is plain text to the grammar, so code without it needs one.
    wrappers=(
        Wrapper(when=re.compile(rb"\s*(?:<|#!)")),
        Wrapper(b"<?php ", b"\n"),
        Wrapper(b"<?php class W {", b"\n}"),
        Wrapper(when=re.compile(rb"(?s:.*?)<\?(?:php|=)")),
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
    functions="function_definition method_declaration",
    function_mark=b"{",
    calls="function_call_expression member_call_expression nullsafe_member_call_expression"
    " scoped_call_expression",
    name_fields={"function_call_expression": "function", "qualified_name": "-1"},
    doc="phpdoc",
)

C = Language(
    name="c",
    endings=".c .h",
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
    holders="linkage_specification",
    calls="call_expression",
    name_fields=_each(
        "function_definition function_declarator pointer_declarator array_declarator", "declarator"
    )
    | _each("parenthesized_declarator reference_declarator dependent_name", "-1")
    | {"call_expression": "function", "field_expression": "field", "attributed_declarator": "0"},
    doc="doxygen",
)

CPP = replace(
    C,
    name="cpp",
    endings=".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .tcc .ipp .inl",
    grammar="tree_sitter_cpp:language",
    wrappers=(BARE, _in_class(b"#include|namespace ")),
    atoms=C.atoms + " operator_name destructor_name",
    kept={**C.kept, "delete_expression": "["},
    implied={**C.implied, **_each("template_argument_list template_parameter_list", "< >")},
    renamed={("function_declarator", "field_identifier"): "identifier"},
    heads="template_declaration",
    holders="linkage_specification friend_declaration",
)

CSHARP = Language(
    name="csharp",
    endings=".cs",
    grammar="tree_sitter_c_sharp:language",
    root="compilation_unit",
    # The grammar reads a bare method as a local function, so the class is tried first.
    wrappers=(_in_class(b"using |namespace ", True), BARE, _in_class(b"using |namespace ")),
    comments="comment documentation_comment",
    atoms="identifier interpolation_format_clause",
    strings="string_literal verbatim_string_literal raw_string_literal character_literal"
    " interpolated_string_expression",
    interpolations="interpolation",
    fragments="string_content",
    numbers="integer_literal real_literal",
    booleans="boolean_literal",
    directives="preproc_arg",
    kept={"for_statement": ";", "array_rank_specifier": ","},
    implied=_each("type_argument_list type_parameter_list", "< >")
    | {"conditional_expression": "?", "object_creation_expression": "new"},
    renamed={("*", "local_function_statement"): "method_declaration"},
    functions="method_declaration constructor_declaration destructor_declaration"
    " operator_declaration conversion_operator_declaration local_function_statement",
    holders="global_statement",
    calls="invocation_expression",
    name_fields={
        "invocation_expression": "function",
        "conditional_access_expression": "-1",
        "generic_name": "0",
        "operator_declaration": "operator",
        "conversion_operator_declaration": "type",
    },
    doc="xmldoc",
)

RUST = Language(
    name="rust",
    endings=".rs",
    grammar="tree_sitter_rust:language",
    root="source_file",
    comments="line_comment block_comment shebang",
    atoms="identifier field_identifier type_identifier",
    strings="string_literal raw_string_literal char_literal",
    numbers="integer_literal float_literal",
    booleans="boolean_literal",
    kept=_each("token_tree token_tree_pattern token_repetition token_repetition_pattern", "*")
    | {"array_expression": ";"},
    implied=_each("type_arguments type_parameters", "< >") | {"function_item": "fn ->"},
    functions="function_item",
    function_mark=b"fn",
    leading="attribute_item",
    calls="call_expression macro_invocation",
    name_fields=_each("call_expression generic_function", "function")
    | {"field_expression": "field", "macro_invocation": "macro"},
    doc="rustdoc",
)

LANGUAGES = {
    language.name: language
    for language in (JAVA, PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUBY, PHP, C, CPP, CSHARP, RUST)
}
ALIASES = {
    "c++": "cpp",
    "c#": "csharp",
    "c_sharp": "csharp",
    "js": "javascript",
    "ts": "typescript",
}
