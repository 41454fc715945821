"""How the parser moves over tokens: errors, spans, looking ahead, and the limits.

javalang tries one reading after another, which takes exponential time where they nest. Here a look
ahead decides, and nothing is parsed twice.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn, TypeVar

from javalang.ast import Node
from javalang.parser import Parser
from javalang.tokenizer import BasicType, Identifier

from prufer.adapters.javalang.lexer import Lexed, Unreadable
from prufer.errors import LimitError

MAX_DEPTH = 10_000
"""The number of rules that may be open at once. A pair of parentheses opens five."""
_FRAMES_A_RULE = 7  # at most
_SHALLOW = 80  # rules that fit in Python's usual limit of 1,000 frames
_DEEP = threading.Lock()
_TOKENS_A_LOOK = 1000  # tokens that are read between two checks of the time limit

_Rule = TypeVar("_Rule", bound=Callable[..., Node])


class BadSyntax(Exception):
    """A syntax error at the token of this index."""

    def __init__(self, cause: str, index: int) -> None:
        self.cause, self.index = cause, index


class Clock:
    """A limit on CPU time, so that a busy machine refuses no source."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline = time.thread_time() + seconds

    def check(self) -> None:
        """Raise `LimitError` if the time is up."""
        if time.thread_time() > self._deadline:
            raise LimitError(
                f"parsing took more than {self._seconds:.3g} s; timeout (--timeout) allows more"
            )


@contextmanager
def _room_for_deep_input() -> Iterator[None]:
    """Raise Python's recursion limit for a while. All threads share it, so they take turns."""
    with _DEEP:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + MAX_DEPTH * _FRAMES_A_RULE)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


def rule(method: _Rule) -> _Rule:
    """Make a method hold to the limits, and give its node a ``span`` of token indices.

    Every recursion of the grammar has to pass through one. It may take one argument.
    """

    def guarded(self: "Cursor", *arguments: Any) -> Node:
        start = self.tokens.marker
        if start >= self.next_look:
            self.next_look = start + _TOKENS_A_LOOK
            self.clock.check()
        self.depth += 1
        if self.depth == _SHALLOW:
            with _room_for_deep_input():
                node = method(self, *arguments)
        elif self.depth < MAX_DEPTH:
            # A call with * would use the C stack, which plain calls from Python to Python do not.
            node = method(self, arguments[0]) if arguments else method(self)
        else:
            raise LimitError(
                'the source is nested too deeply for javalang; use parser="tree-sitter"'
            )
        self.depth -= 1
        node.span = start, self.tokens.marker
        return node

    return guarded  # type: ignore[return-value]


class Cursor(Parser):  # type: ignore[misc]
    """javalang's parser, with other means to read tokens."""

    def __init__(self, lexed: Lexed, clock: Clock) -> None:
        super().__init__(lexed.tokens)
        self.lexed, self.words, self.clock = lexed, lexed.words, clock
        self.depth = self.next_look = 0
        self.calls: list[str] = []
        """The names of the methods called, in source order."""
        self.joined: set[int] = set()
        """The indices of the tokens that Java counts as part of the one before."""

    def illegal(self, description: str, at: None = None) -> NoReturn:
        index = self.tokens.marker
        word = self.words[index]
        if self.is_a(Unreadable, index):
            raise BadSyntax(_fault_of(word), index)
        found = repr(word[:40]) if word else "the end of the source"
        raise BadSyntax(f"{description[0].lower()}{description[1:]}, found {found}", index)

    def would_accept(self, *expected: str | type) -> bool:
        index = self.tokens.marker
        for one in expected:
            if self.words[index] != one and (
                type(one) is str or not isinstance(self.tokens.list[index], one)  # type: ignore[arg-type]
            ):
                return False
            index += 1
        return True

    def try_accept(self, word: str, *more: str) -> bool:
        if self.words[self.tokens.marker] != word or (more and not self.would_accept(word, *more)):
            return False
        self.tokens.marker += 1 + len(more)
        return True

    def accept(self, *expected: str | type) -> str:
        for one in expected:
            if not self.would_accept(one):
                name = repr(one) if isinstance(one, str) else one.__name__.lower()
                self.illegal(f"expected {name}")
            word = self.take()
        return word

    def peek(self, ahead: int = 0) -> str:
        """Give the spelling of a token to come."""
        word: str = self.words[self.tokens.marker + ahead]
        return word

    def take(self) -> str:
        """Pass a token, and give its spelling."""
        self.tokens.marker += 1
        word: str = self.words[self.tokens.marker - 1]
        return word

    def separated(self, parse: Callable[[], Any], separator: str = ",") -> list[Any]:
        """Parse one item or more."""
        items = [parse()]
        while self.try_accept(separator):
            items.append(parse())
        return items

    def is_a(self, kind: type | tuple[type, ...], index: int) -> bool:
        """Tell whether the token at an index is of a class."""
        return isinstance(self.tokens.list[index], kind)

    @cached_property
    def _closers(self) -> dict[int, int]:
        # A "<" that compares may be paired wrongly, but one that opens type arguments never is.
        closers = {}
        parentheses: list[int] = []
        angles: list[int] = []
        stacks = {"(": parentheses, ")": parentheses, "<": angles, ">": angles}
        for index, word in enumerate(self.words):
            if word in stacks:
                if word in "(<":
                    stacks[word].append(index)
                elif stacks[word]:
                    closers[stacks[word].pop()] = index
        return closers

    def past(self, opener: str, index: int) -> int:
        """Give the index after a pair of brackets that opens at an index, if one does."""
        return self._closers.get(index, index - 1) + 1 if self.words[index] == opener else index

    def past_annotations(self, index: int) -> int:
        """Give the index after any annotations at an index."""
        while self.words[index] == "@" and self.is_a(Identifier, index + 1):
            index += 2
            while self.words[index] == "." and self.is_a(Identifier, index + 1):
                index += 2
            index = self.past("(", index)
        return index

    def past_dimension(self, index: int) -> int:
        """Give the index after a ``[]`` at an index, or 0 if there is none."""
        index = self.past_annotations(index)
        return index + 2 if self.words[index] == "[" and self.words[index + 1] == "]" else 0

    def past_type(self, index: int) -> int:
        """Give the index after a type at an index, or -1 (the end) if there is none."""
        index = self.past_annotations(index)
        if not self.is_a((Identifier, BasicType), index):
            return -1
        index = self.past("<", index + 1)
        while self.words[index] == "." and self.is_a(
            Identifier, name := self.past_annotations(index + 1)
        ):
            index = self.past("<", name + 1)
        while after := self.past_dimension(index):
            index = after
        return index


def _fault_of(word: str) -> str:
    if word == '"""':
        return "a text block is newer than Java 8"
    if word.startswith("/*"):
        return "this comment is not closed"
    if word[0] in "\"'":
        return "this literal is not closed, or is malformed"
    return f"{word[:40]!r} is not a token of Java"
