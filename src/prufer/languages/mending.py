"""What a language's record says of the gaps in its grammar."""

from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node


class Hidden(NamedTuple):
    """A span of a source that the parser was not shown, and how it comes back in the tree.

    If the parser made a leaf that starts where the span does, that leaf was a stand-in, and the
    span takes its place. Otherwise the span becomes a new leaf of the deepest node around it.
    """

    start: int
    end: int
    kind: str = ""
    """The kind of its leaf, whose text is the span's. Without one, a stand-in keeps its own."""
    leads: bool = False
    """Whether the leaf belongs to the node that follows it, as an export macro does."""
    tree: Node | None = None
    """A tree of the span, parsed apart, that comes back in place of a leaf."""


@dataclass(frozen=True, kw_only=True)
class Mends:
    """How the sources that a grammar refuses or misreads are shown to it."""
