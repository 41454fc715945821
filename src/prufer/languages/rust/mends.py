"""What the Rust grammar refuses or leaves out of its tree, and how that is mended."""

from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading, Swap
from prufer.languages.patterns import pattern

_SEPARATOR = pattern(rb"\)\s*+([^\s+*?()\[\]{}]{1,20}+)\s*+[+*?]")


def _separators(draft: Draft) -> Iterator[Mask]:
    """Give a leaf to the separator of a repetition in a macro's rule, as in ``$($pot),*``."""
    for match in _SEPARATOR.finditer(draft.text):
        around = draft.path_to(match.start(1))[-1]
        if around.type.startswith("token_repetition") and around.end_byte == match.end():
            yield Mask(Hidden(*match.span(1), "separator"), match[1])


MENDS = Mends(
    misread=(Misreading(pattern(rb"macro_rules!"), _separators),),
    refused=(
        # The items of an `unsafe extern` block.
        Swap(
            b"safe",
            rb"\b(safe)\s++(?:fn\s[^{;]{0,800}+|static\s[^=;]{0,800}+);",
            "safe",
            leads=True,
        ),
        Swap(b"unsafe", rb"\b(unsafe)\s++static\s[^=;]{0,800}+;", "unsafe", leads=True),
        # An attribute on a field of a pattern.
        Swap(
            b"#[",
            rb"[{,]\s*+(#\[[^\]\n]{1,200}+\])\s*+(?:ref\s++|mut\s++)*+\w++(?=\s*+[,:}])",
            "attribute_item",
            leads=True,
        ),
    ),
)
