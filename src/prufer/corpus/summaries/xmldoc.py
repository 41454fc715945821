"""C#'s XML comments. They are often not well-formed, so no XML parser reads them."""

import re

from prufer.corpus.summaries.markup import first_paragraph, uncommented, without_html
from prufer.corpus.summaries.sentences import UNKNOWN, literal

_SUMMARY = re.compile(r"<summary\s*+>", re.IGNORECASE)
_SECTION = re.compile(
    r"</?(?:summary|remarks|param|typeparam|returns|value|exception|example|include|list)\b", re.I
)
_REFERENCE = re.compile(
    r"""<(?:see|seealso|paramref|typeparamref)\s++\w++\s*+=\s*+["'](?:\w:)?([^"'<]*+)["']\s*+(?:/>|>\s*+</\w++>)"""
)
_CODE = re.compile(r"<c>([^<&]*+)</c>")
_TAG = re.compile(r"</?(?:c|see|seealso)\b[^<>]*+>")
_INHERITED = re.compile(r"<inheritdoc\b")


def xmldoc(doc: str) -> str:
    """Give the first paragraph of the summary element, or of text that stands in none."""
    text = _SUMMARY.split(uncommented(doc), 1)[-1].replace("para>", "p>")
    text = _SECTION.split(text, 1)[0]
    text = _REFERENCE.sub(lambda name: literal(name[1].replace("{", "<").replace("}", ">")), text)
    text = _TAG.sub("", _CODE.sub(lambda code: literal(code[1]), text))
    return first_paragraph(without_html(_INHERITED.sub(UNKNOWN, text)))
