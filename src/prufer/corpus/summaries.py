"""Summaries: the first sentence of a doc comment, as plain text."""

import re

from prufer.errors import OptionError
from prufer.languages import LANGUAGES
from prufer.languages.documenting import Docs
from prufer.languages.markup import UNKNOWN

_CONVENTIONS = {language.docs.convention: language.docs for language in LANGUAGES.values()}

_STOP = re.compile(r"""[.?!]["'”’)]*+(?= |$)|[。！？]|\([^()]*+\)(?<![.?!]\))""")
_NEVER_LAST = re.compile(
    r"(?:e\.?g|i\.?e|cf|viz|vs|a\.?k\.?a|w\.?r\.?t|s\.t|u\.s|approx|incl|excl|mrs?|dr|prof)"
)
_SELDOM_LAST = re.compile(r"etc|al|resp|esp|max|min|avg|std|inc|(?:[a-z]\.)+[a-z]|.*\.\.|")
_BEFORE_NUMBER = re.compile(r"no|fig|eq|sec|ch|vol|pp?")
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")
_ASIDE = re.compile(r"(?:TODO|FIXME|XXX|HACK|BUG)\b|Deprecated:|https?://\S++$")


def summary_of(doc: str, convention: str | Docs) -> str | None:
    """Give the first sentence of a doc comment, as plain text on one line.

    Parameters
    ----------
    doc
        A comment with its comment marks, or the value of a docstring.
    convention
        The name of the way in which the doc is written, such as ``"javadoc"``, or the `docs` of a
        language's record.

    Returns
    -------
    The sentence, or None if the doc has none of its own.

    Raises
    ------
    OptionError
        If there is no convention of that name.

    Examples
    --------
    >>> summary_of("/** Gives a {@code List<T>}, e.g. of kilns. Never null. */", "javadoc")
    'Gives a List<T>, e.g. of kilns.'
    >>> summary_of("/** {@inheritDoc} */", "javadoc")
    """
    docs = convention if isinstance(convention, Docs) else _CONVENTIONS.get(convention)
    if docs is None:
        raise OptionError(
            f"there is no convention {convention!r}; choose from {', '.join(_CONVENTIONS)}"
        )
    return _first_sentence(docs.opening(doc))


def _first_sentence(paragraph: str) -> str | None:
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
