"""Finding the functions of a document, and the names of functions and calls."""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node, Range

from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.sitter.walk import find
from prufer.errors import LimitError, ParseError
from prufer.languages import Language

# The fewest nodes that a function has, as in Ruby's `def f end`, and that a call has.
_SMALLEST_FUNCTION, _SMALLEST_CALL = 4, 3
_MAX_REPEATS, _ALWAYS_ALLOWED = 20, 1_000_000
_MAX_STEPS_UP = 16  # each costs a walk down from the root


class Function(NamedTuple):
    """A function, method or constructor."""

    name: str
    node: Node
    parts: list[Node]
    """All that makes its tree: decorators, then the node or the head around it, then heredocs."""
    span: tuple[int, int]
    """Its offsets in the document's data."""
    binder: Node | None = None
    """The declaration that gives it a name, if it is a value."""


@functools.cache
class _Kinds:
    """What a language's record says of functions, by kind id."""

    def __init__(self, language: Language) -> None:
        named = Grammar(language).named
        self.lambdas = frozenset(named(language.lambdas))
        self.functions = self.lambdas.union(named(language.functions))
        self.name_of = {i: hook for kind, hook in language.name_of.items() for i in named(kind)}
        self.plain = self.functions.difference(self.name_of)
        self.bodies = frozenset(named(language.bodies))
        self.heads = frozenset(named(language.heads))
        self.leading = frozenset(named(language.leading))
        self.holders = frozenset(named(language.holders))
        self.calls = frozenset(named(language.calls))
        self.trailing = {
            i: frozenset(named(opener))
            for kind, opener in language.trailing.items()
            for i in named(kind)
        }
        self.unparsed = {i: hook for kind, hook in language.unparsed.items() for i in named(kind)}
        self.unmarked = frozenset(named(language.unmarked))
        self.sought = self.functions.union(
            self.heads, self.leading, self.trailing, self.unparsed, self.unmarked
        )
        self.name_fields = {
            i: int(field) if field.lstrip("-").isdigit() else field
            for kind, field in language.name_fields.items()
            for i in named(kind)
        }
        mark = language.function_mark
        self.mark = re.compile(re.escape(mark)) if mark else None


def functions_in(document: Document) -> list[Function]:
    """Give all functions of a document in source order, nested ones too.

    A function may hold a syntax error; `Document.error_in` tells. Raises `LimitError` if functions
    are nested so deep that their trees would be far larger than the file's.
    """
    search = _Search(document)
    roots = [document.root]
    while roots:
        roots += search.below(roots.pop())
    if search.faulty and not document.settings.keep_errors:
        # `errors_outside` sees only the document's own tree, so these stand for what they hide.
        faults = list(_faults(search.faulty, search.found))
        search.found += [Function("", fault, [fault], fault.byte_range) for fault in faults]
    return sorted(search.found, key=attrgetter("node.start_byte"))


class _Search:
    """One search for functions, through a document's tree and through what is parsed apart."""

    def __init__(self, document: Document) -> None:
        self.document, self.kinds = document, _Kinds(document.language)
        self.found: list[Function] = []
        self.faulty: list[Node] = []
        """The roots of what was parsed apart and has an error."""
        self._announced = 0  # the heredocs that the latest function still waits for
        # What is nested is in the tree of each function around it, and may be parsed for each.
        self._nodes_left = max(_MAX_REPEATS * document.root.descendant_count, _ALWAYS_ALLOWED)
        self._bytes_left = max(_MAX_REPEATS * len(document.data), _ALWAYS_ALLOWED)

    def below(self, root: Node) -> Iterator[Node]:
        """Add the functions below a root, and give the roots that need a search of their own."""
        document, kinds, found = self.document, self.kinds, self.found
        # Parents and siblings are slow to reach. So heads and decorators are sought too, and only
        # a function that comes after one looks around itself.
        head_ends: set[int] = set()
        decorators_end = functions_end = 0
        nodes = find(
            root, kinds.sought, smallest=_SMALLEST_FUNCTION, data=document.data, mark=kinds.mark
        )
        for node in nodes:
            kind = node.kind_id
            if kind in kinds.functions:
                self._spend(nodes=node.descendant_count)
                start, end = node.byte_range
                name, binder = _named(document, kinds, node, local=start < functions_end)
                if end > functions_end and (name is not None or kind in kinds.lambdas):
                    functions_end = end
                if name is None:
                    continue
                parts = [_head(kinds, node) if end in head_ends else node]
                if decorators_end:
                    parts[:0] = _decorators(document, kinds, parts[0])
                    decorators_end = decorators_end if decorators_end > start else 0
                span = document.start_of(parts[0]), end
                found.append(Function(name, node, parts, span, binder))
            elif kind in kinds.heads:
                head_ends.add(node.end_byte)
            elif kind in kinds.leading:
                decorators_end = max(decorators_end, node.end_byte)
            elif kind in kinds.unparsed:
                yield from self._parsed(node) if self._has_mark(node) else ()
            elif kind in kinds.unmarked:
                if not self._has_mark(node):
                    yield from (child for child in node.children if child.kind_id in kinds.plain)
            elif found:
                self._add_trailing(node)

    def _add_trailing(self, text: Node) -> None:
        """Give a heredoc to the function that ends on the line above it, if that announces one."""
        last, kind = self.found[-1], text.kind_id
        start, end = last.span
        if text.start_byte < end or self.document.data.find(b"\n", end, text.start_byte) >= 0:
            return
        if last.node is last.parts[-1]:
            inner = find(last.node, self.kinds.trailing[kind] | {kind}, smallest=1)
            self._announced = sum(-1 if node.kind_id == kind else 1 for node in inner)
        if self._announced > 0:
            self._announced -= 1
            last.parts.append(text)
            self.found[-1] = last._replace(span=(start, text.end_byte))

    def _parsed(self, node: Node) -> Iterator[Node]:
        """Parse the functions in a node that the grammar left unparsed, at their own offsets."""
        document, points = self.document, (node.start_point, node.end_point)
        for spans in self.kinds.unparsed[node.kind_id](node, document.text):
            self._spend(size=sum(end - start for start, end in spans))
            ranges = [Range(*points, *span) for span in spans]
            tree = parse_guarded(document.language, document.settings, document.shown, span=ranges)
            if tree.root_node.has_error:
                self.faulty.append(tree.root_node)
            yield tree.root_node

    def _has_mark(self, node: Node) -> bool:
        return self.document.data.find(self.document.language.function_mark, *node.byte_range) >= 0

    def _spend(self, nodes: int = 0, size: int = 0) -> None:
        self._nodes_left -= nodes
        self._bytes_left -= size
        if self._nodes_left < 0 or self._bytes_left < 0:
            raise LimitError(
                "functions are nested so deep that together they are over "
                f"{_MAX_REPEATS} times the size of the file; read it as a whole file"
            )


def sole_function(document: Document, *, bound: bool) -> list[Node] | None:
    """Give the parts of the one function that a source is, or None if it is anything else.

    With `bound`, the function may be the value in a statement that names it, as in ``f = () => 1``.
    """
    language, members = document.language, document.members()
    kinds = _Kinds(language)
    if len(members) == 1 and members[0].kind_id in kinds.plain:
        return members
    after = len(members)
    while after and members[after - 1].kind_id in kinds.trailing:
        after -= 1
    *leading, top = members[:after] or [document.root]
    if top.type == ";" and len(leading) == 1:
        leading, top = [], leading[0]
    if not all(node.kind_id in kinds.leading for node in leading):
        return None
    node = top
    while (kind := node.kind_id) not in kinds.functions:
        inner = [n for n in node.named_children if n.kind_id not in document.grammar.comments]
        if kind in kinds.heads and inner:
            node = inner[-1]
        elif len(inner) == 1 and kind in kinds.holders:
            node = top = inner[0]
        else:
            return _bound_in(document, node) if bound and language.binding else None
    if (
        kind in kinds.name_of
        and kinds.name_of[kind](node, _name(kinds, node), document.text) is None
    ):
        return None
    return [*leading, top, *members[after:]]


def _bound_in(document: Document, statement: Node) -> list[Node] | None:
    """Give the parts of the function to which a statement gives a name, if it does no more."""
    functions = functions_in(document)
    first = functions[0] if functions else None
    if not (first and first.binder) or any(f.span[1] > first.span[1] for f in functions):
        return None
    starts = statement_of(document, first).start_byte <= statement.start_byte
    return first.parts if starts and first.binder.end_byte >= statement.end_byte else None


def statement_of(document: Document, function: Function) -> Node:
    """Give the statement that holds or names a function. Its doc comment stands above that."""
    holders, comments = _Kinds(document.language).holders, document.grammar.comments
    top = function.parts[0]
    if function.binder:
        before = top.prev_named_sibling
        if before and before.kind_id in comments and top.parent == function.binder:
            return top
        top = function.binder
    for _ in range(_MAX_STEPS_UP if holders else 0):
        parent = top.parent
        if parent is None or parent.kind_id not in holders:
            break
        before = top.prev_named_sibling
        # In `const a = 1, f = () => 2`, what stands above the statement is about `a`.
        if before and (before.type == top.type or before.kind_id in comments):
            break
        top = parent
    return top


def has_body(document: Document, function: Function) -> bool:
    """Say whether a function has a body, which an abstract or a native method has not."""
    bodies = _Kinds(document.language).bodies
    return not bodies or any(child.kind_id in bodies for child in function.node.children)


def errors_outside(document: Document, functions: list[Function]) -> Iterator[ParseError]:
    """Describe the syntax errors that lie in no function, and so may have hidden one."""
    return map(document.error_at, _faults([document.root], functions))


def _faults(roots: list[Node], functions: list[Function]) -> Iterator[Node]:
    stack = [root for root in roots if root.has_error]
    inside = {part.id for function in functions for part in function.parts} if stack else ()
    reported = -1  # a truncated file lacks several braces at one place
    while stack:
        node = stack.pop()
        faulty = [child for child in node.children if child.has_error]
        if node.is_error or not faulty:
            if node.start_byte != reported:
                yield node
            reported = node.start_byte
        else:
            stack += [child for child in reversed(faulty) if child.id not in inside]


def calls_in(document: Document, parts: list[Node]) -> list[str]:
    """Give the names of the calls in these nodes, in source order."""
    kinds = _Kinds(document.language)
    calls = (call for part in parts for call in find(part, kinds.calls, smallest=_SMALLEST_CALL))
    names = [name for call in calls if (name := _name(kinds, call, kinds.calls))]
    names.sort(key=lambda name: name.start_byte)
    # What is called may be an expression, as in `handlers[i]()`, and then has no name.
    return [document.text(name) for name in names if not name.named_child_count]


def _named(
    document: Document, kinds: _Kinds, node: Node, local: bool
) -> tuple[str | None, Node | None]:
    """Give a function's name, or None if it is not listed, and the declaration that binds it."""
    name, kind, bind = _name(kinds, node), node.kind_id, document.language.binding
    if kind in kinds.name_of:
        return kinds.name_of[kind](node, name, document.text) or None, None
    binding = bind(node, local, document.text) if bind and kind in kinds.lambdas else None
    if name:
        text = document.text(name)
    elif not binding:
        return None if kind in kinds.lambdas else "", None
    elif isinstance(binding.name, str):
        text = binding.name
    else:
        text = document.text(_name(kinds, binding.name) or binding.name)
    return text.strip("'\"`") or text, binding.binder if binding else None


def _name(kinds: _Kinds, node: Node, stop: frozenset[int] = frozenset()) -> Node | None:
    """Follow the record's fields from a node down to the last part of its name."""
    name = None
    while node.child_count:
        field = kinds.name_fields.get(node.kind_id, "name")
        if isinstance(field, str):
            inner = node.child_by_field_name(field)
        else:
            inner = node.named_children[field] if node.named_child_count else None
        if inner is None:
            break
        if inner.kind_id in stop:
            return None
        name = node = inner
    return name


def _head(kinds: _Kinds, node: Node) -> Node:
    """Give the outermost of the heads around a function, or the function if it has none."""
    for _ in range(_MAX_STEPS_UP):
        if not (parent := node.parent) or parent.kind_id not in kinds.heads:
            break
        node = parent
    return node


def _decorators(document: Document, kinds: _Kinds, node: Node) -> list[Node]:
    """Give the decorators before a node, which may have comments among them."""
    parent, passed = node.parent or node, kinds.leading | document.grammar.comments
    if parent.id not in document.children:  # `prev_sibling` would search them anew at each step
        document.children[parent.id] = parent.children
    siblings = document.children[parent.id]
    first = last = bisect_left(siblings, node.end_byte, key=lambda sibling: sibling.end_byte)
    while first and siblings[first - 1].kind_id in passed:
        first -= 1
    return [sibling for sibling in siblings[first:last] if sibling.kind_id in kinds.leading]
