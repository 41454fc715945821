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
_SELDOM_LAST = re.compile(
    r"etc|al|resp|esp|no|fig|eq|sec|ch|vol|pp?|max|min|avg|std|inc|(?:[a-z]\.)+[a-z]|.*\.\.|"
)
_LETTER = re.compile(r"[^\W\d_]")


def literal(text: str) -> str:
    """Keep code or quoted text from being read as markup, or as the end of a sentence."""
    return text if text.isalnum() else text.translate(_GUARDED)


def first_sentence(paragraph: str) -> str | None:
    """Give a paragraph's first sentence on one line, or None if there is no word in it."""
    text = " ".join(paragraph.split())
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, *stop.span()):
            text = text[: stop.end()]
            break
    if not text.isprintable():
        if UNKNOWN in text:
            return None
        text = text.replace(GUARD, "")
        if not text.isprintable():
            text = " ".join("".join(filter(str.isprintable, text)).split())
    return text if _LETTER.search(text) else None


def _ends_sentence(text: str, start: int, end: int) -> bool:
    mark = text[start]
    if mark not in ".?!":
        return mark != "("
    word = text[text.rfind(" ", 0, start) + 1 : start].lstrip("([\"'").lower()
    capital = text[end + 1 : end + 2].isupper()
    if mark != ".":
        return capital and bool(word)
    return not _NEVER_LAST.fullmatch(word) and (capital or not _SELDOM_LAST.fullmatch(word))
