"""Finding the macros that keep C and C++ from parsing, by where they stand.

Definitions are not consulted: most are in other files, and a function must get the same tree
without its file. The patterns of `str` here match the letters that `shapes` explains.
"""

import re
from collections.abc import Iterator

from prufer.languages.c.declarations import Declaration, count_old_style_head
from prufer.languages.c.shapes import MACRO, SIDE_BY_SIDE, Level, hide, levels_in_faults, levels_of
from prufer.languages.c.statements import LOOP, STATEMENT_STARTS, count_statements
from prufer.languages.mending import Draft, Mask
from prufer.languages.patterns import pattern

# The words that open a statement or a declaration, or that make up a parameter.
_PHRASE = pattern(r"(?:(?<=[\^;{}:#eT(,])|(?<=iP)|(?<=qs))(?:[Mna]P?+|[tqcPA*&])++")
# An argument that is a type or an operator.
_ODD_ARGUMENT = pattern(
    r"(?<=[(,])(?:q*+(?:t[tq]*+|c[Mn]?|[Mn](?=q*+[*&])|(?<=q)[Mn])[q*&]*+[PA]*+|[o<>])(?=[,$])"
)
_COMPARISONS = (b"==", b"!=", b"<=", b">=")
# Arguments of which one is empty, a sign or a statement.
_ONLY_FOR_MACROS = pattern(r"\(,|,,|,\$|[(,][<>+*/%=&|-]++[,$]|;|[(,][ki]")
# Arguments that are more likely a slip than meant for a macro, as in `MAX(a +, b)` or `MAX(f() b)`.
_CUT_OFF = pattern(r"[^(,](?:[o/%=|.?!]|(?<![+-])[+-])[,$]|nP[n0s]")
# Strings and the macros that stand for strings, side by side. The rest only skips other macros.
_STRINGS = pattern(r"((?:MP?+)*+s(?:s|MP?+|n(?=s))*+|(?<==)MM++(?=;))|(?:MP?+)++")
# Macros around a namespace's name, after a trailing return type or a lambda's parameters.
_BEFORE_BODY = pattern(
    r"(?:(?<=N)(?!M\{)|(?<=Nn)|P\.q*+[tn][q*&]*+|[=(,k]APq*+)((?:MP?+)++)(?=[{;]|(?<=NM)n)"
)
_ENUMERATOR = pattern(r"(?<=[{,])MP(?=[,}])")
_AFTER_ENUMERATOR = pattern(r"(?<=[{,#])[Mn](MP?+)(?=[,=}#])")
_AFTER_KEYWORD = pattern(r"c(MP)(?=\{)|i(M)P")
_DEFINED_BY_MACRO = pattern(r"(?<=[\^;{}#])q*+(M)PP(?=[{;])")
_BEFORE_OPERAND = pattern(r"(?<=[(,=ko?!])M(?=[Mns])")
_CLASS_HEAD = pattern(r"\^c+((?:aP|A)*+(?:MP?+|n(?=n))+)[Mn]q?#*+[{:]")


def misplaced_macros(draft: Draft, *, anywhere: bool = False) -> Iterator[Mask]:
    """Mask the macros that stand where the grammar allows no name, and their odd arguments.

    With `anywhere`, that is also done in the phrases of a fault that hold no error themselves.
    """
    for level in levels_in_faults(draft):
        parameter_lists: set[int] = set()
        for phrase in _PHRASE.finditer(level.shape):
            first, last = phrase.span()
            is_odd = last - first > 1 or level.shape[last] in STATEMENT_STARTS + "{"
            if is_odd and (anywhere or _has_error(draft, level, first, last + 1)):
                yield from _in_phrase(draft, level, phrase, parameter_lists, doubt=anywhere)
        for i, group in level.groups.items():
            if level.shape[i - 1] in "Mn" and group.starts[0] not in parameter_lists:
                yield from _odd_arguments(draft, group, of_macro=level.shape[i - 1] == "M")
        if "M" in level.shape:
            yield from _in_other_places(draft, level)


def any_arguments(draft: Draft) -> Iterator[Mask]:
    """Mask all the arguments of a macro if they still hold an error, since any text is allowed."""
    for level in levels_in_faults(draft):
        for i, group in level.groups.items():
            letter, name = level.shape[i - 1], draft.text[level.starts[i - 1] : level.ends[i - 1]]
            is_macro = (letter == "M" and level.shape[i - 2] not in "tn*") or name == b"decltype"
            if level.shape[i] == "P" and _has_error(draft, level, i, i + 1):
                if letter == "a":
                    yield from _hide(draft, level, i - 1, i + 1)
                elif (
                    is_macro and not _CUT_OFF.search(group.shape) and _is_to_blame(draft, level, i)
                ):
                    yield from _hide(draft, group, 1, len(group.shape) - 1, b"x")


def macros_in_class_heads(sign: re.Pattern[bytes], draft: Draft) -> Iterator[Mask]:
    """Mask the macro in ``class EXPORT Name {``, which the grammars take for a function."""
    done = 0
    for match in sign.finditer(draft.text):
        if match.start() >= done and draft.path_to(match.start())[-1].start_byte == match.start():
            level = levels_of(draft.text, match.start(), match.start())[-1]
            done = level.ends[-1]
            if head := _CLASS_HEAD.match(level.shape):
                first, last = head.span(1)
                # `struct POINT p{1, 2};` and `struct MODE mode : 2;` declare variables.
                parent = draft.path_to(level.starts[last])[-2:][0]
                variables = ("init_declarator", "field_declaration", "for_range_loop")
                if parent.has_error or parent.type not in variables:
                    yield from _hide(draft, level, first, last)


def _in_phrase(
    draft: Draft, level: Level, phrase: re.Match[str], parameter_lists: set[int], *, doubt: bool
) -> Iterator[Mask]:
    """Mask the macros that are statements, and then those of the declaration that follows."""
    text, words = draft.text, level.words(draft.text, *phrase.span())
    before, after = level.shape[phrase.start() - 1], level.shape[phrase.end()]
    if before in "(,":
        yield from Declaration(words, after).masks(draft, leads=False)
        return
    count = count_statements(draft, words, after)
    for i, word in enumerate(words[:count]):
        # As the whole body of an `if`, a macro must leave a statement behind.
        is_body = before in "Pe" and not i and after != "{" and not LOOP.search(word.name)
        yield from hide(text, word.start, word.end, MACRO, b"x;" if is_body else b"")
    head = count + count_old_style_head(text, words[count:])
    for part, ending in (words[count:head], "{"), (words[head:], after):
        declaration = Declaration(part, ending)
        if declaration.parameters and declaration.type >= 0:
            parameter_lists.add(declaration.parameters.starts[0])
        masks = [*declaration.masks(draft, leads=True)]
        if masks and not _is_sound_alone(draft, declaration, doubt=doubt):
            yield from masks


def _is_to_blame(draft: Draft, level: Level, group: int) -> bool:
    """Say whether the error in a call is its own, and not that of a parser derailed before it."""
    start, end = level.starts[group - 1], level.ends[group]
    return not draft.has_error(start - 2, start - 2) or not draft.parse_apart(start, end, b"+0;")


def _is_sound_alone(draft: Draft, declaration: Declaration, *, doubt: bool) -> bool:
    """Say whether the grammar reads a declaration as it is, as it does ``long API f()``.

    That is worth asking if its error may be another's, which has derailed the parser.
    """
    start, end = declaration.words[0].start, declaration.words[-1].end
    doubt = doubt or draft.has_error(start - 2, start - 2)
    ending = {"{": b"{}", ".": b"{}", ";": b";"}.get(declaration.after)
    return bool(
        doubt and declaration.type >= 0 and ending and draft.parse_apart(start, end, ending)
    )


def _odd_arguments(draft: Draft, group: Level, *, of_macro: bool) -> Iterator[Mask]:
    """Mask arguments that are no expression, as in ``va_arg(list, char *)``."""
    if not _has_error(draft, group, 0, len(group.shape)):
        return
    if of_macro and _ONLY_FOR_MACROS.search(group.shape):
        yield from _hide(draft, group, 1, len(group.shape) - 1, b"x")
        return
    for match in _ODD_ARGUMENT.finditer(group.shape):
        text = draft.text[group.starts[match.start()] : group.ends[match.end() - 1]]
        # Inside a function, the grammars read a lone `int` as a name.
        if of_macro or (match[0] != "t" and (match[0] != "o" or text in _COMPARISONS)):
            yield from _hide(draft, group, *match.span(), b"x")


def _in_other_places(draft: Draft, level: Level) -> Iterator[Mask]:
    shape = level.shape
    for match in _BEFORE_BODY.finditer(shape):
        yield from _hide(draft, level, *match.span(1))
    # `enum { KEY(a), KEY(b) }`
    spans = [match.span() for match in _ENUMERATOR.finditer(shape)] if shape[0] == "^" else []
    if any(_has_error(draft, level, *span) for span in spans):
        for span in spans:
            yield from _hide(draft, level, *span, b"x")
    for match in _AFTER_ENUMERATOR.finditer(shape):
        first, last = match.span(1)
        if b"DEPRECATED" in draft.text[level.starts[first] : level.ends[first]]:
            yield from _hide(draft, level, first, last)
    # `struct ALIGNED(8) {` and `if CONSTEXPR (`
    for match in _AFTER_KEYWORD.finditer(shape):
        if _has_error(draft, level, match.start(), match.end() + 1):
            yield from _hide(draft, level, *match.span(match.lastindex or 0))
    # In `DEFINE(int, f)(int a) {`, the last argument is the name, and all before it is the type.
    for match in _DEFINED_BY_MACRO.finditer(shape):
        first, group = match.start(1), level.groups[match.start(1) + 1]
        is_head = shape[match.end()] == "{" or SIDE_BY_SIDE.search(level.groups[first + 2].shape)
        if is_head and group.shape.endswith((",n$", "(n$", ",M$")):
            yield from hide(draft.text, level.starts[first], group.ends[-3], MACRO, b"x")
            yield from hide(draft.text, group.starts[-1], level.ends[first + 1], MACRO)
    # A cast, as in `a = TO_POT b`. Among arguments, a missing comma looks the same.
    for match in _BEFORE_OPERAND.finditer(shape):
        i = match.start()
        start, end = level.starts[i], level.ends[i]
        is_cast = draft.text.endswith(b"CAST", start, end) or (
            shape[0] == "^" and shape[i + 1] == "n" and draft.text[end] == ord(" ")
        )
        if is_cast and _has_error(draft, level, i, i + 2):
            yield from hide(draft.text, start, end, MACRO, leads=True)
    # `struct { ... } PACKED name;`
    is_after_body = draft.text.endswith(b"}", 0, level.starts[0])
    if is_after_body and shape.startswith(("^Mn;", "^Mn,")) and _has_error(draft, level, 1, 3):
        yield from _hide(draft, level, 1, 2)
    # `"%" PRId64 " bytes"`
    for run in _STRINGS.finditer(shape):
        if run[1] and run[1] != "s" and _has_error(draft, level, *run.span()):
            for word in level.words(draft.text, *run.span()):
                if word.shape != "s":
                    yield from hide(draft.text, word.start, word.end, MACRO, b'""')


def _has_error(draft: Draft, level: Level, first: int, last: int) -> bool:
    return draft.has_error(level.starts[first], level.ends[last - 1])


def _hide(
    draft: Draft, level: Level, first: int, last: int, stand_in: bytes = b""
) -> Iterator[Mask]:
    return hide(draft.text, level.starts[first], level.ends[last - 1], MACRO, stand_in)
