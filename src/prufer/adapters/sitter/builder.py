"""Gathering the trees of many documents, to build their columns in one call of the kernel."""

import struct
from collections.abc import Callable

import numpy as np
from tree_sitter import Node

from prufer.adapters.flat import flat_forest
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.assembly import build
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function, calls_in, sole_function
from prufer.adapters.sitter.grammar import ERROR_ID, Grammar
from prufer.adapters.sitter.java import put_back
from prufer.adapters.sitter.walk import CLOSE, OPEN_SPAN, TREE, walk
from prufer.adapters.source import Source
from prufer.jit import Ints, Longs
from prufer.languages import Language
from prufer.trees import Forest
from prufer.trees.columns import Columns


class SitterBuilder:
    """The `prufer.adapters.builder.Builder` for tree-sitter."""

    def __init__(
        self, language: Language, settings: ParseSettings, hint: Callable[[str], str]
    ) -> None:
        self.language, self.settings, self._hint = language, settings, hint
        self._events = bytearray()
        self._data = bytearray()
        self._latest: Document | None = None
        self._base = 0
        self._origins: list[tuple[Source, int] | None] = []
        self._calls: list[list[str]] = []

    def add_source(self, source: Source, unit: str) -> None:
        for document in Document.readings(source, self.language, self.settings):
            if document.root.has_error:
                self._check(document, [document.root])
            parts = None if unit == "file" else sole_function(document, bound=unit == "function")
            if parts or unit != "function":
                self._add(document, parts or document.members(), as_file=not parts)
                return
        raise source.error("the source is not one function; unit='file' reads it all", 0)

    def add_function(self, document: Document, function: Function) -> None:
        self._check(document, function.parts)
        self._add(document, function.parts, as_file=False)

    def add_failure(self) -> None:
        self._events += struct.pack("4i", TREE, 0, ERROR_ID, CLOSE)
        self._origins.append(None)
        self._calls.append([])

    def _check(self, document: Document, nodes: list[Node]) -> None:
        if not self.settings.keep_errors and (error := document.error_in(nodes, self._hint)):
            raise error

    def _add(self, document: Document, nodes: list[Node], *, as_file: bool) -> None:
        if document is not self._latest:
            self._latest, self._base = document, len(self._data)
            self._data += document.data
        grammar = document.grammar
        actions = grammar.actions(self.settings.spans)
        events = [TREE, self._base]
        if as_file:
            root = document.root.kind_id
            if document.root.is_error:
                root = next(iter(grammar.named(self.language.root)), root)
            events += (root, OPEN_SPAN, document.start, document.end)
        for node in nodes:
            walk(node, actions, events)
        if document.operands:
            events = put_back(events, document.operands, actions)
        self._events += struct.pack(f"{len(events)}i", *events)  # twice as quick as np.array
        if self.settings.spans:
            self._origins.append((document.source, self._base + document.start))
        if "api" in self.settings.columns:
            self._calls.append(calls_in(document, nodes))

    def trees(self) -> Columns:
        return self._build(self.settings.placeholders, flat=False, spans=self.settings.spans)

    def tokens(self, *, placeholders: bool) -> Forest:
        return Forest.of(self._build(placeholders, flat=True, spans=False))

    def calls(self) -> Forest:
        return flat_forest([[("call", name) for name in names] for names in self._calls])

    def _build(self, placeholders: bool, *, flat: bool, spans: bool) -> Columns:
        offsets, parents, kind_ids, text_ids, pool, places = build(
            np.frombuffer(self._events, np.int32),
            np.frombuffer(self._data, np.uint8),
            *Grammar(self.language).tables(placeholders, flat),
            bool(placeholders),
            flat,
            bool(spans),
        )
        strings = tuple(str(pool.data, "utf-8").split("\0")[:-1])
        return Columns(
            offsets,
            parents,
            kind_ids,
            text_ids,
            strings,
            self._spans(offsets, places) if spans else None,
        )

    def _spans(self, offsets: Longs, places: Ints) -> Ints:
        for i, origin in enumerate(self._origins):
            rows = places[offsets[i] : offsets[i + 1]]
            if origin:
                source, base = origin
                rows[:] = source.as_given(
                    source.in_characters(np.minimum(rows - base, len(source.data)))
                )
        return places
