"""PHP."""

import re

from prufer.languages.php.docs import DOCS
from prufer.languages.php.mends import MENDS
from prufer.languages.php.naming import HABITS
from prufer.languages.record import Language, Wrapper

PHP = Language(
    name="php",
    endings=".php",
    project_marks="composer.json",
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
    docs=DOCS,
    mends=MENDS,
    habits=HABITS,
)
