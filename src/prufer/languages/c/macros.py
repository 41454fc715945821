"""Finding the macros that keep C and C++ from parsing, by where they stand.

Definitions are not consulted: most are in other files, and a function must get the same tree
without its file. The patterns here match the letters that `shapes` explains.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prufer.languages.c.shapes import Level, hide, levels_in_faults, levels_of
from prufer.languages.mending import Draft, Mask
from prufer.languages.patterns import pattern

MACRO = "macro"

# The words that open a statement or a declaration, or that make up a parameter.
_PHRASE = pattern(r"(?:(?<=[\^;{}:#eT(,])|(?<=iP))(?:[Mna]P?+|[tqcPA*&])++")
_WORD = pattern(r"c+(?:aP)*+[Mn]?|[Mna]P?|.")
_LOOP = pattern(rb"(?i)each|loop|iter|forall|forever|repeat|(?:\b|_)for(?:\b|_)")
_NO_TYPE = pattern(rb"API|EXPORT|CALL|INLINE|DECL|EXTERN|ATTR|UNUSED|PUBLIC|STATIC|CONST|^__|^IN$")
_OWN_STATEMENT = pattern(rb"BEGIN|END|DECLARE|DEFINE|PUSH|POP|IGNORE|^Q_(?:OBJECT|GADGET|PROPERTY)")
_QUALIFIER = pattern(rb"_(?:const|inline|unused|deprecated|export|api)$")
_SIDE_BY_SIDE = pattern(r"[MntcqaPA][Mntcqd]")
_INITIALIZER = pattern(rb"\s*+\{[^{};]*+\}\s*+[;,]")
_VARIABLE = pattern(rb"[a-z]\w*+(?<!_t)")
# An argument that is no expression: a type, an operator, or statements.
_ODD_ARGUMENT = pattern(
    r"(?<=[(,])(?:q*+(?:t[tq]*+|c[Mn]?|[Mn](?=q*+[*&])|(?<=q)[Mn])[q*&]*+[PA]*+|[o<>])(?=[,$])"
)
_ODD_FOR_MACRO = pattern(r"\(,|,,|,\$|[(,][<>+*/%=&|-]++[,$]|;|[(,][ki]")
# Strings and the macros that stand for strings, side by side.
_STRINGS = pattern(r"(?P<run>(?:MP?+)*+s(?:s|MP?+|n(?=s))*+|(?<==)MM++(?=;))|(?:MP?+)++")
_CUT_OFF = pattern(r"[^(,](?:[o/%=|.?!]|(?<![+-])[+-])[,$]")  # a slip, as in `MAX(a +, b)`
# After a namespace's name, a trailing return type, or a lambda's parameters.
_BEFORE_BODY = pattern(
    r"(?:(?<=N)|(?<=Nn)|P\.q*+[tn][q*&]*+|[=(,k]APq*+)((?:MP?+)++)(?=[{;]|(?<=NM)n)"
)
# Enumerators, as in `enum { KEY(a), KEY(b) }`.
_ENUMERATORS = pattern(r"(?<=[{,])(MP)(?=[,}])")
_COMPARISONS = (b"==", b"!=", b"<=", b">=")
_CLASS_HEAD = pattern(r"\^c+((?:aP|A)*+(?:MP?+|n(?=n))+)[Mn]q?[{:]")
CLASS_WITH_MACRO = (
    rb"\s++(?=[A-Z_]|[a-z]++_)\w++"
    rb"(?:\s*+\(|\s++(?!final\b)\w[\w:]*+\s*+(?:[{:<\w]|/[*/].*+\s*+[{:]))"
)


class _Word(NamedTuple):
    """A token of a phrase with its arguments, or a class's keyword with its name."""

    shape: str
    name: bytes
    start: int
    end: int
    arguments: Level | None


def misplaced_macros(draft: Draft, *, anywhere: bool = False) -> Iterator[Mask]:
    """Mask the macros that stand where the grammar allows no name, and odd arguments.

    With `anywhere`, that is also done in the phrases of a fault that hold no error themselves.
    """
    for level in levels_in_faults(draft):
        declared: set[int] = set()
        for phrase in _PHRASE.finditer(level.shape):
            first, last = phrase.span()
            is_odd = last - first > 1 or level.shape[last] in "{}#ikeNT$"
            if is_odd and (anywhere or _has_error(draft, level, first, last + 1)):
                yield from _in_phrase(draft, level, phrase, declared)
        for i, group in level.groups.items():
            if level.shape[i - 1] in "Mn" and group.starts[0] not in declared:
                yield from _odd_arguments(draft, group, level.shape[i - 1] == "M")
        for match in _BEFORE_BODY.finditer(level.shape):
            if level.shape[match.start() - 1 : match.end() + 1] != "NM{":
                yield from _hide_tokens(draft, level, *match.span(1))
        spans = [match.span() for match in _ENUMERATORS.finditer(level.shape)]
        if level.shape[0] == "^" and any(_has_error(draft, level, *span) for span in spans):
            for span in spans:
                yield from _hide_tokens(draft, level, *span, b"x")
        after_body = level.shape.startswith(("^Mn;", "^Mn,"))  # `} PACKED name;`
        if (
            after_body
            and draft.text[level.starts[0] - 1] == ord("}")
            and _has_error(draft, level, 1, 3)
        ):
            yield from _hide_tokens(draft, level, 1, 2)
        for match in _STRINGS.finditer(level.shape):
            if match.lastgroup and len(match[0]) > 1:
                yield from _among_strings(draft, level, match)


def any_arguments(draft: Draft) -> Iterator[Mask]:
    """Mask all the arguments of a macro if they still hold an error, since any text is allowed."""
    for level in levels_in_faults(draft):
        for i, group in level.groups.items():
            name = draft.text[level.starts[i - 1] : level.ends[i - 1]]
            letter, start, end = level.shape[i - 1], group.starts[0], group.ends[-1]
            if level.shape[i] != "P" or not draft.has_error(start, end):
                continue
            if letter == "a":
                yield from _hide_tokens(draft, level, i - 1, i + 1)
            elif _CUT_OFF.search(group.shape):
                continue
            elif (letter == "M" and level.shape[i - 2] not in "tn*") or name == b"decltype":
                yield from _hide_tokens(draft, group, 1, len(group.shape) - 1, b"x")


def macros_in_class_heads(sign: re.Pattern[bytes], draft: Draft) -> Iterator[Mask]:
    """Mask the macro in ``class EXPORT Name {``, which the grammars take for a function."""
    done = 0
    for match in sign.finditer(draft.text):
        if match.start() >= done and draft.path_to(match.start())[-1].start_byte == match.start():
            level = levels_of(draft.text, match.start(), match.start())[-1]
            done = level.ends[-1]
            if (head := _CLASS_HEAD.match(level.shape)) and not _is_variable(draft, level, head):
                yield from _hide_tokens(draft, level, *head.span(1))


def _is_variable(draft: Draft, level: Level, head: re.Match[str]) -> bool:
    """Tell ``struct POINT p{1, 2};`` and ``enum MODE mode : 2;`` from the head of a class."""
    name = draft.path_to(level.starts[head.end(1)])[-2]
    return name.type in ("init_declarator", "field_declaration", "for_range_loop") and not (
        name.has_error
    )


def _has_error(draft: Draft, level: Level, first: int, last: int) -> bool:
    return draft.has_error(level.starts[first], level.ends[last - 1])


def _hide_tokens(
    draft: Draft, level: Level, first: int, last: int, stand_in: bytes = b""
) -> Iterator[Mask]:
    return hide(draft.text, level.starts[first], level.ends[last - 1], MACRO, stand_in)


def _among_strings(draft: Draft, level: Level, run: re.Match[str]) -> Iterator[Mask]:
    """Show an empty string for each macro in ``"%" PRId64 " bytes"``."""
    if _has_error(draft, level, *run.span()):
        for word in _WORD.finditer(level.shape, *run.span()):
            if word[0] != "s":
                yield from _hide_tokens(draft, level, *word.span(), b'""')


def _odd_arguments(draft: Draft, group: Level, of_macro: bool) -> Iterator[Mask]:
    if not draft.has_error(group.starts[0], group.ends[-1]):
        return
    if of_macro and _ODD_FOR_MACRO.search(group.shape):
        yield from _hide_tokens(draft, group, 1, len(group.shape) - 1, b"x")
    else:
        for match in _ODD_ARGUMENT.finditer(group.shape):
            text = draft.text[group.starts[match.start()] : group.ends[match.end() - 1]]
            # The grammars read a lone `int` as a name.
            if of_macro or (match[0] != "t" and (match[0] != "o" or text in _COMPARISONS)):
                yield from _hide_tokens(draft, group, *match.span(), b"x")


def _words(text: bytes, level: Level, phrase: re.Match[str]) -> Iterator[_Word]:
    for match in _WORD.finditer(level.shape, *phrase.span()):
        first, last = match.start(), match.end() - 1
        start, arguments = level.starts[first], level.groups.get(last)
        name = text[start : level.ends[first]]
        if arguments and re.match(r"\(M?[*&]", arguments.shape) and level.shape[last + 1] in "PAM":
            # In `T (*f)(int)`, the group is what is declared, not the arguments of `T`.
            if first < last:
                yield _Word(match[0][0], name, start, level.ends[first], None)
            yield _Word("d", b"", level.starts[last], level.ends[last], arguments)
        else:
            yield _Word(match[0], name, start, level.ends[last], arguments)


def _in_phrase(
    draft: Draft, level: Level, phrase: re.Match[str], declared: set[int]
) -> Iterator[Mask]:
    """Mask the macros that are statements, and then those of the declaration that follows."""
    text, after = draft.text, level.shape[phrase.end()]
    words = [*_words(text, level, phrase)]
    before = level.shape[phrase.start() - 1]
    in_list = before in "(,"
    if not in_list:
        count = _count_statements(draft, words, after)
        for i, word in enumerate(words[:count]):
            # As the whole body of an `if`, a macro must leave a statement behind.
            is_body = before in "Pe" and not i and after != "{" and not _LOOP.search(word.name)
            yield from hide(text, word.start, word.end, MACRO, b"x;" if is_body else b"")
        words = words[count:]
        if count := _count_old_style_head(text, words):
            yield from _in_declaration(draft, words[:count], "{", declared, in_list=False)
            words = words[count:]
    yield from _in_declaration(draft, words, after, declared, in_list=in_list)


def _in_declaration(
    draft: Draft, words: list[_Word], after: str, declared: set[int], *, in_list: bool
) -> Iterator[Mask]:
    """Mask the names that a declaration has beyond one type and one declarator."""
    text = draft.text
    name = _declarator(words, after)
    type_ = _type(words[:name], words[name:], after)
    is_function = name < len(words) and words[name].shape[-1] == "P"
    if is_function and type_ >= 0 and not in_list and (arguments := words[name].arguments):
        declared.add(arguments.starts[0])
    if not _SIDE_BY_SIDE.search("".join(word.shape for word in words)):
        return  # `A * B * c` is a product
    for word in words:
        if word.shape == "d" and word.arguments and word.arguments.shape[1] == "M":
            yield from _hide_tokens(draft, word.arguments, 1, 2)  # `int (CALL *f)(void)`
    # `int f NO_EXPANSION(int a) {` is a function, but `int n GUARDED_BY(m) {0};` is not.
    has_body = after == "{" and not _INITIALIZER.match(text, words[-1].end)
    if has_body and not is_function and name < len(words) - 1:
        words[-1] = words[-1]._replace(end=words[-1].start + len(words[-1].name))
    surplus = [
        i for i, word in enumerate(words) if word.shape[0] in "Mn" and i not in (name, type_)
    ]
    plain = [i for i in surplus if words[i].shape[0] == "n"]
    if plain and not _may_be_plain(words, plain, type_, is_function and after == "{", text):
        return
    for i in surplus:
        leads = not in_list and i < name and i < len(surplus) and surplus[i] == i
        yield from hide(text, words[i].start, words[i].end, MACRO, leads=leads)
    if type_ >= 0 and words[type_].shape == "MP" and not _takes_a_type(words[type_]):
        yield from hide(text, words[type_].start, words[type_].end, MACRO, b"x")  # `LIST(a, b) x;`


def _takes_a_type(word: _Word) -> bool:
    return bool(word.arguments and re.fullmatch(r"\(q*(?:t+|c?[Mn])[q*]*\$", word.arguments.shape))


def _count_statements(draft: Draft, words: list[_Word], after: str) -> int:
    """Count the words at the start of a phrase that are macros for whole statements or loops."""
    text, count = draft.text, 0
    macros = 0
    for word in words:
        is_loop = word.shape == "nP" and _LOOP.search(word.name)
        if not (word.shape[0] == "M" or is_loop or word.name == b"forever"):
            if not macros and _is_generator(draft, word):
                return 1
            break
        macros += 1
    if macros == len(words):
        if after in "}#ikeNT$":
            return macros
        if after == "{" and not _is_definition(draft, words):
            return macros
    for i, word in enumerate(words[: min(macros, len(words) - 1)]):
        breaks = text.count(b"\n", word.end, words[i + 1].start)
        rest = "".join(word.shape for word in words[i + 1 : i + 4])
        # What follows starts a statement that declares nothing: `f(x);`, `a = 1;` or `*p = 1;`.
        is_plain = re.fullmatch(r"\*?[Mn][PA]*", rest) and after not in "{:"
        if (
            (word.arguments and _LOOP.search(word.name) and (breaks or is_plain))
            or (breaks and (_OWN_STATEMENT.search(word.name) or breaks > 1))
            or (breaks and is_plain and (word.arguments or after not in ";,"))
            or (is_plain and after in ".o+-<")
        ):
            count = i + 1
    return count


def _is_generator(draft: Draft, word: _Word) -> bool:
    """Say whether a word is a call with a paragraph to itself, and outside any function."""
    return (
        word.shape == "nP"
        and b"_" in word.name
        and draft.text[word.start - 1 : word.start] == b"\n"
        and draft.text.startswith(b"\n\n", word.end)
        and all(node.type != "compound_statement" for node in draft.path_to(word.start)[:8])
    )


def _count_old_style_head(text: bytes, words: list[_Word]) -> int:
    """Count the words up to ``f(a, b)`` if a declaration of `a` or `b` follows, or give 0."""
    for i, word in enumerate(words[:-2]):
        if (names := word.arguments) and re.fullmatch(r"\((?:[Mn],)*[Mn]\$", names.shape):
            parameters = {text[a:b] for a, b in zip(names.starts, names.ends, strict=True)}
            if any(w.name in parameters or w.shape == "d" for w in words[i + 2 : i + 8]):
                return i + 1 if i else 0
    return 0


def _is_definition(draft: Draft, words: list[_Word]) -> bool:
    """Say whether macro-like words before a brace are a function's head, and not a loop's."""
    if len(words) > 1:
        return not _LOOP.search(words[-1].name) and any(
            word.arguments or len(words) == 2 for word in words[1:]
        )
    arguments = words[0].arguments
    if arguments and _SIDE_BY_SIDE.search(arguments.shape) and not _LOOP.search(words[0].name):
        return True  # the constructor of a class that is named in capitals
    parent = draft.path_to(words[0].start)[-2]
    return parent.type in ("function_declarator", "compound_literal_expression") and not (
        draft.has_error(words[0].start, words[0].end)
    )


def _declarator(words: list[_Word], after: str) -> int:
    """Give the place of the word that is declared, or the phrase's length if there is none."""
    shapes = [word.shape for word in words]
    if "d" in shapes:
        return shapes.index("d")
    calls = [i for i, word in enumerate(words) if word.shape == "nP" and word.name != b"decltype"]
    if calls:  # parameters hold no number, unlike the arguments in `printflike(1, 2) log(...)`
        return next((i for i in calls if (a := words[i].arguments) and a.shape[1] != "0"), calls[0])
    # It follows every star and at least one word that can be a type.
    first = next((i for i, shape in enumerate(shapes) if shape[0] in "Mntc"), len(words))
    last = max([first, *(i for i, shape in enumerate(shapes) if shape[0] in "tc*&")])
    names = [i for i in range(last + 1, len(words)) if shapes[i][0] in "Mn"]
    plain = [i for i in names if shapes[i] == "n"]
    if plain and (plain[-1] == names[-1] or _VARIABLE.fullmatch(words[plain[-1]].name)):
        return plain[-1]
    if plain and (last > first or shapes[first][0] != "M" or len(plain) > 1):
        return plain[-1]
    names = [i for i in names if not plain or i > plain[-1]]
    return next((i for i in names if shapes[i] == "MP"), names[-1] if names else len(words))


def _type(words: list[_Word], rest: list[_Word], after: str) -> int:
    """Give the place of the type among the words before a declarator, or -1 if there is none."""
    if rest and (
        re.search(rb"~|\boperator\s+(?!new|delete)\w|\b(\w+)::\1$", rest[0].name)
        or (after == ":" and rest[0].arguments)
        or any(word.name == b"explicit" for word in words)
    ):
        return -1  # a destructor, a conversion or a constructor

    def likeness(i: int) -> tuple[int, bool, bool, bool, int]:
        word = words[i]
        rank = "Mnct".index(word.shape[0])
        is_typedef = word.name.endswith(b"_t") or word.name == b"decltype"
        return rank, is_typedef, not _NO_TYPE.search(word.name), not word.arguments, i

    stars = next((i for i, word in enumerate(words) if word.shape in "*&"), len(words))
    return max((i for i in range(stars) if words[i].shape[0] in "Mnct"), key=likeness, default=-1)


def _may_be_plain(
    words: list[_Word], plain: list[int], type_: int, is_definition: bool, text: bytes
) -> bool:
    """Say whether a name in small letters can be a macro, and not a missing semicolon.

    That holds for one such name in a function's head, or before what is surely a type.
    """
    if len(plain) > 1 or type_ < 0:
        return False
    word, kind = words[plain[0]], words[type_]
    if _QUALIFIER.search(word.name) or (word.arguments and word.arguments.shape[1] == "0"):
        return True
    if plain[0] > type_:
        return is_definition
    if re.search("[tcn]", "".join(word.shape for word in words[: plain[0]])):
        return False
    return is_definition or (
        word.shape == "n"
        and (
            kind.shape[0] in "tc"
            or kind.name.endswith(b"_t")
            or words[type_ - 1].shape == "q"
            or (text.endswith(b"))", 0, words[-1].end) and words[-1].shape == "MP")
        )
    )
