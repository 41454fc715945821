"""What a language's record says of the gaps in its grammar.

A grammar that refuses or misreads valid code is shown a changed text of the same length, so every
offset in its tree is also one in the user's text. A rule looks at a `Draft`, which is the text
and its tree so far, and answers with a `Mask` for each span to change.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from tree_sitter import Node, Tree

Span = tuple[int, int]

# How far a match may reach past a fault. In `f(T a = {})`, the braces alone are sound.
_OVERHANG = 256
_SPACE = re.compile(rb"\s*")


class Hidden(NamedTuple):
    """A span of a source that the parser was not shown, and how it comes back in the tree.

    If the parser made a leaf that starts where the span does, that leaf was a stand-in, and the
    span takes its place. Otherwise the span becomes a new leaf of the deepest node around it.
    """

    start: int
    end: int
    kind: str = ""
    """The kind of its leaf, whose text is the span's. Without one, a stand-in keeps its own."""
    leads: bool = False
    """Whether the leaf belongs to the node that follows it, as an export macro does."""
    tree: Node | None = None
    """A tree of the span, parsed apart, that comes back in place of a leaf."""


class Mask(NamedTuple):
    """A change to the text that the parser is shown."""

    hidden: Hidden
    stand_in: bytes = b""
    """What the parser sees at the start of the span. The rest becomes spaces and line ends."""
    returns: bool = True
    """False if the stand-in is a respelling, whose leaves already cover the user's text."""


class Draft:
    """A text and its tree, with the places where that tree is faulty."""

    def __init__(
        self,
        text: bytes,
        root: Node,
        parse: Callable[[bytes], Tree],
        functions: Container[int] = (),
        check_time: Callable[[], object] = bool,
    ) -> None:
        self.text, self.root, self.parse = text, root, parse
        self._functions, self._check_time = functions, check_time
        self._cursor, self._path = root.walk(), [root]
        self._missing: set[str] = set()
        self._questions = count(1)

    @property
    def faults(self) -> list[Span]:
        """The stretches that hold an error, each from one sound piece of code to the next.

        A sound piece is a function, or a node that ends with ``;``, ``}`` or a line break, if it
        has no error.
        Rules keep to the faults, so the rest of a file keeps its plain tree.
        """
        return self._survey[0]

    @property
    def errors(self) -> list[Span]:
        """The outermost ERROR nodes and the missing tokens, in order."""
        return self._survey[1]

    @property
    def missing(self) -> set[str]:
        """The kinds of the tokens that the parser had to invent."""
        return self._missing if self.errors else set()

    def is_faulty(self, offset: int) -> bool:
        """Say whether an offset lies in one of the faults."""
        return _touches(self.faults, offset, offset)

    def has_error(self, start: int, end: int) -> bool:
        """Say whether an ERROR node or a missing token lies in a span or touches it."""
        self._count_question()
        return _touches(self.errors, start, end)

    def path_to(self, offset: int) -> list[Node]:
        """Give the nodes from the root down to the deepest one at an offset.

        The list is valid until the next call. Calls for rising offsets take linear time in all,
        whereas each `Node.parent` walks down from the root.
        """
        self._count_question()
        cursor, path = self._cursor, self._path
        while len(path) > 1 and not path[-1].start_byte <= offset < path[-1].end_byte:
            cursor.goto_parent()
            path.pop()
        while cursor.goto_first_child_for_byte(offset) is not None and (node := cursor.node):
            if node.start_byte > offset:
                cursor.goto_parent()
                break
            path.append(node)
        return path

    def is_code(self, offset: int) -> bool:
        """Say whether an offset lies outside all that the grammar read as comment or string."""
        return not any(
            "comment" in node.type or node.type.startswith(("string", "raw_string", "heredoc"))
            for node in self.path_to(offset)[-2:]
        )

    def matches(self, pattern: re.Pattern[bytes], clue: bytes = b"") -> Iterator[re.Match[bytes]]:
        """Give a pattern's matches that start in a fault that holds the `clue`."""
        text = self.text
        for start, end in self.faults:
            if text.find(clue, start, end + _OVERHANG) >= 0:
                for match in pattern.finditer(text, start, end + _OVERHANG):
                    if match.start() <= end:
                        yield match

    def parse_apart(self, start: int, end: int, suffix: bytes = b"") -> Node | None:
        """Give the first node of a span that is parsed alone, or None if that has an error."""
        tree = self.parse(self.text[start:end] + suffix)
        root = tree.root_node_with_offset(start, (0, 0))
        return root.child(0) if root and root.child_count and not root.has_error else None

    def _count_question(self) -> None:
        """Look at the clock now and then, so that no rule can outrun the time limit."""
        if not next(self._questions) % 64:
            self._check_time()

    @cached_property
    def _survey(self) -> tuple[list[Span], list[Span]]:
        """Give the faults and the outermost errors, in one walk."""
        faults: list[Span] = []
        errors: list[Span] = []
        stack = [self.root] if self.root.has_error else []
        start, reach, faulty = 0, -1, False
        while stack:
            node = stack.pop()
            if node.has_error:
                children = node.children
                if node.is_error or not any(child.has_error for child in children):
                    # A missing token that the grammar does not show is somewhere in its parent.
                    faulty = True
                    if node.is_missing:
                        self._missing.add(node.type)
                    if node.end_byte > reach:
                        reach = node.end_byte
                        errors.append(node.byte_range)
                stack += reversed(children)
            elif node.child_count:
                end = node.end_byte
                if self.text[end - 1] in b";}\n" or node.kind_id in self._functions:
                    if faulty:
                        faults.append((start, node.start_byte))
                    start, faulty = end, reach > end
                elif node.descendant_count > 4:
                    stack += reversed(node.children)
            elif (
                node.is_extra and not faulty and _SPACE.fullmatch(self.text, start, node.start_byte)
            ):
                start = node.end_byte  # a comment before any code
        return [*faults, (start, len(self.text))] if faulty else faults, errors


def _touches(spans: list[Span], start: int, end: int) -> bool:
    i = bisect_left(spans, start, key=lambda span: span[1])
    return i < len(spans) and spans[i][0] <= end


Rule = Callable[[Draft], Iterable[Mask]]


@dataclass(frozen=True)
class Swap:
    """The rule that masks each match of a pattern in the faults, or its group if it has one."""

    clue: bytes
    """Text that every match holds. Looking for it first is much quicker."""
    regex: bytes
    kind: str
    """The kind of the leaf as which the match comes back. Without one, the stand-in's is used."""
    stand_in: bytes = b""
    leads: bool = False
    unless: str = ""
    """Kinds of node in which a match is left alone, since the grammar has read it well."""

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(self.regex)

    def __call__(self, draft: Draft) -> Iterator[Mask]:
        for match in draft.matches(self._pattern, self.clue):
            start, end = match.span(match.lastindex or 0)
            parent = draft.path_to(start)[-2:][0]
            is_read = parent.type in self.unless.split() and not parent.has_error
            if draft.is_code(start) and not is_read:
                yield Mask(Hidden(start, end, self.kind, self.leads), self.stand_in)


class Misreading(NamedTuple):
    """Code for which a grammar gives a wrong tree, and perhaps no error."""

    sign: re.Pattern[bytes]
    """Matches every source that has such code. All sources are searched, so it must be quick."""
    rule: Rule


@dataclass(frozen=True, kw_only=True)
class Mends:
    """How the sources that a grammar refuses or misreads are shown to it.

    A rule must decide by the text of the function alone, since a function is also parsed apart
    from its file. It must not make invalid code parse.
    """

    respell: Callable[[bytes], bytes] | None = None
    """Changes every source before it is parsed, and keeps its length."""
    misread: tuple[Misreading, ...] = ()
    refused: tuple[Rule, ...] = ()
    """Rules for a source with an error. Where two masks overlap, the one that starts first wins."""
    last_resorts: tuple[Rule, ...] = ()
    """Rules that hide more or cost more. Each is tried only if all before it find nothing."""
