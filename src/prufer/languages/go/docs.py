"""Go's doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.documenting import Docs
from prufer.languages.markup import (
    plain,
    without_name_links,
)
from prufer.languages.patterns import pattern

_CODE = pattern(rb"\A/[/*]\s*+(?:func|var|const|type|import)\b.*[{}(]$|\A.*\w := ", re.M)
_DIRECTIVE = pattern(
    rb"//(?:[a-z0-9]++:[a-z0-9]|(?:line|extern|export|sys|sysnb)\s| ?nolint| \+build)"
)


def _opening(doc: str) -> str:
    """Give the first paragraph of a Go comment."""
    return without_name_links(plain(doc))


DOCS = Docs(
    convention="godoc",
    opening=_opening,
    start=pattern(b"/"),
    directives=_DIRECTIVE,
    foreign=_CODE,
    apart=None,
    generated_paths=pattern(r"(?i)\.pb\.go$"),
)
