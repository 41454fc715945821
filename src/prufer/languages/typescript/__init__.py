"""TypeScript."""

from dataclasses import replace

from prufer.languages.javascript import JAVASCRIPT
from prufer.languages.record import each
from prufer.languages.typescript.docs import DOCS
from prufer.languages.typescript.mends import MENDS
from prufer.languages.typescript.naming import HABITS

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    endings=".ts .mts .cts",
    aliases="ts",
    grammar="tree_sitter_typescript:language_typescript",
    atoms=JAVASCRIPT.atoms + " type_identifier",
    implied={**JAVASCRIPT.implied, **each("type_arguments type_parameters", "< >")},
    leading="decorator",
    docs=DOCS,
    mends=MENDS,
    habits=HABITS,
)

TSX = replace(
    TYPESCRIPT,
    name="tsx",
    aliases="",
    endings=".tsx",
    grammar="tree_sitter_typescript:language_tsx",
)
