"""What the C grammar refuses or misreads, and how that is mended."""

from collections.abc import Iterator
from functools import partial

from prufer.languages.c.directives import directives_at_errors, misplaced_directives
from prufer.languages.c.macros import (
    CLASS_WITH_MACRO,
    any_arguments,
    macros_in_class_heads,
    misplaced_macros,
)
from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading, Swap
from prufer.languages.patterns import pattern

# Only in an old-style definition, or before a bare block, does a brace follow a semicolon.
_BRACE_AFTER_SEMICOLON = pattern(rb";\s*+(?:/(?:\*(?s:.{0,400}?)\*/|/.{0,400}+)\s*+){0,4}+\{")
_LONGEST_HEAD = 4000


def _old_style_pointers(draft: Draft) -> Iterator[Mask]:
    """Mask the stars in ``char *f(a) int a; {``, which the grammar reads only without them."""
    for match in _BRACE_AFTER_SEMICOLON.finditer(draft.text):
        path = draft.path_to(match.end() - 1)
        if len(path) < 3 or path[-1].type != "{" or not path[-3].type.startswith(_OUTSIDE):
            continue
        earliest = max(0, match.start() - _LONGEST_HEAD)
        heads = [*_OLD_HEAD.finditer(draft.text, earliest, match.start())]
        if heads and draft.is_code(start := heads[-1].start()):
            yield Mask(Hidden(start, heads[-1].end(1), "pointer"))


_OUTSIDE = ("translation_unit", "preproc_", "declaration_list", "ERROR")
_OLD_HEAD = pattern(
    rb"(\*(?:[\s*]{0,20}\*)?)[\s\w]{1,200}+\(\s*+\w++(?:\s*+,\s*+\w++)*+\s*+\)"
    rb"(?=\s*+(?:/\*|//|\w)[^{}]*+$)"
)


def class_heads(keyword: bytes) -> Misreading:
    """Give the mend for a macro between a keyword, such as ``struct``, and the name after it."""
    sign = pattern(keyword + CLASS_WITH_MACRO)
    return Misreading(sign, partial(macros_in_class_heads, sign))


# GNU's extensions, and a keyword that the grammars lack.
_EXTENSIONS = (
    Swap(b"...", rb"\bcase\b[^:;\n]{1,80}?\s(\.\.\.[^:;\n]{1,80}?)\s*+:", "case_range"),
    Swap(b"goto", rb"\bgoto\s++(\*[^;{}\n]++);", "computed_label", b"x"),
    Swap(b"&&", rb"[=,{]\s*+(&&)\w++\s*+[,;}]", "&&", b"&"),
    Swap(b"complex", rb"\b(?:float|double)\s++(complex)\s++[\w*]", "macro"),
)

MENDS = Mends(
    misread=(Misreading(_BRACE_AFTER_SEMICOLON, _old_style_pointers), class_heads(b"struct")),
    refused=(*_EXTENSIONS, directives_at_errors, misplaced_macros),
    last_resorts=(misplaced_directives, partial(misplaced_macros, anywhere=True), any_arguments),
)
