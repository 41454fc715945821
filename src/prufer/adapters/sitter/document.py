"""A source with its tree-sitter tree, parsed inside whichever wrapper it needs."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from tree_sitter import Node

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.sitter.java import parse_java
from prufer.adapters.source import Source
from prufer.errors import ParseError
from prufer.languages.java import JAVA
from prufer.languages.record import Language, Wrapper


class Document:
    """One reading of a source. Nodes' offsets count in `data`, which includes the wrapper."""

    def __init__(
        self, source: Source, language: Language, wrapper: Wrapper, settings: ParseSettings
    ) -> None:
        self.source, self.language = source, language
        self.grammar = Grammar(language)
        self.data = wrapper.prefix + source.data + wrapper.suffix
        self.start = len(wrapper.prefix)
        self.end = self.start + len(source.data)
        parse = partial(parse_guarded, language, settings)
        self.root, self.operands = (
            parse_java(self.data, parse)
            if language.name == JAVA.name
            else (parse(self.data).root_node, {})
        )
        self.body: Node | None = self.root
        """The node whose children the source's own top-level nodes are, if the wrapper holds."""
        if wrapper.prefix.endswith(b"{"):
            body = self.root.descendant_for_byte_range(self.start - 1, len(self.data))
            self.body = body if body and body.start_byte == self.start - 1 else None

    @classmethod
    def readings(
        cls, source: Source, language: Language, settings: ParseSettings
    ) -> Iterator["Document"]:
        """Give each reading without an error or, if there is none, the one that gets furthest."""
        failed, found = [], False
        for wrapper in language.wrappers:
            if wrapper.when and not wrapper.when.match(source.data):
                continue
            document = cls(source, language, wrapper, settings)
            if not document.body or (wrapper.only_functions and not document._is_only_functions()):
                continue
            if document.root.has_error:
                failed.append(document)
            else:
                found = True
                yield document
        if not found:
            yield max(failed, key=lambda d: _first_error(d.root).start_byte - d.start)

    @classmethod
    def read(cls, source: Source, language: Language, settings: ParseSettings) -> "Document":
        """Give the best reading."""
        return next(cls.readings(source, language, settings))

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
        """Give a node's source text."""
        return self.data[node.start_byte : node.end_byte].decode()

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

    def _is_only_functions(self) -> bool:
        return all(node.kind_id in self.grammar.functions for node in self.members())


def _first_error(node: Node) -> Node:
    """Go down to the innermost first error, since an outer one may span the whole file."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
