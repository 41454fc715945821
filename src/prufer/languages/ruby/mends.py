"""What the Ruby grammar refuses or leaves out of its tree, and how that is mended."""

from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading, Swap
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
            start, end = call.byte_range  # the stand-in fills it, so the method ends where it does
            yield Mask(Hidden(start, end, tree=call), b"1" * (end - start))


_SPECIAL_GLOBAL = Swap(b":$", rb"""(?<![\w:]):\$[~*$?!@/\\;,.=:<>"&`'+]""", "", b":a")


_FLAGS = pattern(rb"[/})\]>!|][eimnosux]++\b")
_ESCAPING_LIST = pattern(rb"%[WI][^\w\s](?=[^\])}>]{0,2000}?\\)")


def _flags(draft: Draft) -> Iterator[Mask]:
    """Give a leaf to the flags of a regex with interpolation. Any other regex is one leaf."""
    for match in _FLAGS.finditer(draft.text):
        *_, regex, token = [draft.root, *draft.path_to(match.start())[-2:]]
        closes = regex.type == "regex" and token.byte_range == match.span() and not token.is_named
        if closes and any(child.type == "interpolation" for child in regex.children):
            yield Mask(Hidden(*match.span(), "regex_flags"), match[0])


def _escaping_lists(draft: Draft) -> Iterator[Mask]:
    """Tell ``%W[]``, whose backslashes are escapes, from ``%w[]``. The grammar has one token."""
    for match in _ESCAPING_LIST.finditer(draft.text):
        *_, words, token = [draft.root, *draft.path_to(match.start())[-2:]]
        opens = token.byte_range == match.span() and not token.is_named
        if opens and b"\\" in draft.text[match.end() : words.end_byte]:
            yield Mask(Hidden(*match.span(), "escaping_list"), match[0])


MENDS = Mends(
    misread=(Misreading(_FLAGS, _flags), Misreading(_ESCAPING_LIST, _escaping_lists)),
    refused=(_endless_commands, _SPECIAL_GLOBAL),
)
