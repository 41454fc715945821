"""Blanking what keeps C and C++ from parsing without a preprocessor.

Every byte keeps its place, so positions in the blanked source are positions in the file.
"""

import re

_NOT_CODE = re.compile(
    rb"""//(?:\\\n|.)*+|/\*(?s:.*?)(?:\*/|\Z)|\bR"(\w{0,16})\((?s:.*?)(?:\)\1"|\Z)"""
    rb"""|"(?:\\[\s\S]|[^"\\\n])*+"?|(?<![0-9a-fA-F])'(?:\\.|[^'\\\n]){1,10}'"""
)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)(?:\\\n|.)*+", re.MULTILINE)

_ARGUMENTS = rb"[ \t]*\((?:[^(){}]|\((?:[^(){}]|\([^(){}]*+\))*+\))*+\)"
_CAPITALS = rb"(?:[a-z]{0,2}_*+[A-Z][A-Z0-9_]{2,}+|__[a-z]++__)\b"
_MACRO = rb"%b(?:%b)?+" % (_CAPITALS, _ARGUMENTS)
# Each pattern's group is a macro, known by where it stands.
_MACROS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in [
        # class EXPORT Name {
        rb"\b(?:class|struct|union)\s++((?:(?=\w*[A-Z_]{2})\w++(?:%b)?+\s++){1,3}?)"
        rb"(?!final\b)\w++(?:::\w++)*+\s*+(?:final\s*+)?(?:\{|:(?!:))" % _ARGUMENTS,
        # int size GUARDED_BY(lock);
        rb"[\w>][\s*&]++(?!(?:const|int|char|long|short|double|void|bool)\b)[a-z_]\w*+(?<!_t)"
        rb"\s++(_*+[A-Z]++_[A-Z_]++%b)(?=\s*+[;={])" % _ARGUMENTS,
        # Q_OBJECT or DECLARE(Name), alone on its line, and neither a type nor a constructor
        rb"^[ \t]*+(%b)[ \t]*+$(?!\s*+(?:[{:,=;(*&]|\w++\s*+[;,=\[]))" % _MACRO,
        # DEPRECATED int size;
        rb"(?:^|[;{}:]|\b(?:static|inline|virtual|mutable)\b)[ \t]*+((?:%b[ \t]++)+)"
        rb"(?=(?!(?:const|volatile)[\s*&]+\w+\s*[;,=])\w[\w:]*+(?:<|[ \t*&]++\w))" % _MACRO,
        # attribute_deprecated Packet packet;
        rb"^[ \t]*+(?!thread_local)([a-z_]+_[a-z]{2,}+)\s++(?!const\b)\w++[\s*&(]++[a-z]",
        # void run() OVERRIDE;
        rb"\)(?:\s++const\b)?[ \t]++(%b)(?=\s*+[;{=])" % _MACRO,
        # int Owner::*member; is no macro, but the grammar takes it for a bit-field
        rb"\b(\w++::)\*",
        # Qt's sections
        rb"\b(?:public|protected|private)[ \t]+(slots|Q_SLOTS)\s*:",
        rb"^[ \t]*+((?:signals|Q_SIGNALS)[ \t]*:)",
    ]
]
_BODY = re.compile(rb"\)(?:\s++(?:const|noexcept|override|final))*+\s*+\{|[{}]")
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def _blank(source: bytearray, start: int, end: int) -> None:
    source[start:end] = source[start:end].translate(_SPACES)


def without_macros(source: bytes) -> bytes:
    """Blank comments, the insides of literals, directives, and macros that stand for no name."""
    blanked = bytearray(source)
    for match in _NOT_CODE.finditer(source):
        _blank(blanked, *match.span())
        if not match[0].startswith(b"/") and len(match[0]) > 1:
            blanked[match.start() : match.start() + 2] = b'""'  # an expression is needed here
    for match in _DIRECTIVE.finditer(bytes(blanked)):
        _blank(blanked, *match.span())
    for pattern in _MACROS:
        for match in pattern.finditer(bytes(blanked)):
            _blank(blanked, *match.span(1))
    return bytes(blanked)


def outline(source: bytes) -> bytes:
    """Also blank ``#else`` branches, which may unbalance braces, and the bodies of functions."""
    blanked = bytearray(without_macros(source))
    else_starts: list[int | None] = []
    for match in _DIRECTIVE.finditer(source):
        if match[1].startswith(b"if"):
            else_starts.append(None)
        elif else_starts and match[1].startswith(b"el"):
            else_starts[-1] = else_starts[-1] or match.start()
        elif else_starts and match[1] == b"endif":
            start = else_starts.pop()
            if start and not any(else_starts):
                _blank(blanked, start, match.start())
    depth = body_start = 0
    for match in _BODY.finditer(bytes(blanked)):
        if depth:
            depth += -1 if match[0] == b"}" else 1
            if not depth:
                _blank(blanked, body_start, match.start())
        elif len(match[0]) > 1:
            depth, body_start = 1, match.end()
    return bytes(blanked)
