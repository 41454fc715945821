"""Python."""

import re

from prufer.errors import LimitError
from prufer.languages.record import Language, each

# The grammar's scanner overruns its buffer at 511 levels, and from 384 on inside nested f-strings.
_MAX_INDENTS = 380
_INDENT = re.compile(rb"\n[ \t\f]+(?:\\\n[ \t\f]*)*|\n(?:\\\n[ \t\f]*)+")


def _check_indentation(data: bytes) -> None:
    # Each level needs a wider indent than the one before, so such a source is large.
    if len(data) > _MAX_INDENTS**2 // 16 and len(set(_INDENT.findall(data))) > _MAX_INDENTS:
        raise LimitError(f"the source has more than {_MAX_INDENTS} levels of indentation")


PYTHON = Language(
    name="python",
    endings=".py .pyi .pyw",
    project_marks="pyproject.toml setup.py",
    grammar="tree_sitter_python:language",
    root="module",
    comments="comment line_continuation",
    atoms="identifier string_content format_specifier",
    strings="string",
    interpolations="interpolation",
    fragments="string_content",
    numbers="integer float",
    kept={"slice": ":", "import_prefix": "."}
    | each("subscript tuple_pattern case_clause print_statement", ","),
    lone=each("expression_statement match_statement type_parameter for_in_clause", ","),
    implied={"function_definition": "def ->", "decorator": "@"},
    functions="function_definition",
    function_mark=b"def",
    heads="decorated_definition",
    calls="call",
    name_fields={"call": "function", "attribute": "attribute"},
    check=_check_indentation,
    folder=__package__,
)
