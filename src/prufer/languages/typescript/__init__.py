"""TypeScript."""

from prufer.languages.javascript import JAVASCRIPT
from prufer.languages.record import each

TYPESCRIPT = JAVASCRIPT.relative(
    name="typescript",
    endings=".ts .mts .cts",
    aliases="ts",
    grammar="tree_sitter_typescript:language_typescript",
    atoms=JAVASCRIPT.atoms + " type_identifier",
    implied={**JAVASCRIPT.implied, **each("type_arguments type_parameters", "< >")},
    leading="decorator",
    folder=__package__,
)

TSX = TYPESCRIPT.relative(
    name="tsx",
    aliases="",
    endings=".tsx",
    grammar="tree_sitter_typescript:language_tsx",
)
