"""Parsing one text with javalang."""

from javalang import tree
from javalang.ast import Node

from prufer.adapters.javalang.cursor import BadSyntax, Clock
from prufer.adapters.javalang.declarations import Declarations
from prufer.adapters.javalang.lexer import Lexed, Lexicon
from prufer.adapters.settings import Settings
from prufer.errors import LimitError


def read(lexed: Lexed, clock: Clock) -> tuple[Node, Declarations]:
    """Give the root and its parser, or raise the `BadSyntax` of the reading that gets furthest."""
    faults = []
    for entry in (Declarations.parse_members, Declarations.parse_statements):
        parser = Declarations(lexed, clock)
        try:
            return entry(parser), parser
        except BadSyntax as fault:
            faults.append(fault.with_traceback(None))
        except RecursionError:
            raise LimitError("too little of Python's stack is left for javalang") from None
    raise max(faults, key=lambda fault: fault.index)


def sole_function(root: Node) -> Node | None:
    """Give the one method or constructor that a source is."""
    if root.package or root.imports or len(root.types) != 1:
        return None
    member = root.types[0]
    return member if type(member) in (tree.MethodDeclaration, tree.ConstructorDeclaration) else None


def reads(text: str, settings: Settings | None = None) -> bool:
    """Tell whether javalang can parse a file, members or statements within the limits.

    >>> reads("void load(String @Dry ... pots) {}"), reads("record Glaze(int tint) {}")
    (True, False)
    """
    clock = Clock((settings or Settings()).seconds_for(len(text)))
    try:
        read(Lexed(text, Lexicon(stand_ins=False)), clock)
    except (BadSyntax, LimitError):
        return False
    return True
