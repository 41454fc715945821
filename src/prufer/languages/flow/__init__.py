"""Flow: JavaScript with type annotations, which is read with the grammar of TSX."""

from collections.abc import Callable

from prufer.languages.javascript import JAVASCRIPT
from prufer.languages.patterns import pattern
from prufer.languages.record import Claim
from prufer.languages.typescript import TSX

_HEAD = pattern(r"(?:\s++|(?://|#!).*+|/\*(?s:.*?)\*/|['\"]use \w++['\"];?)*+")
_PRAGMA = pattern(r"@(?:no)?flow\b")


def _is_flow(text: str, parses_as: Callable[[str], bool]) -> bool:
    """Say whether a file is marked as Flow in its first comments, and is not plain JavaScript."""
    head = _HEAD.match(text) if "flow" in text else None
    return bool(head and _PRAGMA.search(head[0])) and not parses_as(JAVASCRIPT.name)


FLOW = TSX.relative(
    name="flow",
    endings="",
    claim=Claim(JAVASCRIPT.endings, _is_flow),
    folder=__package__,
)
