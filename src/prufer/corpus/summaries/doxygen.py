"""Doxygen, whose commands start with ``@`` or a backslash."""

import re

from prufer.corpus.summaries.markup import first_paragraph, uncommented, without_markdown
from prufer.corpus.summaries.sentences import literal

_BRIEF = re.compile(r"[@\\](?:brief|short)\b")
_WORD = re.compile(r"[@\\](?:[abcep]|em|ref)\s++")
_COMMAND = re.compile(r"(?<!\S)[@\\][a-z]{2,}\b")
_NO_LINK = re.compile(r"(?<!\w)%(?=[a-zA-Z_]{2})")
_FORMULA = re.compile(r"[@\\]f\$([^$]*?)[@\\]f\$")


def doxygen(doc: str) -> str:
    """Give the brief description, or else the first paragraph."""
    text = first_paragraph(_BRIEF.split(uncommented(doc), 1)[-1])
    text = _WORD.sub("", _FORMULA.sub(lambda formula: literal(formula[1]), text))
    return without_markdown(_NO_LINK.sub("", first_paragraph(text, _COMMAND)))
