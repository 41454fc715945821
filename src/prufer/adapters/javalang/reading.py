"""Parsing one text with javalang."""

from typing import NamedTuple

from javalang import tree
from javalang.ast import Node

from prufer.adapters.javalang.cursor import BadSyntax, Clock
from prufer.adapters.javalang.declarations import Declarations
from prufer.adapters.javalang.lexer import Lexed, Lexicon
from prufer.adapters.settings import ParseSettings
from prufer.errors import LimitError


class Reading(NamedTuple):
    """A ``CompilationUnit``, and the parser that made it."""

    root: Node
    parser: Declarations

    def sole_function(self) -> Node | None:
        """Give the one method or constructor that the text is."""
        if self.root.package or self.root.imports or len(self.root.types) != 1:
            return None
        member = self.root.types[0]
        functions = tree.MethodDeclaration, tree.ConstructorDeclaration
        return member if isinstance(member, functions) else None

    def span(self, node: Node) -> tuple[int, int]:
        """Give a node's start and end in the text."""
        places = self.parser.lexed.places
        return places[node.span[0]][0], places[node.span[1] - 1][1]

    def words(self, node: Node) -> list[str]:
        """Give a node's tokens, with shifts and ``@interface`` in one piece."""
        words, joined = self.parser.words, self.parser.joined
        if not joined:
            return words[slice(*node.span)]
        whole: list[str] = []
        for index in range(*node.span):
            whole.append(whole.pop() + words[index] if index in joined else words[index])
        return whole


def read(lexed: Lexed, clock: Clock) -> Reading:
    """Parse members or else statements, or raise the `BadSyntax` of those that get further."""
    faults = []
    for entry in (Declarations.parse_members, Declarations.parse_statements):
        parser = Declarations(lexed, clock)
        try:
            return Reading(entry(parser), parser)
        except BadSyntax as fault:
            faults.append(fault.with_traceback(None))
        except RecursionError:
            raise LimitError("too little of Python's stack is left for javalang") from None
    raise max(faults, key=lambda fault: fault.index)


def reads(text: str, settings: ParseSettings | None = None) -> bool:
    """Tell whether javalang can parse a file, members or statements within the limits.

    >>> reads("void load(String @Dry ... pots) {}"), reads("record Glaze(int tint) {}")
    (True, False)
    """
    clock = Clock((settings or ParseSettings()).seconds_for(len(text)))
    try:
        read(Lexed(text, Lexicon(stand_ins=False)), clock)
    except (BadSyntax, LimitError):
        return False
    return True
