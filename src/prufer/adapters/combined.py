"""javalang's trees of the functions that tree-sitter finds."""

from prufer.adapters.javalang.builder import JavalangBuilder
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function


class CombinedBuilder(JavalangBuilder):
    """The `prufer.adapters.builder.Builder` for javalang.

    javalang stops at a file's first error, so tree-sitter finds the functions for it. A function
    that does not parse then costs that function alone.
    """

    def add_function(self, document: Document, function: Function) -> None:
        start, end = (max(offset - document.start, 0) for offset in function.span)
        self.add_span(document.source, start, end, function.name)
