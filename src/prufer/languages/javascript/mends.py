"""What the JavaScript grammar refuses, and how that is mended."""

from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Swap
from prufer.languages.patterns import pattern

# Any ampersand but that of a character reference, as the grammar defines one.
_AMPERSAND = pattern(rb"&(?!(?:#[xX][0-9a-fA-F]{1,6}|#[0-9]{1,5}|[A-Za-z]{1,30});)")


def _ampersands_in_jsx(draft: Draft) -> Iterator[Mask]:
    """Find each bare ``&`` in JSX's text and attributes.

    After the first, the tree no longer shows what is text. So the source is parsed with ``|`` for
    each ``&``, which is valid both in text and in code.
    """
    text = draft.text
    if (b"</" in text or b"/>" in text) and any(draft.matches(_AMPERSAND)):
        trial = Draft(text, draft.parse(_AMPERSAND.sub(b"|", text)).root_node, draft.parse)
        for match in _AMPERSAND.finditer(text):
            kinds = [node.type for node in trial.path_to(match.start())[-3:]]
            if kinds[-1] == "jsx_text" or kinds[:2] == ["jsx_attribute", "string"]:
                yield Mask(Hidden(*match.span()), b"|", returns=False)


MENDS = Mends(
    refused=(
        _ampersands_in_jsx,
        Swap(
            b"{",
            rb"""\b(?:from|import)\s*+["'][^"'\n]*+["'][ \t]*+"""
            rb"""((?:with|assert)\s*+\{[^{}]*+\})""",
            "import_attribute",
            unless="import_attribute",
        ),
        Swap(b"defer", rb"\bimport\s++(defer)\s*+\*", "defer"),
    )
)
