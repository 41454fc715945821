"""What the Python grammar refuses, and how that is mended."""

from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Swap
from prufer.languages.patterns import pattern

_TYPE_PARAMETERS = pattern(rb"\b(?:def|class|type)[ \t]++[\w\x80-\xff]++[ \t]*+(?=\[)")
_PIECE = pattern(rb"""#.*|"[^"\n]*+"|'[^'\n]*+'|[][(){}]|[=!<>]=|=(?:\s*+\*)?""")


def _type_defaults(draft: Draft) -> Iterator[Mask]:
    """Show ``[T = str]`` as the union ``[T | str]``, whose operator comes back as ``=``."""
    done = 0
    for head in draft.matches(_TYPE_PARAMETERS, b"["):
        if head.start() < done or not draft.is_code(head.start()):
            continue
        depth = 0
        for piece in _PIECE.finditer(draft.text, head.end()):
            done = piece.end()
            depth += (piece[0] in b"([{") - (piece[0] in b")]}")
            if not depth:
                break
            if depth == 1 and piece[0].rstrip(b"* \t\n") == b"=":
                yield Mask(Hidden(*piece.span(), "="), b"|")


# Outside brackets, the grammar allows a star only before a name.
_STARRED = Swap(
    b"*",
    rb"""(?:[,=\[\n]|\b(?:return|yield|in)\b)[ \t]*+(\*)"""
    rb"""[ \t]*+(?:[\[({"']|[a-zA-Z]{1,2}["'])""",
    "*",
    leads=True,
    unless="list_splat",
)

MENDS = Mends(refused=(_type_defaults, _STARRED))
