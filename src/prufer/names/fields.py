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

from tree_sitter import Node, Query, QueryCursor

from prufer.adapters.languages import LANGUAGES
from prufer.adapters.record import Language
from prufer.adapters.settings import Settings
from prufer.adapters.sitter.grammar import load
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.source import Source
from prufer.errors import OptionError
from prufer.names import macros
from prufer.names.declared_types import kind_of
from prufer.names.findings import Field, Neighbours

CHECKED = tuple(name for name, language in LANGUAGES.items() if language.fields)

_Matches = Iterator[tuple[Node | None, dict[str, Node]]]

_MODIFIERS = re.compile(rb"\b(?:static|final|const|constexpr|readonly|override|declare)\b")
# After a word that the grammar took for a name, this shows it to have been a macro or a type.
_GOES_ON = re.compile(rb"\s++(?:[a-z~]|\w++\s*+\(\))")
_LONGEST_TYPE = 1000  # types nest, and copying each one whole would take quadratic time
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


def _text(node: Node) -> str:
    return " ".join((node.text or b"").decode(errors="replace").split())


def _declared(declarator: Node) -> tuple[Node, str] | None:
    """Give a C declarator's name and what it adds to the type, or None if it is a function's."""
    node, is_function = declarator, False
    while node.named_child_count and node.type.endswith("declarator"):
        if "parenthesized" not in node.type and "attributed" not in node.type:
            is_function = node.type == "function_declarator"
        node = node.child_by_field_name("declarator") or node.named_children[0]
    if node.type == "type_identifier" and is_function:
        return node, "(*)()"
    if is_function or not node.type.endswith("identifier") or node.type == "qualified_identifier":
        return None
    text, start = declarator.text or b"", declarator.start_byte
    rest = text[: node.start_byte - start] + text[node.end_byte - start :]
    return node, " ".join(rest.decode(errors="replace").split())


def _name_and_type(found: dict[str, Node]) -> tuple[Node, str | None] | None:
    if "declarator" in found:
        if not (declared := _declared(found["declarator"])):
            return None
        name, suffix = declared
    else:
        name, suffix = found["name"], _text(found["suffix"]) if "suffix" in found else ""
    declaration = found.get("declaration")
    if written := found.get("type") or (declaration and declaration.child_by_field_name("type")):
        while written.child_count and written.end_byte - written.start_byte > _LONGEST_TYPE:
            written = written.children[0]
        # Of a type that is defined on the spot, `struct {...}`, the first word is enough.
        inline = written.child_by_field_name("body") or written.type == "struct_type"
        return name, _text(written.children[0] if inline else written) + suffix
    value = found.get("value")
    if value and (constructor := value.child_by_field_name("constructor")):
        return name, _text(constructor)
    return name, _TYPES_OF_VALUES.get(value.type) if value else None


@cache
def query_of(language: Language) -> Query:
    if language.fields is None:
        raise OptionError(f"names are checked in {', '.join(CHECKED)}, but not in {language.name}")
    inherited = LANGUAGES.get(language.fields.removeprefix("; inherits:").strip(), language)
    return Query(load(language), inherited.fields or "")


def _in_owners(query: Query, root: Node) -> _Matches:
    """Give the query's matches in order, each with the innermost owner around it."""
    matches = [
        {capture: nodes[0] for capture, nodes in found.items() if nodes}
        for _, found in QueryCursor(query).matches(root)
    ]

    def start(found: dict[str, Node]) -> int:
        keys = ("owner", "member", "name", "declarator")
        return next(found[key] for key in keys if key in found).start_byte

    owners: list[Node] = []
    for found in sorted(matches, key=start):
        while owners and owners[-1].end_byte <= start(found):
            owners.pop()
        if "owner" in found:
            owners.append(found["owner"])
        else:
            yield owners[-1] if owners else None, found


def _fields(matches: _Matches, source: Source, language: str, path: str) -> Iterator[Field]:
    data = source.data
    members: dict[Node | None, set[str]] = defaultdict(set)
    aliases: dict[str | None, str | None] = {}
    declarations = []
    for owner, found in matches:
        if "member" in found:
            members[owner].add(_text(found["member"]))
        elif named := _name_and_type(found):
            name, written = named
            if "alias" in found:
                aliases[_text(name)] = written
            elif not (
                name.is_missing or ("declarator" in found and _GOES_ON.match(data, name.end_byte))
            ):
                members[owner].add(_text(name))
                declarations.append((owner, found, name, written))
    neighbours = {owner: Neighbours(names, members[None]) for owner, names in [*members.items()]}
    offset = column = 0
    for owner, found, name, written in declarations:
        kind = kind_of(written)
        if kind == "other":
            kind = kind_of(aliases.get(written, written))
        if "declarator" in found and _ONE_BIT.match(data, name.end_byte):
            kind = "boolean"
        # Counted on from the last field, so that one long line does not take quadratic time.
        _, newline, rest = data[offset : name.start_byte].rpartition(b"\n")
        offset, column = name.start_byte, (0 if newline else column) + len(rest.decode())
        title = owner and owner.child_by_field_name("name")
        yield Field(
            _text(name),
            written,
            kind,
            path,
            source.line(offset),
            column + 1,
            language,
            _text(title) if title else "",
            _modifiers(found, name, data),
            neighbours[owner],
        )


def _modifiers(found: dict[str, Node], name: Node, data: bytes) -> frozenset[str]:
    if "constant" in found:
        return frozenset(["static", "final"])
    if "declaration" not in found:
        return frozenset()
    start, end = found["declaration"].start_byte, found.get("type", name).start_byte
    return frozenset(map(bytes.decode, _MODIFIERS.findall(data, start, min(end, name.start_byte))))


def find_fields(
    source: Source, language: Language, settings: Settings, path: str = ""
) -> tuple[list[Field], bool]:
    """Give a source's fields in order, and whether all of it parsed."""
    query = query_of(language)
    is_c = language.name in ("c", "cpp")
    found: dict[tuple[int, int], Field] = {}
    for reading in [macros.without_macros, macros.outline] if is_c else [bytes]:
        root = parse_guarded(language, settings, reading(source.data) + b"\n").root_node
        for field in _fields(_in_owners(query, root), source, language.name, path):
            found[field.line, field.column] = field
        if not root.has_error:
            break
    return [found[place] for place in sorted(found)], not root.has_error
