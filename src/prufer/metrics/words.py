"""Between a summary and its tokens.

Stored runs and published scores depend on these rules, so a change needs a new ``TOKENIZER``.
"""

from collections.abc import Iterable

import regex

TOKENIZER = "prufer-1"

# An acronym keeps a single small letter, so that URLs and IPv6 stay whole.
_CASE_CHANGE = regex.compile(r"(?<=\p{Ll}\d?)(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})")
_TOKEN = regex.compile(r"\w+|\S")
_NEEDLESS_SPACE = regex.compile(
    r" (?=[.,;:!?%)\]}])|(?<=[(\[{#@]) |(?<=\w) (?=[-/] \w|' (?:s|t|re|ll|ve)\b|\( \))"
    r"|(?<=\w [-/]) (?=\w)|(?<=\w ') (?=(?:s|t|re|ll|ve)\b)|(?<=\d \.) (?=\d)"
)


def tokenize(text: str) -> list[str]:
    """Give a summary's words and marks in lower case, with camel-case names split as code's are.

    Text that is already spelled so, such as TL-CodeSum's, stays as it is.

    >>> tokenize("Throws an IOException (see getURLs).")
    ['throws', 'an', 'io', 'exception', '(', 'see', 'get', 'urls', ')', '.']
    """
    tokens: list[str] = _TOKEN.findall(" ".join(_CASE_CHANGE.sub(" ", text).lower().split()))
    return tokens


def detokenize(tokens: Iterable[str]) -> str:
    """Join tokens into a sentence that starts with a capital.

    >>> detokenize("gives the kiln ' s read - only log ( if any ) .".split())
    "Gives the kiln's read-only log (if any)."
    """
    text: str = _NEEDLESS_SPACE.sub("", " ".join(tokens))
    return text[:1].upper() + text[1:]
