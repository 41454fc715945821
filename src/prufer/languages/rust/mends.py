"""What the Rust grammar refuses, and how that is mended."""

from prufer.languages.mending import Mends, Swap

MENDS = Mends(
    refused=(
        # The items of an `unsafe extern` block.
        Swap(b"safe", rb"\b(safe)\s++(?:fn\s[^{;]*+|static\s[^=;]*+);", "safe", leads=True),
        Swap(b"unsafe", rb"\b(unsafe)\s++static\s[^=;]*+;", "unsafe", leads=True),
        # An attribute on a field of a pattern.
        Swap(
            b"#[",
            rb"[{,]\s*+(#\[[^\]\n]{1,200}+\])\s*+(?:ref\s++|mut\s++)*+\w++(?=\s*+[,:}])",
            "attribute_item",
            leads=True,
        ),
    )
)
