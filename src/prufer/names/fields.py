"""The fields that a source declares, found by its language's tree-sitter query.

A query's captures:

``@name``, or in C and C++ ``@declarator``
    A field. ``@type`` is its type, ``@suffix`` what follows the name as part of the type, and
    ``@value`` its initial value, from which a missing type is taken.
``@declaration``
    The node whose first words are the field's modifiers, and whose type it has unless ``@type``
    says otherwise. ``@constant`` marks a field that is constant without any modifier.
``@alias``
    The name is not a field's but another name for the type.
``@owner``, ``@member``
    A class or the like, and a name other than a field's that it holds. A member outside any owner
    may belong to any of them, as Go's methods do.

A query that is just ``; inherits: NAME`` stands for that language's.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import itemgetter

import numpy as np
from tree_sitter import Node, Query, QueryCursor

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.source import Source
from prufer.errors import LimitError, OptionError
from prufer.languages import LANGUAGES, Language
from prufer.names import macros
from prufer.names.declared_types import kind_of
from prufer.names.findings import Field, Neighbours

CHECKED = tuple(name for name, language in LANGUAGES.items() if language.fields)

_Captures = dict[str, Node]
_Matches = Iterator[tuple[Node | None, _Captures]]

_MODIFIERS = re.compile(rb"\b(?:static|final|const|constexpr|readonly|override|declare)\b")
# After a word that the grammar took for a name, this shows it to have been a macro or a type.
_GOES_ON = re.compile(rb"\s++(?:[a-z~]|\w++\s*+\(\))")
_LONGEST_TYPE = 1000  # types nest, and copying each one whole would take quadratic time
_DEEPEST = 1000
_ONE_BIT = re.compile(rb"\s*:\s*1\b")
_TYPES_OF_VALUES = {
    "true": "boolean",
    "false": "boolean",
    "number": "number",
    "string": "string",
    "array": "[]",
    "arrow_function": "Function",
    "function_expression": "Function",
}


def _spaced(data: bytes) -> str:
    return " ".join(data.decode(errors="replace").split())


class _Reader:
    """Reads captures. One declaration may have many names, so what they share is read once."""

    def __init__(self, parsed: bytes) -> None:
        self._parsed = parsed
        self._shared: dict[Node, tuple[str | None, frozenset[str]]] = {}

    def text(self, node: Node | None) -> str:
        # `Node.text` would call back into the guard for a whole piece of the source.
        return _spaced(self._parsed[node.start_byte : node.end_byte]) if node else ""

    def name_and_suffix(self, found: _Captures) -> tuple[Node, str] | None:
        """Give the name and what it adds to the type, or None if it is a C function's."""
        if "name" in found:
            return found["name"], self.text(found.get("suffix"))
        node = whole = found["declarator"]
        is_function = False
        while node.named_child_count and node.type.endswith("declarator"):
            if "parenthesized" not in node.type and "attributed" not in node.type:
                is_function = node.type == "function_declarator"
            node = node.child_by_field_name("declarator") or node.named_children[0]
        if is_function:
            return (node, "(*)()") if node.type == "type_identifier" else None
        if not node.type.endswith("identifier") or node.type == "qualified_identifier":
            return None
        before = self._parsed[whole.start_byte : node.start_byte]
        return node, _spaced(before + self._parsed[node.end_byte : whole.end_byte])

    def type_and_modifiers(self, found: _Captures, name: Node) -> tuple[str | None, frozenset[str]]:
        declaration = found.get("declaration", name)
        if declaration not in self._shared:
            written = found.get("type") or declaration.child_by_field_name("type")
            end = min((written or name).start_byte, name.start_byte)
            words = _MODIFIERS.findall(self._parsed, declaration.start_byte, end)
            self._shared[declaration] = (
                self._type(written) if written else self._type_of_value(found.get("value")),
                frozenset(["static", "final"] if "constant" in found else map(bytes.decode, words)),
            )
        return self._shared[declaration]

    def _type(self, written: Node) -> str:
        while written.child_count and written.end_byte - written.start_byte > _LONGEST_TYPE:
            written = written.children[0]
        # Of a type that is defined on the spot, `struct {...}`, the first word is enough.
        inline = written.child_by_field_name("body") or written.type == "struct_type"
        return self.text(written.children[0] if inline else written)[:_LONGEST_TYPE]

    def _type_of_value(self, value: Node | None) -> str | None:
        if value is None:
            return None
        constructor = value.child_by_field_name("constructor")
        return self._type(constructor) if constructor else _TYPES_OF_VALUES.get(value.type)


@cache
def query_of(language: Language) -> Query:
    if language.fields is None:
        raise OptionError(f"names are checked in {', '.join(CHECKED)}, but not in {language.name}")
    inherited = LANGUAGES.get(language.fields.removeprefix("; inherits:").strip(), language)
    return Query(language.load(), inherited.fields or "")


def _in_owners(query: Query, root: Node) -> _Matches:
    """Give the query's matches in order, each with the innermost owner around it."""
    matches = []
    for _, captures in QueryCursor(query).matches(root):
        found = {capture: nodes[0] for capture, nodes in captures.items() if nodes}
        node = found.get("member") or found.get("name") or found.get("owner") or found["declarator"]
        matches.append((node.start_byte, found))
    owners: list[Node] = []
    for start, found in sorted(matches, key=itemgetter(0)):
        while owners and owners[-1].end_byte <= start:
            owners.pop()
        if "owner" in found:
            owners.append(found["owner"])
        else:
            yield owners[-1] if owners else None, found


def _fields(
    matches: _Matches, reader: _Reader, source: Source, language: str, path: str
) -> Iterator[Field]:
    data = source.data
    members: dict[Node | None, set[str]] = defaultdict(set)
    aliases: dict[str | None, str | None] = {}
    declarations = []
    for owner, found in matches:
        if "member" in found:
            members[owner].add(reader.text(found["member"]))
        elif named := reader.name_and_suffix(found):
            node, suffix = named
            name, is_c = reader.text(node), "declarator" in found
            written, modifiers = reader.type_and_modifiers(found, node)
            written = written and written + suffix
            if "alias" in found:
                aliases[name] = written
            elif not (node.is_missing or (is_c and _GOES_ON.match(data, node.end_byte))):
                members[owner].add(name)
                is_bit = is_c and _ONE_BIT.match(data, node.end_byte)
                declarations.append((owner, name, node.start_byte, written, modifiers, is_bit))
    unplaced = members[None]
    neighbours = {owner: Neighbours(names, unplaced) for owner, names in members.items()}
    titles = {owner: reader.text(owner and owner.child_by_field_name("name")) for owner in members}
    offset = column = 0
    for owner, name, start, written, modifiers, is_bit in declarations:
        kind = "boolean" if is_bit else kind_of(written)
        if kind == "other":
            kind = kind_of(aliases.get(written, written))
        # Counted on from the last field, so that one long line does not take quadratic time.
        _, newline, rest = data[offset:start].rpartition(b"\n")
        offset, column = start, (0 if newline else column) + len(rest.decode())
        place = path, source.line(start), column + 1
        yield Field(
            name, written, kind, *place, language, titles[owner], modifiers, neighbours[owner]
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
    """Give a source's fields in order, and whether all of it parsed."""
    query = query_of(language)
    _check_nesting(source.data)
    is_c = language.name in ("c", "cpp")
    found: dict[tuple[int, int], Field] = {}
    for reading in [macros.without_macros, macros.outline] if is_c else [bytes]:
        parsed = reading(source.data) + b"\n"
        root = parse_guarded(language, settings, parsed).root_node
        for field in _fields(_in_owners(query, root), _Reader(parsed), source, language.name, path):
            found[field.line, field.column] = field
        if not root.has_error:
            break
    return [found[place] for place in sorted(found)], not root.has_error
