"""Splitting a name into words by fixed rules.

Stored vocabularies depend on these rules, so they use no dictionary and must not change.
"""

import re
import unicodedata

PLACEHOLDERS = NUMBER, STRING, BOOLEAN = "<NUM>", "<STR>", "<BOOL>"
"""What adapters put in the place of literals, on request."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")

# Other text is matched by its shape: A, a and 0 stand for their classes, x for a letter without
# case, and m for a combining mark, which stays with the character before it.
_SHAPES = {"Lu": "A", "Lt": "A", "Ll": "a", "Lo": "x", "Lm": "x", "Nd": "0", "Mn": "m", "Mc": "m"}
_WORD_SHAPE = re.compile(r"(?:Am*)?(?:am*)+|(?:Am*+(?!a))+|(?:0m*)+|(?:xm*)+")


def split(name: str) -> list[str]:
    """Split at changes of case, around digits, and at all that is neither letter nor digit.

    >>> split("Net::parseHTTPHeader2")
    ['Net', 'parse', 'HTTP', 'Header', '2']
    >>> split("größeÄndern")
    ['größe', 'Ändern']
    """
    if name.isascii():
        return _WORD.findall(name)
    shape = "".join([_SHAPES.get(unicodedata.category(character), " ") for character in name])
    return [name[word.start() : word.end()] for word in _WORD_SHAPE.finditer(shape)]


def subtokens(text: str) -> list[str]:
    """Give a text's words in lower case. A placeholder, or a text without words, stays whole.

    >>> subtokens("MAX_SIZE"), subtokens("_"), subtokens("<NUM>")
    (['max', 'size'], ['_'], ['<NUM>'])
    """
    if "<" in text and (bare := text.strip("+-!~(). ")) in PLACEHOLDERS:
        return [bare]  # javalang's texts carry their operators
    return " ".join(split(text)).lower().split() or [text]
