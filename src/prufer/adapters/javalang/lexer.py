"""Splitting Java into javalang's tokens.

javalang's own tokenizer gives no offsets, rewrites the escapes in string literals, and lets a
string run on over lines.
"""

import re
import unicodedata
from bisect import bisect_left
from functools import cached_property

from javalang import tokenizer
from javalang.tokenizer import Identifier, JavaToken, JavaTokenizer, Literal

from prufer.subtokens import BOOLEAN, NUMBER, STRING

_DIGITS = r"[0-9](?:[0-9_]*[0-9])?"
_HEX = r"[0-9a-fA-F](?:[0-9a-fA-F_]*[0-9a-fA-F])?"
_NUMBER = rf"""
    0[xX](?:{_HEX}(?:\.(?:{_HEX})?)?|\.{_HEX})[pP][-+]?{_DIGITS}[fFdD]?
  | (?:0[xX]{_HEX}|0[bB]{_DIGITS})[lL]?
  | {_DIGITS}[lL]
  | (?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?[fFdD]?
"""
_QUOTED = re.compile(
    r"""  "(?:[^"\\\n\r]++|\\[btnfrs"'\\0-7])*+"
        | '(?:[^'\\\n\r]|\\[btnfrs"'\\]|\\[0-7]{1,3})' """,
    re.VERBOSE,
)
# Text that is no token matches too, so that errors are reported in the order of the source. Each
# ">" of a shift is a token of its own, as javalang expects. The last token is empty.
_TOKEN = re.compile(
    rf"""(?:\s+|//[^\n\r]*|/\*.*?\*/|\x1a\Z)*+
    ( [A-Za-z_$\x80-\U0010ffff](?:[\w$]+|[^\s\0-\x7f])*+
    | [(){{}}\[\];,@] | {_NUMBER} | \"\"\" | {_QUOTED.pattern} | ["'][^\n]* | /\*.*
    | \.\.\. | -> | :: | \+\+ | -- | && | \|\| | <<=? | >>>?= | [-+*/%^|&!=<>]= | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")

_NAMED_PLACEHOLDERS = {
    "true": BOOLEAN,
    "false": BOOLEAN,
    "_BOOL": BOOLEAN,  # this and the next two are how Dataset-1 spells its literals
    "_NUM": NUMBER,
    "_STR": STRING,
}
_FIXED = {"": tokenizer.EndOfInput, "@": tokenizer.Annotation, "null": tokenizer.Null} | {
    word: kind
    for kind in (
        tokenizer.Keyword,
        tokenizer.Modifier,
        tokenizer.BasicType,
        tokenizer.Boolean,
        tokenizer.Separator,
        tokenizer.Operator,
    )
    for word in kind.VALUES
}


class Unreadable(JavaToken):  # type: ignore[misc]
    """Text that is no token of Java 8."""


class StandIn(Literal, Identifier):  # type: ignore[misc]
    """Dataset-1's ``_NUM``, ``_STR`` or ``_BOOL``: a literal, except where a name must be."""


def placeholder(word: str) -> str | None:
    """Give the placeholder for a token, if it is a number, a string or a boolean."""
    if word[0] in "\"'":
        return STRING
    if word[:2].lstrip(".")[:1].isdigit():
        return NUMBER
    return _NAMED_PLACEHOLDERS.get(word)


class Lexicon(dict[str, JavaToken]):
    """The token for each spelling. Tokens hold no position, so one serves every occurrence."""

    def __init__(self, *, stand_ins: bool) -> None:
        self.stand_ins = stand_ins

    def __missing__(self, word: str) -> JavaToken:
        token = self[word] = (_FIXED.get(word) or self._kind(word))(word)
        return token

    def _kind(self, word: str) -> type[JavaToken]:
        kind: type[JavaToken] = Unreadable
        if word in _NAMED_PLACEHOLDERS and self.stand_ins:
            kind = StandIn
        elif _QUOTED.fullmatch(word) or (word.isascii() and placeholder(word[:2]) == NUMBER):
            kind = Literal
        elif _is_name(word):
            kind = Identifier
        return kind


def _is_name(word: str) -> bool:
    first, *rest = map(unicodedata.category, word)
    return first in JavaTokenizer.IDENT_START_CATEGORIES and (
        JavaTokenizer.IDENT_PART_CATEGORIES.issuperset(rest)
    )


class Lexed:
    """The `tokens` of a text, and their spellings as `words`. Both end with empty ones."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._escapes: list[int] = []  # where each Unicode escape's character is in `_plain`
        self._shifts = [0]  # how much longer the source is than `_plain`, up to each escape
        self._plain = _ESCAPE.sub(self._unescape, text) if "\\u" in text else text
        self.words: list[str] = [*_TOKEN.findall(self._plain), "", ""]
        self.tokens = list(map(lexicon.__getitem__, self.words))
        if self._escapes:
            # A literal keeps its spelling: it may stand for a line break or half a surrogate pair.
            for i, (start, end) in enumerate(self.places):
                if type(self.tokens[i]) is Literal and placeholder(self.words[i]) == STRING:
                    self.words[i] = text[start:end]

    def _unescape(self, match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        self._escapes.append(match.start() - self._shifts[-1])
        self._shifts.append(self._shifts[-1] + len(match[0]) - 1)
        return chr(int(match[1], 16))

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """Each token's start and end in the text, up to the first empty one."""
        places = [match.span(1) for match in _TOKEN.finditer(self._plain)]
        if not self._escapes:
            return places
        return [(self._in_text(start), self._in_text(end)) for start, end in places]

    def _in_text(self, offset: int) -> int:
        return offset + self._shifts[bisect_left(self._escapes, offset)]
