"""Running a language's query for fields, and reading names and types from what it captures.

`prufer.languages.habits` says what each capture means.
"""

import re
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from prufer.errors import OptionError
from prufer.languages import LANGUAGES, Language
from prufer.languages.habits import Declarator, Habits

Captures = dict[str, Node]

_SUBJECTS = (
    *("name", "declarator", "assigned", "parameter", "member", "callable", "boolean"),
    *("owner", "outside"),
)
_LONGEST = 1000  # types and values nest, and copying each one whole would take quadratic time


class Owner(NamedTuple):
    """A class or the like. Its node's offset tells it from others of its name."""

    start: int
    name: str


class Declared(NamedTuple):
    """What a declaration says of all its names."""

    type: str | None
    is_exempt: bool


@cache
def query_of(language: Language) -> Query:
    """Compile a language's query for fields, or raise `OptionError` if it has none."""
    if (text := language.habits.query) is None:
        checked = [name for name, record in LANGUAGES.items() if record.habits.package]
        raise OptionError(f"names are checked in {', '.join(checked)}, but not in {language.name}")
    return Query(language.load(), text)


class Reader:
    """Reads the captures in one source. ``data`` holds the bytes that were parsed."""

    def __init__(self, data: bytes, habits: Habits) -> None:
        self._data, self._habits = data, habits
        self._declared: dict[Node, Declared] = {}  # one declaration may have thousands of names
        self._exempting = [set(item.encode().split()) for item in habits.exempt_modifiers]

    def matches(self, query: Query, root: Node) -> Iterator[tuple[Owner | None, Captures]]:
        """Give the query's matches in the source's order, each with the owner that it is in."""
        matches = []
        for _, captures in QueryCursor(query).matches(root):
            found = {capture: nodes[0] for capture, nodes in captures.items() if nodes}
            subject = next(found[capture] for capture in _SUBJECTS if capture in found)
            matches.append((subject.start_byte, found))
        scopes: list[tuple[int, Owner | None]] = []
        for start, found in sorted(matches, key=itemgetter(0)):
            while scopes and scopes[-1][0] <= start:
                scopes.pop()
            if node := found.get("owner"):
                title = found.get("title") or node.child_by_field_name("name")
                scopes.append((node.end_byte, Owner(start, self.text(title))))
            elif node := found.get("outside"):
                scopes.append((node.end_byte, None))
            else:
                yield scopes[-1][1] if scopes else None, found

    def text(self, node: Node | None) -> str:
        """Give a node's text with single spaces, cut short if it is very long."""
        if node is None:
            return ""
        # `Node.text` would call back into the guard for a whole piece of the source.
        data = self._data[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST)]
        return " ".join(data.decode(errors="replace").split())

    def name(self, node: Node) -> tuple[str, int]:
        """Give a name without its sigils, and its offset. Damaged source can give an empty one."""
        written = self._data[node.start_byte : node.end_byte]
        bare = written.lstrip(sigils := self._habits.sigils.encode())
        return bare.rstrip(sigils).decode(errors="replace"), node.end_byte - len(bare)

    def declarator(self, found: Captures) -> Declarator | None:
        """Give the name of a field, an alias or a parameter, or None if the match has none."""
        if "declarator" in found and self._habits.read_declarator:
            return self._habits.read_declarator(found["declarator"], self._data)
        name = found.get("name") or found.get("assigned") or found.get("parameter")
        return Declarator(name, self.text(found.get("suffix"))) if name else None

    def declared(self, found: Captures, name: Node) -> Declared:
        """Read the type and the modifiers that stand in a name's declaration."""
        if "declaration" not in found:
            return Declared(self._type(found.get("type")), False)
        declaration = found["declaration"]
        if declaration not in self._declared:
            written = found.get("type") or declaration.child_by_field_name("type")
            end = min((written or name).start_byte, name.start_byte)
            words = set(re.findall(rb"\w+", self._data[declaration.start_byte : end]))
            self._declared[declaration] = Declared(
                self._type(written) or self._documented_type(declaration),
                any(modifiers <= words for modifiers in self._exempting),
            )
        return self._declared[declaration]

    def type_of_value(self, value: Node | None) -> str | None:
        """Give the type that a literal or a constructor's call shows, or None."""
        if value is None:
            return None
        hook = self._habits.type_of_value
        return self._habits.literal_types.get(value.type) or (hook and hook(value, self.text))

    def _type(self, written: Node | None) -> str | None:
        if written is None:
            return None
        while written.child_count and written.end_byte - written.start_byte > _LONGEST:
            written = written.children[0]
        # Of a type that is defined on the spot, as in `struct {...}`, the first word is enough.
        text = self.text(written)
        is_defined = written.child_by_field_name("body") or re.match(r"struct ?\{", text)
        return (self.text(written.children[0]) if is_defined and written.children else text) or None

    def _documented_type(self, declaration: Node) -> str | None:
        above = declaration.prev_sibling if self._habits.documented_type else None
        if above is None or not above.is_extra:
            return None
        comment = self._data[above.start_byte : above.end_byte][-_LONGEST:]
        match = re.search(self._habits.documented_type, comment.decode(errors="replace"))
        return match[1] if match else None
