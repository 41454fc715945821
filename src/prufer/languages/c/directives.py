"""Masking the directives that a grammar cannot place.

The grammars of C and C++ read a conditional only around whole statements or declarations. Any
other is masked, and its branches stay in the tree as far as they fit one after another.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from prufer.languages.c.shapes import COMMENT, DIRECTIVE, LITERAL, hide
from prufer.languages.mending import Draft, Mask
from prufer.languages.patterns import pattern

_PIECE = pattern(
    rb"""([^/"'#]*+)(?:%b|(?P<literal>%b)|(?P<directive>%b)|(?P<sign>.))"""
    % (COMMENT, LITERAL, DIRECTIVE)
)
_DIRECTIVE_LINE = pattern(rb"(?m)^[ \t]*+#")
_LINE_AFTER = pattern(rb"\s*+.?")
_KEYWORD = pattern(rb"#\s*+(if|el|endif|)")
# A condition with what the grammars refuse there, such as `__has_include(<a.h>)`.
_CONDITION = pattern(rb"#\s*+(?:el)?if\b\s*+((?s:.*?)(?:\w\s*+\(\s*+[<\"]|\?|::)(?s:.*))")
_KNOWN = pattern(rb"#[ \t]*+(?:include|embed|define|undef|pragma|error|warning|line|\d)")
# A label needs a statement after it, and an initializer holds none.
_OPEN_ENDED = pattern(
    rb"(?:(?:^|[;{}:])\s*+(?!public|protected|private|default|signals|Q_)\w++\s*+:|=\s*+\{)$"
)
# `#if 0` often serves as a comment, so its branch need not be code.
_NEVER = pattern(rb"#\s*+if\s++(?:0|false)\s*+(?:/|$)")
# One more than the change in depth, for each byte.
_BRACKETS = bytes(2 if c in b"({[" else 0 if c in b")}]" else 1 for c in range(256))
_NO_BRACKETS = bytes(c for c in range(256) if c not in b"({[]})")
# How code starts that carries on what came before it.
_CONTINUES = pattern(rb"else\b|catch\b|finally\b|[,;:?.=|&]")
_DEFINITION = pattern(
    rb"\b(?!(?:if|for|while|switch|catch)\b|[A-Z_]++\b)\w++\s*+\([^;{}]{0,400}\)[\w\s]{0,80}+\{"
)
_TEST = pattern(rb"#\s*+if(n?)(?:def)?\s*+(!?)\s*+(?:defined\b)?[\s(]*+(\w++)[\s)]*+")


class _Directive(NamedTuple):
    """A directive, and the code from it to the next one."""

    start: int
    end: int
    keyword: bytes
    code: bytes
    """Without comments, and with a zero for each literal."""
    depth: int
    """How many brackets that code opens, less those that it closes."""
    lowest: int
    """The least that this count is on the way."""


class _Branch(NamedTuple):
    """How a branch's code starts and ends, and the counts of its brackets as in `_Directive`."""

    first: bytes = b""
    last: bytes = b""
    depth: int = 0
    lowest: int = 0

    @property
    def is_balanced(self) -> bool:
        return not self.depth and not self.lowest


class _Conditional(NamedTuple):
    """The directives of a conditional, and its branches so far."""

    lines: list[_Directive]
    branches: list[_Branch]

    def extend(self, more: _Branch) -> None:
        """Add code to the latest branch."""
        first, last, depth, lowest = self.branches[-1]
        self.branches[-1] = _Branch(
            first or more.first,
            more.last or last,
            depth + more.depth,
            min(lowest, depth + more.lowest),
        )


def directives_at_errors(draft: Draft) -> Iterator[Mask]:
    """Do what `misplaced_directives` does, which reads all the text, if an error points to one."""
    text = draft.text
    for start, end in draft.errors:
        first = text.rfind(b"\n", max(start - 200, 0), start) + 1 or max(start - 200, 0)
        last = _LINE_AFTER.match(text, end)
        if _DIRECTIVE_LINE.search(text, first, last.end() if last else end):
            return misplaced_directives(draft)
    return misplaced_directives(draft) if "#endif" in draft.missing else iter(())


def misplaced_directives(draft: Draft) -> Iterator[Mask]:
    """Mask each directive that cuts through a statement, and the branches that cannot stay."""
    text = draft.text
    if b"#" not in text:
        return
    directives = [*_directives(text)]
    following = [b""] * (len(directives) + 1)  # how the code after each directive starts
    for i in reversed(range(len(directives))):
        following[i] = directives[i].code[:8] or following[i + 1]
    stack = [_Conditional([], [_Branch()])]  # the open ones, above one for the whole text
    opposite = None
    for i, line in enumerate(directives):
        if line.keyword == b"if":
            stack.append(_Conditional([line], [_Branch()]))
        elif line.keyword == b"el" and len(stack) > 1:
            stack[-1].lines.append(line)
            stack[-1].branches.append(_Branch())
        elif line.keyword == b"endif" and len(stack) > 1:
            lines, branches = stack.pop()
            lines.append(line)
            # A conditional that follows another at once with the opposite test is its `#else`.
            name, negated = _test_of(text, lines[0])
            is_else = opposite == (name, negated, lines[0].start) and not branches[0].is_balanced
            adjoins = name and not line.code and i + 1 < len(directives)
            opposite = (name, not negated, directives[i + 1].start) if adjoins else None
            chosen = int(is_else or bool(_NEVER.match(text, lines[0].start, lines[0].end)))
            before = _last_code(stack)
            if _is_misread(draft, lines) and (
                not _is_regular(before, branches, following[i])
                or (chosen and draft.has_error(lines[0].end, lines[1].start))
            ):
                yield from _hide_conditional(text, lines, before, branches, chosen)
            stack[-1].extend([*branches, _Branch()][chosen])
        if line.start < line.end and draft.has_error(line.start, line.end):
            yield from _hide_refused(draft, line, _last_code(stack))
        stack[-1].extend(_Branch(line.code[:8], line.code[-40:], line.depth, line.lowest))


def _last_code(stack: list[_Conditional]) -> bytes:
    """Give the end of the code so far, which may lie outside the innermost conditionals."""
    return next((branches[-1].last for _, branches in stack[:-5:-1] if branches[-1].last), b"")


def _hide_refused(draft: Draft, line: _Directive, before: bytes) -> Iterator[Mask]:
    """Mask a condition or a directive that the grammar cannot read, or not at this place."""
    if line.keyword:
        if match := _CONDITION.match(draft.text, line.start, line.end):
            yield from hide(draft.text, *match.span(1), "macro", b"x")
        return
    node = draft.path_to(line.start)[-2:][0]
    is_read = node.type.startswith("preproc_") and not node.has_error and node.end_byte >= line.end
    if not (is_read and _ends_statement(before)) and _KNOWN.match(draft.text, line.start):
        yield from hide(draft.text, line.start, line.end, "directive")


def _directives(text: bytes) -> Iterator[_Directive]:
    """Give all directives, after an empty one that stands for the start of the text."""
    start = end = 0
    pieces: list[bytes] = []
    for match in _PIECE.finditer(text + b"\n#"):
        pieces.append(match[1])
        if match.lastgroup == "directive":
            code = b"".join(pieces).strip()
            steps = code.translate(_BRACKETS, _NO_BRACKETS)
            depths = [*accumulate((step - 1 for step in steps), initial=0)]
            keyword = _KEYWORD.match(text, start, end)
            yield _Directive(
                start, end, keyword[1] if keyword else b"", code, depths[-1], min(depths)
            )
            (start, end), pieces = match.span("directive"), []
        elif match.lastgroup:
            pieces.append(b"0")


def _is_misread(draft: Draft, lines: list[_Directive]) -> bool:
    """Say whether a conditional has an error, or the grammar did not find its end."""
    node = draft.path_to(lines[0].start)[-2:][0]
    if not node.type.startswith("preproc_") or node.end_byte <= lines[-1].start:
        return True
    return (
        node.has_error
        or draft.has_error(lines[0].start - 1, lines[-1].end + 1)
        or draft.is_faulty(lines[-1].end)
    )


def _ends_statement(code: bytes) -> bool:
    return not code or (code[-1] in b";{}:" and not _OPEN_ENDED.search(code))


def _is_regular(before: bytes, branches: list[_Branch], after: bytes) -> bool:
    """Say whether a conditional holds whole statements or declarations, and stands among such."""
    return (
        _ends_statement(before)
        and not _CONTINUES.match(after)
        and all(
            branch.is_balanced
            and _ends_statement(branch.last)
            and not _CONTINUES.match(branch.first)
            for branch in branches
        )
    )


def _hide_conditional(
    text: bytes, lines: list[_Directive], before: bytes, branches: list[_Branch], chosen: int
) -> Iterator[Mask]:
    """Mask a conditional's directives, and each branch but the `chosen` unless all fit in a row."""
    fit = (
        not chosen
        and all(
            branch.is_balanced
            and re.search(rb"(?:^|[,;:}]|\belse)$", branch.last)
            and not _CONTINUES.match(branch.first)
            for branch in branches
        )
        and (
            before.endswith((b";", b"}", b":"))
            or _ends_statement(before)
            or all(branch.last.endswith(b",") for branch in branches)
        )
    )
    spans = [(line.end, following.start) for line, following in pairwise(lines)]
    hidden = [] if fit else [span for i, span in enumerate(spans) if i != chosen]
    if any(_holds_function(text, *span) for span in hidden):
        return  # an error is better than a function that is lost in silence
    # A function whose head is in a branch starts at the `#if`, so that it can be parsed alone.
    opens = chosen < len(spans) and not re.search(rb"^$|[;}]", lines[chosen].code)
    leads = opens and not fit and _ends_statement(before)
    for i, line in enumerate(lines):
        end = spans[i][1] if not fit and i not in (chosen, len(spans)) else line.end
        yield from hide(text, line.start, end, "directive", leads=leads and i <= chosen)


def _holds_function(text: bytes, start: int, end: int) -> bool:
    head = _DEFINITION.search(text, start, end)
    return head is not None and text.find(b"}", head.end(), end) >= 0


def _test_of(text: bytes, line: _Directive) -> tuple[bytes, bool]:
    """Give the name that a condition tests, if it is that simple, and whether it is negated."""
    match = _TEST.fullmatch(text, line.start, line.end)
    return (match[3], bool(match[1] or match[2])) if match else (b"", False)
