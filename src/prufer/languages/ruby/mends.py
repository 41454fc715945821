"""What the Ruby grammar refuses, and how that is mended."""

from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Swap
from prufer.languages.patterns import pattern

# The body of `def f(a) = puts a`, which goes on while its lines end with a comma.
_ENDLESS_BODY = pattern(
    rb"\bdef[ \t]++[^\s(]++(?:[ \t]*+\((?:[^()]|\([^()]*+\)){0,400}+\)[ \t]*+|[ \t]++)=\s*+"
    rb"((?:.{0,400}[,\\]\n){0,40}+.{1,400}+)"
)


def _endless_commands(draft: Draft) -> Iterator[Mask]:
    """Parse the body of an endless method apart, if it is a call without parentheses."""
    # The method may look sound, with the error after it, so the faults are not enough.
    for match in _ENDLESS_BODY.finditer(draft.text):
        is_refused = draft.has_error(*match.span()) and draft.is_code(match.start())
        call = draft.parse_apart(*match.span(1)) if is_refused else None
        arguments = call and call.child_by_field_name("arguments")
        if call and arguments and arguments.children[0].type != "(":
            yield Mask(Hidden(call.start_byte, call.end_byte, tree=call), b"0")


_SPECIAL_GLOBAL = Swap(b":$", rb"""(?<![\w:]):\$[~*$?!@/\\;,.=:<>"&`'+]""", "", b":a")

MENDS = Mends(refused=(_endless_commands, _SPECIAL_GLOBAL))
