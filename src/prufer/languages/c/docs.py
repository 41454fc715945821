"""C's doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.documenting import OTHER_SUBJECT, SLASHES, STARS, Docs
from prufer.languages.markup import (
    first_paragraph,
    literal,
    uncommented,
    without_markdown,
)
from prufer.languages.patterns import pattern

_BRIEF = pattern(r"[@\\](?:brief|short)\b:?")
_FILING = pattern(r"[@\\](?:(?:fn|ingroup|relate[sd]|overload|headerfile)\b.*|internal\b|[{}])")
_NAME_AS_TITLE = pattern(r"\A[\w:~]++(?:\(\))? ++--? ++(?=[A-Za-z]{2}|A )")
_FORMULA = pattern(r"[@\\]f\$([^$]*?)[@\\]f\$")
_STYLE = pattern(
    r"[@\\](?:[abcep]|em|ref|link)\s++|\s[@\\]endlink\b|\\n(?=\s)|(?<!\w)%(?=[a-zA-Z_]{2})"
    r"|\\(?=[@#%&$<>])"
)
_SECTION = pattern(
    r"^[ \t]*+[@\\](?:[a-z]{2}|\w++:)"
    r"|[@\\](?:t?param|returns?|retval|throws?|see|sa|note|details|pre|post|code|copy\w++)\b",
    re.MULTILINE,
)


def _opening(doc: str) -> str:
    """Give the brief description, or else the first paragraph."""
    text = first_paragraph(_FILING.sub("", _BRIEF.split(uncommented(doc), 1)[-1]))
    text = _STYLE.sub("", _FORMULA.sub(lambda formula: literal(formula[1].strip()), text))
    return without_markdown(_NAME_AS_TITLE.sub("", first_paragraph(text, _SECTION)))


DOCS = Docs(
    convention="doxygen",
    opening=_opening,
    start=pattern(STARS + b"|" + SLASHES + rb"|/[*/]!(?!<)"),
    directives=pattern(rb"//[/!] *+@[{}]$"),
    foreign=OTHER_SUBJECT,
    test_paths=pattern(r"\w(?:Test|Tests|TestCase)\.cpp$"),
    generated_paths=pattern(r"(?i)\.pb\.(?:cc|h)$"),
)
