"""The functions inside a macro call, where Rust's grammar sees nothing but tokens in brackets."""

from tree_sitter import Node

from prufer.languages.patterns import pattern
from prufer.languages.record import TextOf

# What these macros hold is a template or a text, not code of this program.
_QUOTING = pattern(r"(?:\w+::)*(?:macro_rules|stringify|\w*quote\w*)")
_QUALIFIERS = ("pub", "default", "const", "async", "unsafe", "safe", "extern")


def functions_in_macro(call: Node, text_of: TextOf) -> list[list[tuple[int, int]]]:
    """Give the span of each outermost function in a macro call."""
    found = []
    stack = [] if call.has_error else [call]  # an error there is reported already
    while stack:
        tokens = [child for child in stack.pop().children if not child.is_extra]
        start = None  # that of the function whose body is still to come
        for i, token in enumerate(tokens):
            # Without a name, `fn` is a type. A last token is the closing bracket.
            if token.type == "fn" and start is None and tokens[i + 1].type != "token_tree":
                start = _first_token(tokens, i, text_of)
            elif token.type == ";":
                start = None
            elif token.type != "token_tree":
                continue
            elif start is None:
                if not _is_quoted(tokens, i, text_of):
                    stack.append(token)
            elif token.children[0].type == "{" and not _is_argument(tokens, i):
                found.append([(start.start_byte, token.end_byte)])
                start = None
    return found


def _first_token(tokens: list[Node], i: int, text_of: TextOf) -> Node:
    """Go back from ``fn`` over its qualifiers and attributes."""
    while i > 1:
        last, before = tokens[i - 1], tokens[i - 2]
        if last.type == "token_tree":
            if before.type not in ("#", "pub"):
                break
            i -= 2
        elif last.type == "string_literal" or text_of(last) in _QUALIFIERS:
            i -= 1
        else:
            break
    return tokens[i]


def _is_argument(tokens: list[Node], i: int) -> bool:
    """Say whether braces are a constant argument of a type, as in ``Shelf<u8, { N + 1 }>``."""
    after = tokens[i + 1].type
    return after.startswith(">") or (after == "," and tokens[i - 1].type in ("<", ","))


def _is_quoted(tokens: list[Node], i: int, text_of: TextOf) -> bool:
    """Say whether brackets follow ``quote!``, ``macro_rules! name`` or the like."""
    return any(
        j > 0 and tokens[j].type == "!" and _QUOTING.fullmatch(text_of(tokens[j - 1]))
        for j in (i - 1, i - 2)
    )
