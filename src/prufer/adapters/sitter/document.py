"""A source with its tree-sitter tree, parsed inside whichever wrapper it needs, and mended."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tree_sitter import Node

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.sitter.mending import mend
from prufer.adapters.source import Source
from prufer.errors import ParseError
from prufer.languages.mending import Hidden, Rule
from prufer.languages.record import Language, Wrapper

_PAST_SPACE = re.compile(rb"\s*").match


class Document:
    """One reading of a source. Nodes' offsets count in `data`, which includes the wrapper."""

    shown: bytes
    """The text that the parser saw. It is as long as `data`, and differs where that was mended."""
    hidden: Sequence[Hidden] = ()
    """The spans of `data` that the parser did not see, in order. None overlaps another."""
    body: Node | None
    """The node whose children the source's own top-level nodes are, if the wrapper holds."""
    _misread: tuple[Rule, ...] = ()
    """The rules whose signs the source shows."""

    def __init__(
        self, source: Source, language: Language, wrapper: Wrapper, settings: ParseSettings
    ) -> None:
        self.source, self.language, self._wrapper = source, language, wrapper
        self.settings, self.grammar = settings, Grammar(language)
        self.data = data = wrapper.prefix + source.data + wrapper.suffix
        self.start = len(wrapper.prefix)
        self.end = self.start + len(source.data)
        respell = language.mends.respell
        self.shown = respell(data) if respell else data
        self._tree = parse_guarded(language, settings, self.shown)
        self.root = self.body = self._tree.root_node
        if self.start:
            self._find_body()

    @classmethod
    def read(
        cls,
        source: Source,
        language: Language,
        settings: ParseSettings,
        wanted: Callable[["Document"], object] | None = None,
    ) -> "Document":
        """Give the first reading without an error or, if there is none, the one that gets furthest.

        Errors are mended only if no wrapper gives a reading without them. Among readings without
        an error, the first that is `wanted` is preferred.
        """
        failed, unwanted = [], None
        for wrapper in language.wrappers:
            if wrapper.when and not wrapper.when.match(source.data):
                continue
            document = cls(source, language, wrapper, settings)
            if document.root.has_error:
                failed.append(document)
                continue
            for sign, rule in language.mends.misread:
                if sign.search(document.shown):
                    document._misread += (rule,)
            if document._misread:
                document._mend()
            if document.hidden and document.root.has_error:  # the misreading hid it
                failed.append(document)
            elif not document.start or document._fits_wrapper():
                if not wanted or wanted(document):
                    return document
                unwanted = unwanted or document
        return unwanted or _best_mended(failed, wanted)

    def start_of(self, node: Node) -> int:
        """Give the offset at which a node starts, with the hidden spans that lead it."""
        start, hidden = node.start_byte, self.hidden
        i = bisect_left(hidden, (start,)) if hidden else 0
        while i and hidden[i - 1].leads and not self._has_code(hidden[i - 1].end, start):
            i -= 1
            start = hidden[i].start
        return start

    @cached_property
    def children(self) -> dict[int, list[Node]]:
        """A place to keep nodes' children, by the node's id."""
        return {}

    def members(self) -> list[Node]:
        """Give the source's own top-level nodes, less its comments."""
        nodes = (self.body or self.root).children
        if len(nodes) == 1 and not nodes[0].is_extra and not self.start:
            return nodes
        comments, start, end = self.grammar.comments, self.start, self.end
        return [n for n in nodes if n.kind_id not in comments and start <= n.start_byte <= end]

    def text(self, node: Node) -> str:
        """Give a node's source text. That of a stand-in is all the span that it stands for."""
        start, end = node.byte_range
        if self.hidden and (i := bisect_left(self.hidden, (end,))):
            end = max(end, self.hidden[i - 1].end)
        return self.data[start:end].decode()

    def lines(self, start: int, end: int) -> tuple[int, int]:
        """Give the source's lines, from 1, on which a span of `data` starts and ends."""
        return self.source.line(start - self.start), self.source.line(end - 1 - self.start)

    def error_in(
        self, nodes: Iterable[Node], hint: Callable[[str], str] | None = None
    ) -> ParseError | None:
        """Describe the first syntax error in these nodes, with a `hint` about that node's text."""
        for node in nodes:
            if node.has_error:
                text = self.source.text if node == self.root else self.text(node)
                return self.error_at(_first_error(node), hint(text) if hint else "")
        return None

    def error_at(self, node: Node, hint: str = "") -> ParseError:
        """Describe an ERROR or missing node."""
        start = min(max(node.start_byte, self.start), self.end)
        text = self.data[start : min(node.end_byte, self.end, start + 160)].decode(errors="ignore")
        excerpt = text.partition("\n")[0][:40]
        if node.is_missing:
            cause = f"{node.type!r} is missing"
        elif excerpt:
            cause = f"cannot parse {excerpt!r} as {self.language.name}"
        else:
            cause = "something is missing here"
        return self.source.error(cause + hint, start - self.start)

    def _mend(self) -> None:
        if not self.hidden:
            self.shown, self._tree, self.hidden = mend(
                self.shown, self._tree, self.language, self.settings, self._misread
            )
            self.root = self.body = self._tree.root_node
            self._find_body()

    def _find_body(self) -> None:
        if self._wrapper.prefix.endswith(b"{"):
            body = self.root.descendant_for_byte_range(self.start - 1, len(self.data))
            self.body = body if body and body.start_byte == self.start - 1 else None

    def _fits_wrapper(self) -> bool:
        functions = self.grammar.functions
        return self.body is not None and (
            not self._wrapper.only_functions
            or all(node.kind_id in functions for node in self.members())
        )

    def _has_code(self, start: int, end: int) -> bool:
        """Say whether the parser saw more than comments in a span."""
        while (start := _PAST_SPACE(self.shown, start).end()) < end:  # type: ignore[union-attr]
            node = self.root.descendant_for_byte_range(start, start + 1)
            if not node or node.kind_id not in self.grammar.comments:
                return True
            start = node.end_byte
        return False


def _best_mended(failed: list[Document], wanted: Callable[[Document], object] | None) -> Document:
    fitting = []
    for document in failed:
        misread = document.language.mends.misread
        document._misread = tuple(rule for sign, rule in misread if sign.search(document.shown))
        document._mend()
        if document._fits_wrapper():
            if not document.root.has_error and (not wanted or wanted(document)):
                return document
            fitting.append(document)
    return max(fitting, key=_reach)


def _reach(document: Document) -> int:
    """Give how much of a source is read before its first error."""
    root = document.root
    return _first_error(root).start_byte - document.start if root.has_error else len(document.data)


def _first_error(node: Node) -> Node:
    """Go down to the innermost first error, since an outer one may span the whole file."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
