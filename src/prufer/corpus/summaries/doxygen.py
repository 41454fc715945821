"""Doxygen, whose commands start with ``@`` or a backslash."""

import re

from prufer.corpus.summaries.markup import first_paragraph, uncommented, without_markdown
from prufer.corpus.summaries.sentences import literal

_BRIEF = re.compile(r"[@\\](?:brief|short)\b:?")
_FILING = re.compile(r"[@\\](?:(?:fn|ingroup|relate[sd]|overload|headerfile)\b.*|internal\b|[{}])")
_NAME_AS_TITLE = re.compile(r"\A[\w:~]++(?:\(\))? ++--? ++(?=[A-Za-z]{2}|A )")
_FORMULA = re.compile(r"[@\\]f\$([^$]*?)[@\\]f\$")
_STYLE = re.compile(
    r"[@\\](?:[abcep]|em|ref|link)\s++|\s[@\\]endlink\b|\\n(?=\s)|(?<!\w)%(?=[a-zA-Z_]{2})"
    r"|\\(?=[@#%&$<>])"
)
_SECTION = re.compile(
    r"^[ \t]*+[@\\](?:[a-z]{2}|\w++:)"
    r"|[@\\](?:t?param|returns?|retval|throws?|see|sa|note|details|pre|post|code|copy\w++)\b",
    re.MULTILINE,
)


def doxygen(doc: str) -> str:
    """Give the brief description, or else the first paragraph."""
    text = first_paragraph(_FILING.sub("", _BRIEF.split(uncommented(doc), 1)[-1]))
    text = _STYLE.sub("", _FORMULA.sub(lambda formula: literal(formula[1].strip()), text))
    return without_markdown(_NAME_AS_TITLE.sub("", first_paragraph(text, _SECTION)))
