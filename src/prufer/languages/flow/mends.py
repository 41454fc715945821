"""How Flow's annotations are shown to the TSX grammar, which reads most of them as they are."""

from collections.abc import Iterator

from prufer.languages.c.shapes import hide
from prufer.languages.mending import Draft, Mask, Mends, Swap
from prufer.languages.patterns import pattern
from prufer.languages.typescript import mends as typescript

_GAP = rb"(?:\s++|//.*+|/\*(?s:.{0,4000}?)\*/){0,80}+"
_TYPE_START = pattern(rb":|\btype\s++[\w$]++(?:<[^;]{0,400}?>)?\s*+=")
_TYPE_TOKEN = pattern(
    _GAP + rb"""(-?[\w$]++|"[^"\n]*+"|'[^'\n]*+'|=>|\.\.\.|\|\}|\{\||[][(){}<>,;:?|&.*=@+-])"""
)
_OPENING, _CLOSING = b"( [ { {| <".split(), b") ] } |} >".split()
_JOINING = b"=> | & . ? typeof interface".split()
_DEEPEST = 12


def _foreign_types(draft: Draft) -> Iterator[Mask]:
    """Mask each type that has an error and something that TypeScript writes in another way."""
    text, done = draft.text, 0
    for match in _TYPE_START.finditer(text):
        if match.start() >= done and (span := _type_at(text, match.end())):
            start, done = span
            is_foreign = any(sign in text[start:done] for sign in (b"=>", b"...", b"interface"))
            if is_foreign and draft.has_error(start, done) and draft.is_code(match.start()):
                yield from hide(text, start, done, "type", b"x")


def _type_at(text: bytes, end: int) -> tuple[int, int] | None:
    """Give the span of the type that follows an offset, or None if that can be no type."""
    start, depth, is_whole = 0, 0, False
    while (match := _TYPE_TOKEN.match(text, end)) and depth <= _DEEPEST:
        token = match[1]
        if not depth and is_whole and token not in (b"=>", b"|", b"&", b".", b"[", b"<", b"("):
            break
        if not depth and (token in _CLOSING or token in b", ; : = + -".split()):
            return None
        depth += (token in _OPENING) - (token in _CLOSING)
        start, end, is_whole = start or match.start(1), match.end(), token not in _JOINING
    return (start, end) if is_whole and not depth else None


MENDS = Mends(
    refused=(
        *typescript.MENDS.refused,
        # `+name: T`, `+[key: K]: T` and `<+T>`
        Swap(
            b"",
            rb"(?:[{,;<]\|?|\bstatic\b)%b([+-])(?:[\w$]++\??\s*+[:>=]|\[[^\]]*+\]:)" % _GAP,
            "variance",
            leads=True,
        ),
        Swap(b"<", rb"<([+-])\w", "variance", leads=True),
        # `{name: T, ...}`, `?() => T` and `Name<>`
        Swap(b"...", rb"(\.\.\.[,;]?)%b\|?\}" % _GAP, "..."),
        Swap(b"?", rb"[:=<,|(]\s*+(\?)(?:[(<]|typeof\b)", "?", leads=True),
        Swap(b"<>", rb"[\w$](<>)", "type_arguments"),
        Swap(b"%checks", rb":\s*+%checks\b|%checks\b", "checks"),
        Swap(b"opaque", rb"\b(opaque)\s++type\s", "opaque", leads=True),
        Swap(b"declare", rb"\b(declare)\s++export\s", "declare", leads=True),
    ),
    last_resorts=(_foreign_types,),
)
