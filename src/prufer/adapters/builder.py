"""What each parser's adapter offers."""

from typing import Protocol

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.adapters.source import Source
from prufer.trees import Forest
from prufer.trees.columns import Columns


class Builder(Protocol):
    """Gathers one tree at a time. A source that raises leaves nothing behind."""

    settings: ParseSettings

    def add_source(self, source: Source, unit: str) -> None:
        """Add the tree of a whole source."""

    def add_function(self, document: Document, function: Function) -> None:
        """Add the tree of one function of a document."""

    def add_failure(self) -> None:
        """Add a lone ERROR node, to keep later trees in their places."""

    def trees(self) -> Columns:
        """Give the columns of all trees so far."""

    def tokens(self, *, placeholders: bool) -> Forest:
        """Give each tree's source tokens, as the children of a root."""

    def calls(self) -> Forest:
        """Give the names of each tree's calls, as the children of a root."""
