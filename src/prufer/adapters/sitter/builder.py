"""Gathering the trees of many documents, to make their columns all at once."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from tree_sitter import Node

from prufer.adapters.flat import flat_forest
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.assembly import assembled, flattened
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function, calls_in, sole_function
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.restoring import restored, tokens_around
from prufer.adapters.sitter.shaping import filled, shaped
from prufer.adapters.sitter.walk import END, FIELD, KIND, START, Visits
from prufer.adapters.source import Source
from prufer.jit import Bytes, Ints, Longs
from prufer.languages import Language
from prufer.languages.mending import Hidden
from prufer.trees import Forest
from prufer.trees.columns import Columns


class SitterBuilder:
    """The `prufer.adapters.builder.Builder` for tree-sitter.

    `hint` gives the words to add to a syntax error in a text.
    """

    def __init__(
        self, language: Language, settings: ParseSettings, hint: Callable[[str], str]
    ) -> None:
        self.language, self.settings, self._hint = language, settings, hint
        self._grammar = Grammar(language)
        self._actions = self._grammar.actions(settings.spans or settings.concrete, settings.fields)
        self._visits = Visits()
        self._data = bytearray()  # the sources end to end, which is where visits' offsets count
        self._latest: tuple[Source, int] | None = None
        """The last source and its offset in its wrapper. Its tree is not kept, as that is large."""
        self._count = 0
        self._origins: list[tuple[int, int, Source | None]] = []
        """For spans: each source's first tree, its offset in `_data`, and itself unless plain."""
        self._hidden_kinds: dict[str, int] = {}
        self._calls: list[list[str]] = []

    def add_source(self, source: Source, unit: str) -> None:
        document = Document.read(source, self.language, self.settings)
        if document.root.has_error:
            self._check(document, [document.root])
        parts = None if unit == "file" else sole_function(document, bound=unit == "function")
        if unit == "function" and not parts:  # in another wrapper it may be one
            is_function = partial(sole_function, bound=True)
            document = Document.read(source, self.language, self.settings, is_function)
            if not (parts := is_function(document)):
                raise source.error("the source is not one function; unit='file' reads it all", 0)
        self._add(document, parts, None)

    def add_function(self, document: Document, function: Function) -> None:
        self._check(document, function.parts)
        self._add(document, function.parts, function)

    def add_failure(self) -> None:
        self._visits.extend([(self._grammar.error, 0, 0, 0, 0)])
        self._origins.append((self._count, 0, None))
        self._latest, self._count = None, self._count + 1
        self._calls.append([])

    def _check(self, document: Document, nodes: list[Node]) -> None:
        if not self.settings.keep_errors and (error := document.error_in(nodes, self._hint)):
            raise error

    def _add(self, document: Document, parts: list[Node] | None, function: Function | None) -> None:
        """Add a function of a document, or else all of it: as a file, or as the function it is."""
        settings, visits, source = self.settings, self._visits, document.source
        if (source, document.start) != self._latest:
            self._latest, base = (source, document.start), len(self._data)
            self._data += source.given_data if settings.concrete else source.data
            visits.place = base - document.start, base, base + len(source.data)
            if settings.spans:
                self._origins.append((self._count, base, None if source.is_plain else source))
        hidden: Sequence[Hidden] = document.hidden
        if hidden and function:
            start, end = function.span
            hidden = hidden[bisect_left(hidden, (start,)) : bisect_left(hidden, (end,))]
        if parts and len(parts) == 1 and not hidden and not settings.concrete:
            visits.walk(parts[0], self._actions)
        else:
            self._add_composed(document, parts, function, hidden)
        self._count += 1
        if "api" in settings.columns:
            self._calls.append(calls_in(document, parts or document.members()))

    def _add_composed(
        self,
        document: Document,
        parts: list[Node] | None,
        function: Function | None,
        hidden: Sequence[Hidden],
    ) -> None:
        """Add a tree that is more than the walk of one node."""
        settings, visits, grammar = self.settings, self._visits, self._grammar
        actions = grammar.actions(True, settings.fields) if hidden else self._actions
        first, (shift, base, _) = visits.count, visits.place
        start, end = function.span if function else (document.start, document.end)
        if parts:
            self._walk_function(parts, actions)
            own_start = parts[0].start_byte
            hidden = [s._replace(leads=False) if s.start < own_start else s for s in hidden]
            if settings.concrete:
                around = tokens_around(document.root, parts, start, end, grammar.single_leaves)
                hidden = sorted([*hidden, *around], key=lambda span: span.start)
            elif not function:
                start = min([own_start, *(span.start for span in hidden[:1])])
                end = min(max([parts[-1].end_byte, *(span.end for span in hidden[-1:])]), end)
        else:
            self._walk_file(document, actions)
        tree = visits.array[first:]
        tree[0, START], tree[0, END] = start + shift, end + shift
        if hidden:
            tree = restored(tree, hidden, shift, grammar.comments, self._kind_id, self._walk_apart)
            visits.count = first
            visits.extend(tree)
        if settings.concrete and not document.source.is_as_given:
            spans = visits.array[first:, START : END + 1]
            spans[:] = document.source.in_given_data(spans - base) + base
            if not function:
                spans[0, 0] = base  # before the byte order mark

    def _walk_function(self, parts: list[Node], actions: Bytes) -> None:
        """The function's own node is the root, and the parts around it become its children."""
        visits, first = self._visits, self._visits.count
        root = next(
            (part for part in parts if part.kind_id not in self._grammar.leading), parts[-1]
        )
        for part in parts:
            at = visits.count
            visits.walk(part, actions, int(part is not root))
            if part is root and at > first:
                rows = visits.array[first : at + 1]
                rows[:] = np.concatenate([rows[-1:], rows[:-1]])

    def _walk_file(self, document: Document, actions: Bytes) -> None:
        visits, grammar, root = self._visits, self._grammar, document.root
        first, (_, base, _) = visits.count, visits.place
        if len(document.data) == len(document.source.data):
            visits.walk(root, actions)
        else:
            visits.extend([(grammar.error if root.is_error else root.kind_id, 0, 0, 0, 0)])
            for node in (document.body or root).children:
                if document.start <= node.start_byte <= document.end:
                    visits.walk(node, actions, 1)
        if root.is_error:
            visits.array[first, KIND] = next(iter(grammar.named(self.language.root)), grammar.error)
        if visits.count == first + 1:  # a root without a child would take the source as its text
            visits.extend([(grammar.nothing, 1, base, base, 0)])

    def _walk_apart(self, root: Node, depth: int) -> Ints:
        visits = Visits()
        visits.place = self._visits.place
        visits.walk(root, self._grammar.actions(True, self.settings.fields), depth)
        return visits.array

    def _kind_id(self, kind: str) -> int:
        number = self._hidden_kinds.setdefault(kind or "hidden", len(self._hidden_kinds))
        return len(self._grammar.names) + number

    def trees(self) -> Columns:
        settings, grammar = self.settings, self._grammar
        data = np.frombuffer(self._data, np.uint8)
        keep = "everything" if settings.concrete else "tree"
        rows = shaped(self._visits.array, data, grammar.tables(settings.placeholders, keep))
        if settings.concrete:
            rows = filled(rows, data, grammar.space)
        columns = assembled(rows, self._count, data, grammar.spellings(*self._hidden_kinds))
        spans = self._spans(columns[0], rows) if settings.spans else None
        if settings.fields:
            return Columns(*columns, spans, rows[:, FIELD] - 1, grammar.field_names)
        return Columns(*columns, spans)

    def tokens(self, *, placeholders: bool) -> Forest:
        data, grammar = np.frombuffer(self._data, np.uint8), self._grammar
        rows = flattened(shaped(self._visits.array, data, grammar.tables(placeholders, "tokens")))
        spellings = grammar.spellings(*self._hidden_kinds)
        return Forest.of(Columns(*assembled(rows, self._count, data, spellings)))

    def calls(self) -> Forest:
        return flat_forest([[("call", name) for name in names] for names in self._calls])

    def _spans(self, offsets: Longs, rows: Ints) -> Ints:
        """Turn the rows' offsets in `_data` into characters of each source as it was given."""
        firsts, bases = np.array([(0, 0), *(origin[:2] for origin in self._origins)], np.int32)[
            1:
        ].T
        bounds = np.append(offsets[firsts], len(rows))
        spans: Ints = rows[:, START : END + 1] - np.repeat(bases, np.diff(bounds))[:, None]
        for i, (_, _, source) in enumerate(self._origins):
            if source:
                own = spans[bounds[i] : bounds[i + 1]]
                if self.settings.concrete:
                    own[:] = source.given_characters(own)
                else:
                    own[:] = source.as_given(source.in_characters(own))
        return spans
