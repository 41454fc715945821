"""C#'s doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.documenting import STARS, Docs
from prufer.languages.markup import (
    UNKNOWN,
    first_paragraph,
    literal,
    uncommented,
    without_html,
)
from prufer.languages.patterns import pattern

_SUMMARY = pattern(r"<summary\s*+>", re.IGNORECASE)
_SECTION = pattern(
    r"</?(?:summary|remarks|param|typeparam|returns|value|exception|example|include|list)\b", re.I
)
_REFERENCE = pattern(
    r"""<(?:see|seealso|paramref|typeparamref)\s++\w++\s*+=\s*+["'](?:\w:)?([^"'<]*+)["']\s*+(?:/>|>\s*+</\w++>)"""
)
_CODE = pattern(r"<c>([^<&]*+)</c>")
_TAG = pattern(r"</?(?:c|see|seealso)\b[^<>]*+>")
_INHERITED = pattern(r"<inheritdoc\b")


def _opening(doc: str) -> str:
    """Give the first paragraph of the summary element, or of text that stands in none.

    The comments are often not well-formed XML, so no XML parser reads them.
    """
    text = _SUMMARY.split(uncommented(doc), 1)[-1].replace("para>", "p>")
    text = _SECTION.split(text, 1)[0]
    text = _REFERENCE.sub(lambda name: literal(name[1].replace("{", "<").replace("}", ">")), text)
    text = _TAG.sub("", _CODE.sub(lambda code: literal(code[1]), text))
    return first_paragraph(without_html(_INHERITED.sub(UNKNOWN, text)))


DOCS = Docs(
    convention="xmldoc",
    opening=_opening,
    start=pattern(STARS + rb"|///(?!/)"),
    between=pattern(
        rb"# *+(?:pragma|nullable|if|elif|else|endif|region|line|warning)\b.*+\Z|\[.*\]\Z"
    ),
    test_paths=pattern(r"\w(?:Test|Tests|TestCase)\.cs$|\.\w*(?:Tests|Specs)/"),
    package=pattern(rb"(?m)^namespace ([\w.]++)"),
    generated_paths=pattern(r"(?i)\.(?:designer|g|g\.i)\.cs$"),
    same_tree_alone=True,
)
