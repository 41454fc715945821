"""Finding the functions of a document, and the names of functions and calls."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.walk import find
from prufer.errors import LimitError, ParseError

_SMALLEST_FUNCTION = 4  # nodes, as in Ruby's `def f end`
_SMALLEST_CALL = 3
_MAX_REPEATS, _ALWAYS_ALLOWED = 20, 1_000_000
_MAX_HEADS = 16  # each step up costs a walk down from the root


class Function(NamedTuple):
    """A function, method or constructor."""

    name: str
    node: Node
    parts: list[Node]
    """Its leading decorators, then the node or the head around it: all that makes its tree."""

    @property
    def span(self) -> tuple[int, int]:
        """Its offsets in the document's data."""
        return self.parts[0].start_byte, self.parts[-1].end_byte


def functions_in(document: Document) -> list[Function]:
    """Give all functions in source order, nested ones too."""
    kinds, mark = document.grammar.functions, document.grammar.function_mark
    nodes = find(document.root, kinds, smallest=_SMALLEST_FUNCTION, data=document.data, mark=mark)
    # A nested function's nodes are in the tree of each function around it too.
    total = sum(node.descendant_count for node in nodes)
    if total > max(_MAX_REPEATS * document.root.descendant_count, _ALWAYS_ALLOWED):
        raise LimitError(
            f"functions are nested so deep that their trees would hold {total:,} nodes, "
            f"over {_MAX_REPEATS} times the file's; read it as a whole file"
        )
    return [function for node in nodes if (function := _function(document, node))]


def sole_function(document: Document, *, bound: bool) -> list[Node] | None:
    """Give the parts of the one function that a source is.

    With `bound`, that may be the value in a statement that names it, as in ``f = () => 1``.
    """
    grammar, language = document.grammar, document.language
    members = document.members()
    if len(members) == 1 and members[0].kind_id in grammar.surely_functions:
        return members
    *leading, top = members or [document.root]
    if top.type == ";" and len(leading) == 1:
        leading, top = [], leading[0]
    if not all(node.kind_id in grammar.leading for node in leading):
        return None
    node = top
    while node.kind_id not in grammar.functions:
        inner = [n for n in node.named_children if n.kind_id not in grammar.comments]
        kind = node.type
        if not inner or not (
            kind in language.heads.split()
            or (kind in language.holders.split() and len(inner) == 1)
            or (kind in language.binders.split() and bound)
        ):
            return None
        node = inner[-1]
        top = top if kind in language.heads.split() else node
    if node.kind_id not in grammar.lambdas and not _function(document, node):
        return None
    return [*leading, top]


def errors_outside(document: Document, functions: list[Function]) -> Iterator[ParseError]:
    """Describe the syntax errors that lie in no function, and so may have hidden one."""
    inside = {part.id for function in functions for part in function.parts}
    stack = [document.root] if document.root.has_error else []
    reported = -1  # a truncated file lacks several braces at one place
    while stack:
        node = stack.pop()
        faulty = [child for child in node.children if child.has_error]
        if node.is_error or not faulty:
            if node.start_byte != reported:
                yield document.error_at(node)
            reported = node.start_byte
        else:
            stack += [child for child in reversed(faulty) if child.id not in inside]


def calls_in(document: Document, parts: list[Node]) -> list[str]:
    """Give the names of the calls in these nodes, in source order."""
    kinds = document.grammar.calls
    calls = (call for part in parts for call in find(part, kinds, smallest=_SMALLEST_CALL))
    names = [name for call in calls if (name := _name(document, call, kinds))]
    names.sort(key=lambda name: name.start_byte)
    # What is called may be an expression, as in `handlers[i]()`, and then has no name.
    return [document.text(name) for name in names if not name.named_child_count]


def _function(document: Document, node: Node) -> Function | None:
    grammar, language = document.grammar, document.language
    name = _name(document, node)
    if name is None and node.kind_id in grammar.lambdas:
        binder = node.parent
        if binder is None or binder.type not in language.binders.split():
            return None
        name = _name(document, binder)
    if name and node.child_by_field_name("declarator") and not _is_c_function(document, node, name):
        return None
    top = node
    for _ in range(_MAX_HEADS if language.heads else 0):
        if not (head := top.parent) or head.type not in language.heads.split():
            break
        top = head
    parts = [top]
    if grammar.leading:
        parts[:0] = _leading(document, top)
    text = document.text(name) if name else "default"  # as in `export default () => 1`
    if name and name.type == "operator_cast":
        text = text.partition("(")[0].strip()
    return Function(text.strip("'\""), node, parts)


def _leading(document: Document, node: Node) -> list[Node]:
    """Give the decorators before a node, which may have comments among them."""
    grammar, parent = document.grammar, node.parent or node
    if parent.id not in document.children:  # `prev_sibling` would search them anew at each step
        document.children[parent.id] = parent.children
    siblings = document.children[parent.id]
    first = last = bisect_left(siblings, node.end_byte, key=lambda sibling: sibling.end_byte)
    while first and siblings[first - 1].kind_id in grammar.leading | grammar.comments:
        first -= 1
    return [sibling for sibling in siblings[first:last] if sibling.kind_id in grammar.leading]


def _is_c_function(document: Document, node: Node, name: Node) -> bool:
    """The grammars also take `MACRO name {`, `MACRO if (x) {` and `f() = delete;` for one."""
    declarator = node.child_by_field_name("declarator")
    return (
        bool(declarator and declarator.child_count)
        and node.children[-1].type in ("compound_statement", "try_statement")
        and document.text(name) not in ("if", "for", "while", "switch", "catch")
    )


def _name(document: Document, node: Node, stop: frozenset[int] = frozenset()) -> Node | None:
    """Follow the record's fields from a node down to the last part of its name."""
    fields, name = document.language.name_fields, None
    while node.child_count:
        field = fields.get(node.type, "name")
        if field in ("0", "-1"):
            inner = node.named_children[int(field)] if node.named_child_count else None
        else:
            inner = node.child_by_field_name(field)
        if inner is None:
            break
        if inner.kind_id in stop:
            return None
        name = node = inner
    return name
