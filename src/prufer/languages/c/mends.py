"""What the C grammar refuses or misreads, and how that is mended."""

from collections.abc import Iterator
from functools import partial

from prufer.languages.c.directives import directives_at_errors, misplaced_directives
from prufer.languages.c.macros import any_arguments, macros_in_class_heads, misplaced_macros
from prufer.languages.c.shapes import MACRO, hide
from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading, Swap
from prufer.languages.patterns import pattern

# Only in an old-style definition, or before a bare block, does a brace follow a semicolon.
_BRACE_AFTER_SEMICOLON = pattern(
    rb";\s*+(?:/(?:\*(?s:.{0,400}?)\*/|/.{0,400}+)\s*+|#endif.{0,80}+\s*+){0,4}+\{"
)
# The same from the brace, which is rarer and so quicker to look for.
_MAYBE_OLD_STYLE = pattern(
    rb"\{(?<![)\w=] \{)(?<!\)\n\{)(?:(?<=\n\{)%b)"
    % b"".join(rb"|(?<=[;/]\s{%d}\{)" % spaces for spaces in range(10))
)
# From the stars of its return type to its first parameter's declaration.
_OLD_STYLE_HEAD = pattern(
    rb"(\*(?:\s*+(?:const\s*+)?\*){0,4})[\s\w]{1,200}+\(\s*+\w++(?:\s*+,\s*+\w++)*+\s*+\)"
    rb"(?=\s*+[\w/#])"
)
_OUTSIDE_FUNCTIONS = ("translation_unit", "preproc_", "declaration_list", "ERROR")


def _old_style_pointers(draft: Draft) -> Iterator[Mask]:
    """Mask the stars in ``char *f(a) int a; {``, which the grammar reads only without them."""
    text, done = draft.text, 0
    for match in _BRACE_AFTER_SEMICOLON.finditer(text):
        path = draft.path_to(match.end() - 1)
        if len(path) > 2 and path[-1].type == "{" and path[-3].type.startswith(_OUTSIDE_FUNCTIONS):
            start, done = max(done, text.rfind(b"}", done, match.start())), match.end()
            heads = [*_OLD_STYLE_HEAD.finditer(text, start, match.start())]
            if head := next((head for head in heads[::-1] if draft.is_code(head.start())), None):
                yield Mask(Hidden(*head.span(1), "pointer"))


# After parameters, the grammar allows names and calls, as attributes. So it takes the macro in
# `MACRO(a) static int f(void) {` or `MACRO(a) struct s {` for the function that has this body.
_HEAD_AFTER_CALL = pattern(
    rb"\)(?=\s++(?:/\*(?s:.{0,2000}?)\*/\s*+)?(?!(?:if|for|while|switch|else|do)\b)"
    rb"\w[\w\s]{0,200}+(?:\([^;{}]{0,400}+)?\{)"
)
_CAPITALS = pattern(rb"[A-Z][A-Z0-9_]++")
_NOT_ONLY_ATTRIBUTES = pattern(rb"\b(?:struct|union|enum)\b|\b[a-z]\w*+\s*+\(")


def _macros_as_functions(draft: Draft) -> Iterator[Mask]:
    for match in _HEAD_AFTER_CALL.finditer(draft.text):
        call = draft.path_to(match.start())[-3:][0]
        name = (
            call.child_by_field_name("declarator") if call.type == "function_declarator" else None
        )
        is_macro = name and _CAPITALS.fullmatch(draft.text, *name.byte_range)
        if is_macro and _NOT_ONLY_ATTRIBUTES.search(draft.text, match.start(), call.end_byte):
            yield from hide(draft.text, call.start_byte, match.start() + 1, MACRO)


def class_heads(keyword: bytes) -> Misreading:
    """Give the mend for a macro between a keyword, such as ``struct``, and the name after it."""
    sign = pattern(
        keyword + rb"\s++(?=[A-Z_]|[a-z]++_)\w++"
        rb"(?:\s*+\(|\s++(?!final\b)\w[\w:]*+\s*+(?:[{:<#\w]|(?<=[A-Z])\(|/[*/].{0,200}+\s*+[{:]))"
    )
    return Misreading(sign, partial(macros_in_class_heads, sign))


# GNU's extensions, and what else the grammars lack.
_EXTENSIONS = (
    Swap(b"...", rb"\bcase\b[^:;\n]{1,80}?\s(\.\.\.[^:;\n]{1,80}?)\s*+:", "case_range"),
    Swap(b"goto", rb"\bgoto\s++(\*[^;{}\n]{1,200}+);", "computed_label", b"x"),
    Swap(b"&&", rb"[=,{]\s*+(&&)\w++\s*+[,;}]", "&&", b"&"),
    Swap(
        b"offsetof",
        rb"\boffsetof\s*+\([^,;]{1,200}+,\s*+(\w++[.\[][\w.\[\]]*+)",
        "field_identifier",
        b"x",
    ),
    Swap(b"complex", rb"\b(?:float|double)\s++(complex)\s++[\w*]", "macro"),
)

MENDS = Mends(
    misread=(
        Misreading(_MAYBE_OLD_STYLE, _old_style_pointers),
        Misreading(_HEAD_AFTER_CALL, _macros_as_functions),
        class_heads(b"struct"),
    ),
    refused=(*_EXTENSIONS, directives_at_errors, misplaced_macros),
    last_resorts=(
        class_heads(b"(?:enum|union)").rule,
        misplaced_directives,
        partial(misplaced_macros, anywhere=True),
        any_arguments,
    ),
)
