"""What the C++ grammar refuses or misreads, and how that is mended."""

from dataclasses import replace

from prufer.languages.c import mends as c
from prufer.languages.mending import Swap
from prufer.languages.patterns import pattern

_GAPS = (
    # A default argument in braces.
    Swap(pattern(rb"=\s*+(\{[^{};]*+\})(?=\s*+[,)])"), "initializer_list", b"0"),
    Swap(pattern(rb"->\*"), "->*", b"*"),
    # A field that points to a member is taken for a bit-field.
    Swap(pattern(rb"\b((?:\w++::){1,8}+)\*\s*+\w++\s*+[;=]"), "namespace_identifier"),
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
