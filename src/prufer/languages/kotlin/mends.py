"""What the Kotlin grammar misreads or refuses, and how that is mended."""

import re
from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading, Swap
from prufer.languages.patterns import pattern

_STRING = rb'"(?:\\.|[^"\\])*+"'
_ARGUMENTS = (rb"\((?:[^()\"]++|%b|" % _STRING) * 4 + rb"\(\)" + rb")*+\)" * 4
_ANNOTATION = rb"@[\w.:]++(?:%b)?" % _ARGUMENTS
_GAP = rb"(?:\s++|//.*+|/\*(?s:.{0,4000}?)\*/)"
_MODIFIER = (
    rb"(?:public|protected|private|internal|expect|actual|final|open|abstract|sealed|const|external"
    rb"|override|lateinit|tailrec|suspend|inner|enum|annotation|inline|value|infix|operator|data)\b"
)
_MODIFIERS = rb"(?:%b|%b|%b){0,60}+" % (_GAP, _ANNOTATION, _MODIFIER)
# The grammar takes these for modifiers even where they are names, as in `open(file)`.
_SOFT_KEYWORDS = (
    rb"open|sealed|inline|infix|external|public|private|internal|final|abstract|override"
)
_AT = pattern(rb"@(?<![\w@]@)\w")
_DECLARATION = pattern(
    rb"(%b)(\s*+)%b(?:fun\s++[^(]|object\s++\w|(?:va[lr]|class|interface|typealias)\s)"
    % (_ANNOTATION, _MODIFIERS)
)
_CLASS_HEAD = pattern(rb"\bclass\s++\w++(?:<.{0,200}>)?(%b)constructor\s*+\(" % _MODIFIERS)
_CODE = pattern(rb"[^\s;]")
_AFTER_COMMENT = pattern(rb"\*/( )%b(?:fun|va[lr]|class|object|constructor)\b" % _MODIFIERS)
_CLOSING = pattern(rb" \}")


def _respelled(offset: int, text: bytes) -> Mask:
    return Mask(Hidden(offset, offset + len(text)), text, returns=False)


def _annotations(draft: Draft) -> Iterator[Mask]:
    """Show the annotations of a declaration as modifiers, where they were misread.

    Outside a class the grammar may read ``@A("b") fun f() {}`` as an annotated expression. That
    cuts the annotation off, or loses the function without an error.
    """
    for at in _AT.finditer(draft.text):
        kinds = [node.type for node in draft.path_to(at.start())[-3:-1]]
        is_misread = kinds == ["annotated_expression", "annotation"]
        match = _DECLARATION.match(draft.text, at.start()) if is_misread else None
        if not match or len(match[1]) < len(b"open"):
            continue
        function = draft.parse_apart(*match.span(1), b" fun f(a: A)")
        if function and function.type == "function_declaration":
            annotation = function.children[0].children[0]
            yield Mask(Hidden(*match.span(1), tree=annotation), b"open".ljust(len(match[1])))
            if match[2]:
                yield _respelled(match.start(2), b" " * len(match[2]))


def _one_line_bodies(draft: Draft) -> Iterator[Mask]:
    """End the line before a closing brace, which the grammar needs after a class's last member."""
    for match in draft.matches(_CLOSING, b"}"):
        line = draft.text[max(match.start() - 200, 0) : match.start()].rpartition(b"\n")[2]
        if line.strip() and draft.is_code(match.start()):
            yield _respelled(match.start(), b"\n")


def _after_comments(draft: Draft) -> Iterator[Mask]:
    """End the line after a comment, where a declaration follows on that line."""
    for match in draft.matches(_AFTER_COMMENT, b"*/"):
        if draft.is_code(match.start(1)):
            yield _respelled(match.start(1), b"\n")


def _constructors_below(draft: Draft) -> Iterator[Mask]:
    """Join a class's name and its primary constructor, where that starts on a later line."""
    for match in _CLASS_HEAD.finditer(draft.text):
        start, end = match.span(1)
        for line_end in re.finditer(b"\n", draft.text[start:end]):
            offset = start + line_end.start()
            if draft.is_code(offset - 1) and draft.is_code(offset):
                yield _respelled(offset, b" ")


def _swallowed(draft: Draft) -> Iterator[Mask]:
    """Make an error of a stray token, at which the grammar may drop all that follows in silence."""
    count = draft.root.child_count
    last = draft.root.child(count - 1) if count and not draft.root.has_error else None
    if last and (stray := _CODE.search(draft.text, last.end_byte)):
        # After a semicolon the grammar does report what it cannot place.
        yield _respelled(max(stray.start() - 1, last.end_byte), b";)")


def _without_tabs(text: bytes) -> bytes:
    """The grammar's scanner takes a tab before ``!is`` for a stray token."""
    return text.replace(b"\t", b" ")


MENDS = Mends(
    respell=_without_tabs,
    misread=(Misreading(_AT, _annotations), Misreading(_CODE, _swallowed)),
    refused=(
        _one_line_bodies,
        _after_comments,
        _constructors_below,
        Swap(b"[]", rb"[=(,]\s*+(\[\])", "collection_literal", b"x"),
        Swap(b"", rb"(?<![\w.@`])(%b)(?=[ \t]*+(?:[.(\[=]|\?\.|->))" % _SOFT_KEYWORDS, "", b"x"),
        # These came with Kotlin 2, after the grammar.
        Swap(b"if", rb"\n[ \t]*+!?is [\w.<>*?, ]+? (if\b.{1,400}?)\s*+->", "guard"),
        Swap(b"context", rb"\b(context\(\w++ ?:[^()]{1,400}+\))", "context", leads=True),
    ),
)
