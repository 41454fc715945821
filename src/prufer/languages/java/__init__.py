"""Java."""

import re

from prufer.languages.record import BARE, Language, Wrapper, each, in_class

JAVA = Language(
    name="java",
    endings=".java",
    project_marks="pom.xml build.gradle",
    datasets="tl-codesum",
    grammar="tree_sitter_java:language",
    wrappers=(
        # Only a shortcut: a usual constructor is spared a failed parse, which is slow.
        Wrapper(b"class W {", b"\n}", re.compile(rb"\s*(?:p[a-z]+ )?[A-Z]\w* ?\("), True),
        BARE,
        in_class(b"package |import "),
    ),
    comments="line_comment block_comment",
    atoms="identifier type_identifier",
    strings="string_literal character_literal",
    interpolations="string_interpolation",
    fragments="string_fragment multiline_string_fragment",
    numbers="decimal_integer_literal hex_integer_literal octal_integer_literal"
    " binary_integer_literal decimal_floating_point_literal hex_floating_point_literal",
    kept={"for_statement": ";", "dimensions": "["},
    implied=each("type_arguments type_parameters", "< >")
    | each("annotation marker_annotation", "@")
    | {"ternary_expression": "?", "object_creation_expression": "new"},
    functions="method_declaration constructor_declaration compact_constructor_declaration",
    function_mark=b"{",
    unmarked="program enum_body_declarations",
    bodies="block constructor_body",
    calls="method_invocation",
    folder=__package__,
)
