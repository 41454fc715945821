"""Gathering javalang's trees, to make their columns at once."""

from collections.abc import Callable
from functools import cache

import numpy as np
from javalang.ast import Node
from javalang.tokenizer import Identifier, Literal

from prufer.adapters.flat import Token, flat_forest
from prufer.adapters.javalang.cursor import BadSyntax, Clock
from prufer.adapters.javalang.lexer import Lexed, Lexicon, placeholder
from prufer.adapters.javalang.nodes import label, walk
from prufer.adapters.javalang.reading import Reading, read
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.jit import Ints
from prufer.trees import Forest
from prufer.trees.columns import Columns
from prufer.trees.strings import intern, label_columns


class JavalangBuilder:
    """Gathers one tree at a time. `hint` gives the words to add to an error in a text."""

    def __init__(self, settings: ParseSettings, hint: Callable[[str], str]) -> None:
        self.settings, self._hint = settings, hint
        self._lexicon = Lexicon(stand_ins=settings.placeholders)
        self._offsets = [0]
        self._parents: list[int] = []
        self._kinds: list[str] = []
        self._texts: list[str | None] = []
        self._fields: list[str | None] = []
        self._spans: list[Ints] = [np.empty((0, 2), np.int32)]
        self._words: list[list[str]] = []
        self._calls: list[list[str]] = []

    def add_source(self, source: Source, unit: str) -> None:
        reading = self._read(source, 0, len(source.data))
        function = None if unit == "file" else reading.sole_function()
        if unit == "function" and not function:
            raise source.error("the source is not one function; unit='file' reads it all", 0)
        self._add(reading, function or reading.root, source, 0)

    def add_span(self, source: Source, start: int, end: int, name: str) -> None:
        """Add the function of this name that stands at these offsets of the source's data."""
        reading = self._read(source, start, end)
        root = reading.sole_function()
        if not root or root.name != name:  # as with a Unicode escape in the name
            raise source.error(
                "tree-sitter, which finds the functions, misreads this one; try unit='file'", start
            )
        self._add(reading, root, source, start)

    def add_failure(self) -> None:
        self._parents.append(-1)
        self._kinds.append("ERROR")
        self._texts.append(None)
        self._fields.append(None)
        self._spans.append(np.zeros((1, 2), np.int32))
        self._close([], [])

    def _read(self, source: Source, start: int, end: int) -> Reading:
        """Parse a part of the source's data."""
        data = source.data[start:end]
        clock, text = Clock(self.settings.seconds_for(len(data))), data.decode()
        lexed = Lexed(text, self._lexicon)
        try:
            return read(lexed, clock)
        except BadSyntax as fault:
            before = text[: lexed.places[fault.index][0]]
            raise source.error(
                fault.cause + self._hint(text), start + len(before.encode())
            ) from None

    def _add(self, reading: Reading, root: Node, source: Source, start: int) -> None:
        """Add a tree that was read from the offset `start` of the source's data on."""
        nodes, parents, fields = zip(*walk(root), strict=True)
        placeholders = self.settings.placeholders
        kinds, texts = zip(*[label(node, placeholders) for node in nodes], strict=True)
        self._parents += parents
        self._kinds += kinds
        self._texts += texts
        self._fields += fields if self.settings.fields else ()
        if self.settings.spans:
            spans = np.array(list(map(reading.span, nodes)), np.int32)
            if root is reading.root:
                spans[0] = 0, len(source.text)
            base = source.in_characters(np.array([start], np.int32))
            self._spans.append(source.as_given(spans + base))
        self._close(reading.words(root), reading.parser.calls)

    def _close(self, words: list[str], calls: list[str]) -> None:
        self._offsets.append(len(self._parents))
        self._words.append(words)
        self._calls.append(calls)

    def trees(self) -> Columns:
        columns = Columns(
            np.array(self._offsets, np.int64),
            np.array(self._parents, np.int32),
            *label_columns(self._kinds, self._texts),
            np.concatenate(self._spans) if self.settings.spans else None,
        )
        if not self.settings.fields:
            return columns
        names, ids = intern(["", *(field or "" for field in self._fields)])
        return columns._replace(field_ids=ids[1:] - 1, field_names=names[1:])

    def tokens(self, *, placeholders: bool) -> Forest:
        @cache
        def token(word: str) -> Token:
            if stand_in := placeholder(word):
                return (stand_in, stand_in) if placeholders else ("Literal", word)
            if isinstance(self._lexicon[word], Identifier | Literal):
                return "Literal" if word == "null" else "Identifier", word
            return word, None

        return flat_forest([list(map(token, words)) for words in self._words])

    def calls(self) -> Forest:
        return flat_forest([[("call", name) for name in names] for names in self._calls])
