"""What the Rust grammar refuses, and how that is mended."""

from prufer.languages.mending import Mends, Swap
from prufer.languages.patterns import pattern

MENDS = Mends(
    refused=(
        # The items of an `unsafe extern` block.
        Swap(pattern(rb"\b(safe)\s++(?:fn\s[^{;]*+|static\s[^=;]*+);"), "safe", leads=True),
        Swap(pattern(rb"\b(unsafe)\s++static\s[^=;]*+;"), "unsafe", leads=True),
        # An attribute on a field of a pattern.
        Swap(
            pattern(rb"[{,]\s*+(#\[[^\]\n]{1,200}+\])\s*+(?:ref\s++|mut\s++)*+\w++(?=\s*+[,:}])"),
            "attribute_item",
            leads=True,
        ),
    )
)
