"""Go's doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.documenting import Docs
from prufer.languages.markup import first_paragraph, uncommented, without_name_links
from prufer.languages.patterns import pattern

_CODE = pattern(rb"\A/[/*]\s*+(?:func|var|const|type|import)\b.*[{}(]$|\A.*\w := ", re.M)
_DIRECTIVE = pattern(
    rb"//(?:(?:line|extern|export|sys|sysnb)\s|[a-z0-9]++:[a-z0-9]| \w++ godoc$"
    rb"| ?(?:\+(?:build |[a-z][\w./-]*+(?:[:=]|$))|[a-z0-9-]++:[a-z0-9]\S*+$"
    rb"|(?:go|lint|swagger|revive):[a-z]|nolint|#nosec|NOSONAR|noinspection ))"
)
# Tools that write API descriptions read lines such as `@Router /kilns [get]`.
_ANNOTATION = pattern(r"^[ \t]*+@[a-zA-Z]", re.MULTILINE)
_ANNOTATED_SUMMARY = pattern(r"^[ \t]*+@summary\b(.*+)", re.MULTILINE | re.IGNORECASE)


def _opening(doc: str) -> str:
    """Give the first paragraph of a Go comment, or else its ``@Summary``."""
    text = uncommented(doc)
    paragraph = first_paragraph(text, _ANNOTATION)
    if not paragraph and (summary := _ANNOTATED_SUMMARY.search(text)):
        return summary[1]
    return without_name_links(paragraph)


DOCS = Docs(
    convention="godoc",
    opening=_opening,
    start=pattern(b"/"),
    directives=_DIRECTIVE,
    foreign=_CODE,
    apart=None,
    generated_paths=pattern(r"(?i)\.pb(?:\.\w+)?\.go$|(?:^|/)zz_generated"),
    vendored_paths=pattern(r"(?:^|/)Godeps/"),
    same_tree_alone=True,
)
