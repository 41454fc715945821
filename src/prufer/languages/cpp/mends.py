"""What the C++ grammar refuses or misreads, and how that is mended."""

from dataclasses import replace

from prufer.languages.c import mends as c
from prufer.languages.mending import Swap
from prufer.languages.patterns import pattern

_SCOPE = rb"(?:\w++(?:<[\w\s,:*&]*+>)?+::){1,8}+"
_BRACES = rb"\{(?:[^{};]|\{[^{};]*+\})*+\}"
_PARENTHESES = rb"\((?:[^();{}]|\((?:[^();{}]|\([^();{}]*+\))*+\))*+\)"

_GAPS = (
    # A default argument in braces.
    Swap(
        pattern(rb"[\w>*&]\s*+=\s*+(%b)(?=\s*+[,)])" % _BRACES),
        "initializer_list",
        b"0",
    ),
    # A default for a pointer or a reference that has no name, and `new T*[n]`.
    Swap(
        pattern(
            rb"([*&]{1,3})(?:\s|/\*[^*]*+\*/)++=\s*+(?:0|nullptr|NULL|\{\}|[\w:]++\(\))\s*+[,)>]"
        ),
        "pointer",
    ),
    Swap(pattern(rb"\bnew\b[^;\[\]{}]{1,200}?(\*[\s*]*?)\s*+\["), "pointer"),
    Swap(pattern(rb"\bnew\s++(const)\b"), "type_qualifier"),
    # A pointer that is initialised in parentheses.
    Swap(
        pattern(
            rb"""\b(?:char|int|void|double)\s*+(\*++)\s*+\w++\s*+\(\s*+(?:["\d]|new\b|nullptr\b)"""
        ),
        "pointer",
    ),
    # An operator that is called by name, and a deleted function outside a class.
    Swap(pattern(rb"(?:\.|->)(operator\s*+(?:\(\)|[^(;{}]{1,40}+))\("), "operator_name", b"x"),
    Swap(pattern(rb"=\s*+delete(?=\s*+;)"), "delete_method_clause", unless="delete_method_clause"),
    # Pointers to members.
    Swap(pattern(rb"->\*(?=\s*+\w)"), "->*", b"->"),
    Swap(pattern(rb"(?<![\d.])\.\*(?=\s*+\w)"), ".*", b"."),
    Swap(pattern(rb"(?<!operator)->\*(?=\s*+[(*&])"), "->*", b"/"),
    Swap(pattern(rb"(?<![\d.])\.\*(?=\s*+[(*&])"), ".*", b"/"),
    Swap(pattern(rb"(?<![\w:])(%b)\s*+\*" % _SCOPE), "scope"),
    # Explicit instantiations of classes, and a macro among a template's parameters.
    Swap(
        pattern(rb"\b(extern\s++template\b|template(?=\s++(?:class|struct)\s))"),
        "template",
        leads=True,
    ),
    Swap(
        pattern(rb"\btemplate\s*+<[^;{}()]{0,400}?\b([A-Z][A-Z0-9_]++%b)\s*+[,>]" % _PARENTHESES),
        "macro",
        b"x",
    ),
    Swap(
        pattern(rb"(?:[=?]|\breturn|\busing)\s*+(typename)\s"), "typename", unless="dependent_type"
    ),
    # C++23.
    Swap(pattern(rb"\(\s*+(this)\s++(?!(?:and|or|not_eq)\b)\w"), "this", leads=True),
    Swap(pattern(rb"\bif\s++((?:!\s*+)?consteval)\b"), "consteval", b"(x)"),
    # Qt's keywords.
    Swap(pattern(rb"\b(?:public|protected|private)\s++(slots|Q_SLOTS)\s*+:"), "macro"),
    Swap(pattern(rb"\b(signals|Q_SIGNALS)\s*+:(?!:)"), "macro", b"public"),
    Swap(pattern(rb"\b(emit|Q_EMIT)\s++[\w(*]"), "macro", leads=True),
)

MENDS = replace(
    c.MENDS,
    misread=(c.class_heads(b"class"), c.class_heads(b"struct")),
    refused=(*_GAPS, *c.MENDS.refused),
)
