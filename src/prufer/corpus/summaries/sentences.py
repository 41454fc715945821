"""Where a first sentence ends."""

import re

GUARD = "\0"
"""Follows a character that is neither markup nor the end of a sentence. No source holds one."""
UNKNOWN = "\1"
"""Stands for text that lies elsewhere. A sentence that holds it is no summary."""

_GUARDED = str.maketrans({mark: mark + GUARD for mark in ".?!<&*_`[]\\@%#+{()"})
_STOP = re.compile(r"""[.?!]["'”’)]*+(?= |$)|[。！？]|\([^()]*+\)(?<![.?!]\))""")
_NEVER_LAST = re.compile(
    r"(?:e\.?g|i\.?e|cf|viz|vs|a\.?k\.?a|w\.?r\.?t|s\.t|u\.s|approx|incl|excl|mrs?|dr|prof)"
)
_SELDOM_LAST = re.compile(r"etc|al|resp|esp|max|min|avg|std|inc|(?:[a-z]\.)+[a-z]|.*\.\.|")
_BEFORE_NUMBER = re.compile(r"no|fig|eq|sec|ch|vol|pp?")
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")
_ASIDE = re.compile(r"(?:TODO|FIXME|XXX|HACK|BUG)\b|Deprecated:|https?://\S++$")


def literal(text: str) -> str:
    """Keep code or quoted text from being read as markup, or as the end of a sentence."""
    return text if text.isalnum() else text.translate(_GUARDED)


def first_sentence(paragraph: str) -> str | None:
    """Give a paragraph's first sentence on one line, or None if it is no summary."""
    text = " ".join(paragraph.split())
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, *stop.span()):
            text = text[: stop.end()]
            break
    if not text.isprintable():
        if UNKNOWN in text:
            return None
        text = " ".join(_CONTROLS.sub("", text).split())
    return text if _LETTER.search(text) and not _ASIDE.match(text) else None


def _ends_sentence(text: str, start: int, end: int) -> bool:
    mark = text[start]
    if mark not in ".?!":
        return mark != "("
    word = text[text.rfind(" ", 0, start) + 1 : start].lstrip("([\"'").lower()
    after = text[end + 1 : end + 2]
    if mark != ".":
        return after.isupper() and bool(word)
    if _NEVER_LAST.fullmatch(word) or (after.isdigit() and _BEFORE_NUMBER.fullmatch(word)):
        return False
    return after.isupper() or not _SELDOM_LAST.fullmatch(word)
