"""Gathering javalang's trees, to make their columns at once."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from javalang.tokenizer import Identifier, Literal

from prufer.adapters.flat import Token, flat_forest
from prufer.adapters.javalang.cursor import BadSyntax, Clock
from prufer.adapters.javalang.lexer import Lexed, Lexicon, placeholder
from prufer.adapters.javalang.nodes import label, walk
from prufer.adapters.javalang.reading import read, sole_function
from prufer.adapters.languages import JAVA
from prufer.adapters.settings import Settings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function
from prufer.adapters.source import Source
from prufer.errors import LimitError
from prufer.jit import Ints
from prufer.trees import Forest
from prufer.trees.forest import Fields, label_columns


class JavalangBuilder:
    """Adds one tree at a time. A source that raises leaves nothing behind."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lexicon = Lexicon(stand_ins=settings.placeholders)
        self._offsets = [0]
        self._parents: list[int] = []
        self._kinds: list[str] = []
        self._texts: list[str | None] = []
        self._spans: list[Ints] = [np.empty((0, 2), np.int32)]
        self._words: list[list[str]] = []
        self._calls: list[list[str]] = []

    def add_source(self, source: Source, unit: str) -> None:
        """Add the tree of a whole source."""
        self._add(source, 0, source.data, unit, partial(self._sitter_reads, source))

    def add_function(self, document: Document, function: Function) -> None:
        """Add the tree of one function that tree-sitter has found, sound or not."""
        start, end = (max(offset - document.start, 0) for offset in function.span)
        source = document.source
        self._add(
            source,
            start,
            source.data[start:end],
            "function",
            lambda: not document.error_in(function.parts),
        )

    def add_failure(self) -> None:
        """Add a lone ERROR node, to keep later trees in their places."""
        self._parents.append(-1)
        self._kinds.append("ERROR")
        self._texts.append(None)
        self._spans.append(np.zeros((1, 2), np.int32))
        self._close([], [])

    def _sitter_reads(self, source: Source) -> bool:
        try:
            return not Document.read(source, JAVA, self.settings).root.has_error
        except LimitError:
            return False

    def _add(
        self, source: Source, start: int, data: bytes, unit: str, sitter_reads: Callable[[], bool]
    ) -> None:
        """Add the tree of `data`, which lies at `start` in the source's own."""
        clock, text = Clock(self.settings.seconds_for(len(data))), data.decode()
        lexed = Lexed(text, self._lexicon)
        try:
            root, parser = read(lexed, clock)
        except BadSyntax as fault:
            hint = '; parser="tree-sitter" (--parser) can read this' if sitter_reads() else ""
            before = text[: lexed.places[fault.index][0]]
            raise source.error(fault.cause + hint, start + len(before.encode())) from None
        function = None if unit == "file" else sole_function(root)
        if unit == "function" and not function:
            raise source.error("the source is not one function; unit='file' reads it all", start)
        root = function or root

        nodes, parents = zip(*walk(root), strict=True)
        placeholders = self.settings.placeholders
        kinds, texts = zip(*[label(node, placeholders) for node in nodes], strict=True)
        self._parents += parents
        self._kinds += kinds
        self._texts += texts
        if self.settings.spans:
            places = lexed.places
            spans = [(places[node.span[0]][0], places[node.span[1] - 1][1]) for node in nodes]
            spans[0] = spans[0] if function else (0, len(text))
            base = source.in_characters(np.array([start], np.int32))
            self._spans.append(source.as_given(np.array(spans, np.int32) + base))
        self._close(_joined(lexed.words, root.span, parser.joined), parser.calls)

    def _close(self, words: list[str], calls: list[str]) -> None:
        self._offsets.append(len(self._parents))
        self._words.append(words)
        self._calls.append(calls)

    def trees(self) -> Fields:
        """Give the columns of all trees so far."""
        return (
            np.array(self._offsets, np.int64),
            np.array(self._parents, np.int32),
            *label_columns(self._kinds, self._texts),
            np.concatenate(self._spans) if self.settings.spans else None,
        )

    def tokens(self, *, placeholders: bool) -> Forest:
        """Give each tree's source tokens, as the children of a root."""

        @cache
        def token(word: str) -> Token:
            if stand_in := placeholder(word):
                return (stand_in, stand_in) if placeholders else ("Literal", word)
            if isinstance(self._lexicon[word], Identifier | Literal):
                return "Literal" if word == "null" else "Identifier", word
            return word, None

        return flat_forest([list(map(token, words)) for words in self._words])

    def calls(self) -> Forest:
        """Give the names of each tree's calls, as the children of a root."""
        return flat_forest([[("call", name) for name in names] for names in self._calls])


def _joined(words: list[str], span: tuple[int, int], joined: set[int]) -> list[str]:
    """Give the tokens in a span, with shifts and ``@interface`` in one piece."""
    if not joined:
        return words[slice(*span)]
    whole: list[str] = []
    for index in range(*span):
        whole.append(whole.pop() + words[index] if index in joined else words[index])
    return whole
