"""What the PHP grammar leaves out of its tree, and how that is mended."""

from collections.abc import Iterator
from itertools import pairwise

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading
from prufer.languages.patterns import pattern

# Without the braces, `$kiln->{DIAL}` and `"{$kiln[DIAL]}"` would use the word and not the constant.
_CONSTANT = pattern(rb"\{(?:(?<=[>:]\{)\s*+|\$\w++\[)([A-Za-z_]\w*+)\s*+[\]}]")
_HEREDOC = pattern(rb"<<<.*+\n")
_TEXTS = ("string_content", "escape_sequence")


def _constants(draft: Draft) -> Iterator[Mask]:
    """Give its own kind to a constant in braces."""
    for match in _CONSTANT.finditer(draft.text):
        if draft.path_to(match.start(1))[-1].type == "name":
            yield Mask(Hidden(*match.span(1), "constant"), match[1])


def _line_breaks(draft: Draft) -> Iterator[Mask]:
    """Give leaves to the line breaks of a heredoc with variables. Any other is one leaf."""
    for match in _HEREDOC.finditer(draft.text):
        heredoc = draft.path_to(match.start())[-2:][0]
        body = heredoc.child_by_field_name("value") if heredoc.type == "heredoc" else None
        pieces = body.children if body else []
        if all(piece.type in _TEXTS for piece in pieces):
            continue
        for before, after in pairwise(pieces):
            gap = draft.text[before.end_byte : after.start_byte]
            # Two plain texts are apart only where a line ends, so that needs no leaf.
            implied = gap == b"\n" and before.type == after.type == "string_content"
            if b"\n" in gap and not implied:
                yield Mask(Hidden(before.end_byte, after.start_byte, "line_break"), gap)


MENDS = Mends(misread=(Misreading(_CONSTANT, _constants), Misreading(_HEREDOC, _line_breaks)))
