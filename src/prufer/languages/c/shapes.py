"""C and C++ as strings with a letter for each token, on which rules are short patterns.

==== ===========================================================================================
M    A name that looks like a macro: in capitals, or reserved, as ``__user`` and ``_In_`` are
n    Any other name, with its scopes and template arguments, or an operator's or destructor's
t    A built-in type's keyword
c    ``class``, ``struct``, ``union`` or ``enum``
q    A qualifier or specifier, such as ``const``, ``static`` or ``override``
a    A keyword that may take arguments inside a declaration, such as ``__attribute__``
i    A keyword that a condition follows, such as ``if``
e    ``else`` or ``do``
N    ``namespace``
k    Any other keyword that starts a statement or a declaration
x    Any other keyword, which belongs to an expression
T    A template's head
s 0  A string or a character, and a number
#    A directive
P A  A whole group in parentheses or in brackets, whose tokens are a `Level` of their own
o .  An operator of several characters, and ``.`` or ``->``
==== ===========================================================================================

Other signs stand for themselves. A level starts with ``^`` or its bracket, and ends with ``$``.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from prufer.languages.mending import Draft, Hidden, Mask
from prufer.languages.patterns import pattern

MACRO = "macro"
"""The kind of the leaf as which a macro comes back."""
SIDE_BY_SIDE = pattern(r"[MntcqaPA][Mntcqd]")
"""Two words with nothing between them, which no expression has."""

_BLOCK_COMMENT = rb"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
COMMENT = rb"//.*+(?:(?<=\\)\n.*+)*+|" + _BLOCK_COMMENT
LITERAL = (
    rb""""(?<=R")(?P<tag>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=tag)"|\Z)"""
    rb"""|"(?:\\[\s\S]|[^"\\\n])*+"?|'(?<![0-9a-fA-F]')(?:\\.|[^'\\\n]){1,10}'"""
)
DIRECTIVE = rb"""#(?:[^\n\\/"]++|"(?:\\.|[^"\\\n])*+"?|\\\n?|%b|/(?!/))*+""" % _BLOCK_COMMENT
_IN_ANGLES = rb"[^<>;{}()|&\"#/]++|&&?(?=\s*+[,>.])|\((?:[^();{}\"]|\([^();{}]*+\))*+\)"
_ANGLES = rb"<(?:%b|<(?:%b|<(?:%b|<(?:%b)*+>)*+>)*+>)*+>" % ((_IN_ANGLES,) * 4)
_NAME = (
    rb"(?:operator\b\s*+(?:\(\s*+\)|[^(;{}]{1,80}+)|~?[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
    rb"(?:\s*+%b)?+)" % _ANGLES
)
_TOKEN = pattern(
    rb"(?:\s++|\\\n|%b)*+(?:(?P<s>(?:u8|[uUL])?R?(?:%b))|(?P<word>(?:::)?%b(?:::\s*+%b)*+)"
    rb"|(?P<number>\.?\d[\w.']*+)|(?P<directive>%b)|(?P<sign>->|&&|\|\||[-+*/%%&|^!<>=]=|\S)|\Z)"
    % (COMMENT, LITERAL, _NAME, _NAME, DIRECTIVE)
)
_LIKE_A_MACRO = pattern(
    rb"(?:[a-zA-Z]{0,3}_++|[gq])?[A-Z][A-Z0-9_]++|__\w++|_[A-Z]\w*_\b|_(?:Complex|Null\w++|Nonnull)"
    rb"|(?:DECLARE|DEFINE|IMPLEMENT)_\w++|(?:PRI|SCN)\w++|typeof"
)
_INITIAL = pattern(rb"[A-Z]\(")
_COMMENT_OR_LITERAL = pattern(rb"\s*+(?P<comment>%b)\s*+|\s++|%b" % (COMMENT, LITERAL))

_KEYWORDS = {
    "t": "void char short int long float double signed unsigned bool _Bool auto wchar_t",
    "c": "class struct union enum",
    "q": "const volatile static inline extern register restrict typedef typename virtual explicit"
    " constexpr consteval constinit friend mutable override final thread_local _Noreturn _Atomic"
    " __inline __inline__ __forceinline __restrict __restrict__ __thread __extension__",
    "a": "__attribute__ __attribute __declspec alignas _Alignas noexcept asm __asm __asm__",
    "i": "if while for switch catch",
    "e": "else do",
    "k": "return break continue goto case default try using public protected private"
    " static_assert throw delete co_return co_yield",
    "N": "namespace",
    "x": "sizeof new this nullptr true false requires co_await and or not",
}
_LETTERS = {
    word.encode(): letter for letter, words in _KEYWORDS.items() for word in words.split()
} | {b"->": ".", b"&&": "&", b"^": "o"}
_GROUPS = {"s": "s", "number": "0", "directive": "#"}
_WORD = pattern(r"c+(?:aP)*+[Mn]?|[Mna]P?|.")
_POINTER_DECLARATOR = pattern(r"\(M?[*&]")


class Word(NamedTuple):
    """A token with its arguments, or a class's keyword with its name."""

    shape: str
    name: bytes
    """The text of its first token."""
    start: int
    end: int
    arguments: "Level | None"


@dataclass
class Level:
    """The tokens of a stretch of code or of a group, less those inside inner groups."""

    shape: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    groups: dict[int, "Level"] = field(default_factory=dict)
    """The inner groups, by their place in the shape."""

    def words(self, text: bytes, start: int, end: int) -> list[Word]:
        """Give the words of a part of the shape. The group in ``T (*f)(int)`` gets the shape d."""
        words = []
        for match in _WORD.finditer(self.shape, start, end):
            first, last = match.start(), match.end() - 1
            at, group = self.starts[first], self.groups.get(last)
            name = text[at : self.ends[first]]
            if group and self.shape[last + 1] in "PAM" and _POINTER_DECLARATOR.match(group.shape):
                if first < last:
                    words.append(Word(match[0][0], name, at, self.ends[first], None))
                words.append(Word("d", b"", self.starts[last], self.ends[last], group))
            else:
                words.append(Word(match[0], name, at, self.ends[last], group))
        return words


@functools.lru_cache(4096)
def _letter(token: bytes) -> str:
    if token in _LETTERS:
        return _LETTERS[token]
    if not re.match(rb"[\w~$\x80-\xff]|::", token):
        return token.decode() if len(token) == 1 else "o"
    if re.match(rb"template\s*<", token):
        return "T"
    return "M" if _LIKE_A_MACRO.fullmatch(token) else "n"


def levels_in_faults(draft: Draft) -> Iterator[Level]:
    """Give each level of the code in a draft's faults, but groups that are far from any error."""
    done = 0
    for start, end in draft.faults:
        if end > done:
            levels = levels_of(draft.text, max(start, done), end)
            done = levels[-1].ends[-1]
            for level in levels:
                if level.shape[0] == "^" or draft.has_error(level.starts[0], level.ends[-1] + 2):
                    yield level


def levels_of(text: bytes, start: int, end: int) -> list[Level]:
    """Read from `start` to `end`, and on until a statement ends. The outermost level comes last."""
    levels: list[Level] = []
    stack = [(Level("", [start], [start]), ["^"])]
    level, letters = stack[-1]
    for match in _TOKEN.finditer(text, start):
        if not (group := match.lastgroup):
            break
        first, last = match.span(group)
        letter = _GROUPS.get(group) or _letter(match[group])
        if last - first == 1 and _INITIAL.match(text, first):
            letter = "M"  # `X(a)`, but not the template parameter `T`
        elif letter == "k" and letters[-1] in "Pq" and match[group] == b"throw":
            letter = "a"  # `void f() throw()`
        if letter in "([":
            stack.append((Level("", [first], [last]), [letter]))
            level, letters = stack[-1]
            continue
        if letter in ")]" and len(stack) > 1:
            levels.append(inner := _closed(*stack.pop(), first))
            level, letters = stack[-1]
            level.groups[len(letters)] = inner
            letter, first = "P" if letter == ")" else "A", inner.starts[0]
        letters.append(letter)
        level.starts.append(first)
        level.ends.append(last)
        if last >= end and letter in ";{}" and len(stack) == 1:
            return [*levels, _closed(level, letters, last)]
    return levels + [_closed(*unclosed, len(text)) for unclosed in reversed(stack)]


def _closed(level: Level, letters: list[str], end: int) -> Level:
    level.shape = "".join(letters) + "$"
    level.starts.append(end)
    level.ends.append(end)
    return level


def hide(
    text: bytes, start: int, end: int, kind: str, stand_in: bytes = b"", *, leads: bool = False
) -> Iterator[Mask]:
    """Mask a span but for its comments, which must stay out of trees and be found as docs."""
    if text.find(b"/", start, end) >= 0:
        for match in _COMMENT_OR_LITERAL.finditer(text, start, end):
            if match["comment"]:
                if start < match.start():
                    yield Mask(Hidden(start, match.start(), kind, leads), stand_in)
                    stand_in = b""
                start = match.end()
    if end := start < end and start + len(text[start:end].rstrip()):
        yield Mask(Hidden(start, end, kind, leads), stand_in)
