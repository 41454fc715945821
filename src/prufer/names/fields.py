"""Finding the fields that a source declares, by its language's `Habits`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.source import Source
from prufer.errors import LimitError
from prufer.languages import Language
from prufer.languages.habits import Declarator, Kind
from prufer.names.captures import Captures, Owner, Reader, query_of
from prufer.names.declared_types import kind_of
from prufer.names.findings import Field, Neighbours

_DEEPEST = 1000
_EVIDENCE: tuple[Kind, ...] = ("callable", "boolean")


@dataclass
class _Draft:
    """A field whose later assignments and uses may still tell its type."""

    owner: Owner | None
    name: str
    start: int
    bits: int | None
    declared: str | None = None
    is_exempt: bool = False
    is_assigned: bool = False
    is_copy: bool = False
    """Whether it is assigned another object's field of its name: `self.send = socket.send`."""
    value_types: list[str] = field(default_factory=list)


class _Survey:
    """Gathers what the matches of one source say, and then gives its fields."""

    def __init__(self, reader: Reader, language: Language) -> None:
        self._reader, self._language = reader, language
        self._drafts: list[_Draft] = []
        self._by_name: dict[tuple[Owner | None, str], _Draft] = {}
        self._members: dict[Owner | None, set[str]] = defaultdict(set)
        self._evidence: dict[tuple[Owner | None, str], Kind] = {}
        self._aliases: dict[str | None, str | None] = {}
        self._parameters: dict[str, tuple[int, str | None]] = {}  # the function's end, the type

    def add(self, owner: Owner | None, found: Captures) -> None:
        if "member" in found:
            self._members[owner].add(self._reader.name(found["member"])[0])
        for kind in _EVIDENCE:
            if kind in found:
                self._evidence[owner, self._reader.name(found[kind])[0]] = kind
        if (owner or "assigned" not in found) and (declarator := self._reader.declarator(found)):
            self._add_declaration(owner, found, declarator)

    def _add_declaration(
        self, owner: Owner | None, found: Captures, declarator: Declarator
    ) -> None:
        name, start = self._reader.name(declarator.name)
        declared, is_exempt = self._reader.declared(found, declarator.name)
        declared = declared and declared + declarator.suffix
        if "alias" in found:
            self._aliases[name] = declared
        elif "parameter" in found:
            written = declared or self._reader.type_of_value(found.get("value"))
            self._parameters[name] = found["function"].end_byte, written
        elif name:  # in damaged source, the parser makes up a name without text
            draft, is_assigned = self._by_name.get((owner, name)), "assigned" in found
            # Two declarations of one name, as in the branches of an `#if`, stay two fields.
            if draft is None or not (is_assigned or draft.is_assigned or draft.start == start):
                draft = _Draft(owner, name, start, declarator.bits, is_assigned=is_assigned)
                self._by_name[owner, name] = draft
                self._drafts.append(draft)
                self._members[owner].add(name)
            draft.declared = draft.declared or declared
            draft.is_exempt |= is_exempt or "exempt" in found
            value = self._reader.text(found.get("value"))
            draft.is_copy |= is_assigned and value.endswith("." + name.strip("_"))
            if not draft.declared and (written := self._type_of_value(owner, found)):
                draft.value_types.append(written)

    def _type_of_value(self, owner: Owner | None, found: Captures) -> str | None:
        value = found.get("value")
        if value is None or value.child_count:
            return self._reader.type_of_value(value)
        text = self._reader.text(value)
        function_end, written = self._parameters.get(text, (0, None))
        if value.start_byte < function_end:
            return written
        if self._evidence.get((owner, text)) == "callable":  # a second name for a method
            return "function"
        return self._reader.type_of_value(value)

    def _type_and_kind(self, draft: _Draft) -> tuple[str | None, Kind]:
        habits = self._language.habits
        written = draft.declared
        if not written:
            # Values of several kinds, as in `x = False` and later `x = "auto"`, show no type.
            kinds = {kind_of(value_type, habits) for value_type in draft.value_types}
            written = draft.value_types[0] if len(kinds) == 1 else None
            evidence = self._evidence.get((draft.owner, draft.name))
            if evidence == "callable" or "callable" in kinds:
                return written, "callable"
            if evidence and not kinds:
                return None, evidence
        kind = "boolean" if draft.bits == 1 else kind_of(written, habits)
        if kind == "other":
            kind = kind_of(self._aliases.get(written, written), habits)
        return written, kind

    def fields(self, document: Document, path: str) -> Iterator[Field]:
        source = document.source
        unplaced = self._members[None]
        neighbours = {owner: Neighbours(names, unplaced) for owner, names in self._members.items()}
        offset = column = 0
        for draft in sorted(self._drafts, key=attrgetter("start")):
            start = draft.start - document.start  # a wrapper may stand before the source
            # Counted on from the last field, so that one long line does not take quadratic time.
            _, newline, rest = source.data[offset:start].rpartition(b"\n")
            column = (0 if newline else column) + len(rest.decode(errors="ignore"))
            offset = start
            written, kind = self._type_and_kind(draft)
            yield Field(
                draft.name,
                written,
                kind,
                path,
                source.line(offset),
                column + 1,
                self._language.name,
                draft.owner.name if draft.owner and draft.owner.start >= document.start else "",
                draft.is_exempt or (draft.is_copy and kind == "unknown"),  # often a method
                draft.bits,
                self._language.habits,
                neighbours[draft.owner],
            )


def _check_nesting(data: bytes) -> None:
    """A query keeps a state for each open declaration, and tries them all at every node."""
    if data.count(b"{") > _DEEPEST:
        codes = np.frombuffer(data, np.uint8)
        opens = codes[(codes == ord("{")) | (codes == ord("}"))] == ord("{")
        if np.where(opens, 1, -1).cumsum().max() > _DEEPEST:
            raise LimitError(f"braces nest more than {_DEEPEST:,} deep")


def find_fields(
    source: Source, language: Language, settings: ParseSettings, path: str = ""
) -> tuple[list[Field], bool]:
    """Give a source's fields in order, and whether all of the source parsed.

    Raises `OptionError` for a language without a query for fields, and `LimitError` for a source
    that nests too deeply or takes too long to parse.
    """
    query = query_of(language)
    _check_nesting(source.data)
    document = Document.read(source, language, settings)
    reader = Reader(document.shown, language.habits)
    survey = _Survey(reader, language)
    for owner, captures in reader.matches(query, document.root):
        survey.add(owner, captures)
    return [*survey.fields(document, path)], not document.root.has_error
