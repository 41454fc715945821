"""A function's code without the docs that stand inside it."""

from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.adapters.sitter.walk import find
from prufer.adapters.source import Source
from prufer.errors import PruferError
from prufer.languages import Language
from prufer.languages.documenting import Edit, cut


def code_of(document: Document, function: Function) -> str:
    """Give a function's code, less docstrings, in a form that parses alone."""
    start, end = function.span
    if document.language.docs.edits:
        return _edited(document, function.parts, start, end)
    return document.data[start:end].decode()


def without_docstrings(code: str, language: Language, settings: ParseSettings) -> str:
    """Cut the docstrings out of a function's text. Code that does not parse stays as it is."""
    if language.docs.edits:
        with suppress(PruferError):
            document = Document.read(Source(code, settings), language, settings)
            if not document.root.has_error and (members := document.members()):
                return _edited(document, members, document.start, document.end)
    return code


def _edited(document: Document, parts: list[Node], start: int, end: int) -> str:
    """Give the code of a span that holds these nodes, with its docs cut out."""
    data, head = document.data, parts[0].start_byte
    edits = _edits(document, parts, start, end)
    indent = data[data.rfind(b"\n", 0, head) + 1 : head] if document.language.docs.dedent else b""
    pieces: list[bytes] = []
    # The sort is stable, so a docstring's cut comes before the edit that would keep it.
    for first, last, text in [*sorted(edits, key=lambda edit: edit[0]), (end, end, b"")]:
        if first >= start:
            pieces += data[start:first].replace(b"\n" + indent, b"\n"), text
            start = last
    return b"".join(pieces).removeprefix(indent).decode()


def _edits(document: Document, parts: list[Node], start: int, end: int) -> Iterator[Edit]:
    """Give the record's edits for these nodes, and cut the docs that lie between them."""
    docs, data = document.language.docs, document.data
    if not docs.edits or (docs.inner_mark and not docs.inner_mark.search(data, start, end)):
        return
    kinds = frozenset(document.grammar.named(docs.inner_kinds))
    for part in parts:
        # Only comments lie between parts.
        if docs.inner_mark and docs.inner_mark.search(data, start, part.start_byte):
            yield Edit(cut(data, start, start).end, part.start_byte)
        for node in find(part, kinds, smallest=1):
            yield from docs.edits(data, node)
        start = part.end_byte
