"""Finding the macros that stand for a whole statement or for the head of a loop."""

import re
from itertools import pairwise, takewhile

from prufer.languages.c.shapes import SIDE_BY_SIDE, Word
from prufer.languages.mending import Draft
from prufer.languages.patterns import pattern

STATEMENT_STARTS = "}#ikeNT$"
"""The letters before which a statement must have ended."""

LOOP = pattern(rb"(?i)each|loop|iter|forall|forever|repeat|(?:\b|_)for(?:\b|_)")
_FOR_EACH = pattern(rb"\w*for_?each\w*|forever")
_GOES_ON = pattern(rb"\s*+[;,.)]")
_OWN_STATEMENT = pattern(rb"BEGIN|END|DECLARE|DEFINE|PUSH|POP|IGNORE|^Q_(?:OBJECT|GADGET|PROPERTY)")


def count_statements(draft: Draft, words: list[Word], after: str) -> int:
    """Count the macros at the start of a phrase that are no part of what follows them."""
    if _is_generator(draft, words[0]) or (after == "{" and _heads_a_block(draft, words)):
        return 1
    macros = len([*takewhile(lambda word: _is_macro(word, after), words)])
    if macros == len(words) and (
        after in STATEMENT_STARTS or (after == "{" and not _is_definition(draft, words))
    ):
        return macros
    count = 0
    for i, (word, following) in enumerate(pairwise(words[: macros + 1])):
        breaks = draft.text.count(b"\n", word.end, following.start)
        rest = "".join(word.shape for word in words[i + 1 : i + 4])
        # What follows may be a statement that declares nothing: `f(x);`, `a = 1;` or `*p = 1;`.
        is_plain = re.fullmatch(r"\*?[Mn][PA]*", rest) and after not in "{:"
        if (
            (word.arguments and LOOP.search(word.name) and (breaks or is_plain))
            or (breaks and (_OWN_STATEMENT.search(word.name) or breaks > 1))
            # `DECLARE(Name)`, before that class's constructor
            or (breaks and draft.text.endswith(b"(%b)" % following.name, 0, word.end))
            or (breaks and is_plain and (word.arguments or after not in ";,"))
            or (is_plain and after in ".o+-<")
        ):
            count = i + 1
    return count


def _is_macro(word: Word, after: str) -> bool:
    return word.shape[0] == "M" or (after != "}" and _FOR_EACH.fullmatch(word.name) is not None)


def is_in_block(draft: Draft, word: Word) -> bool:
    """Say whether a word seems to lie in a function's body."""
    return any(node.type == "compound_statement" for node in draft.path_to(word.start)[-8:])


def _heads_a_block(draft: Draft, words: list[Word]) -> bool:
    """Say whether words are like ``with_lock(a, b)`` inside a function, which needs no name."""
    word = words[0]
    is_call = len(words) == 1 and word.shape == "nP" and re.fullmatch(rb"\w+_\w+", word.name)
    return bool(is_call) and is_in_block(draft, word)


def _is_generator(draft: Draft, word: Word) -> bool:
    """Say whether a word is a call with a paragraph to itself, and outside any function."""
    return (
        word.shape == "nP"
        and b"_" in word.name
        and draft.text[word.start - 1 : word.start] == b"\n"
        and draft.text.startswith(b"\n\n", word.end)
        and not is_in_block(draft, word)
    )


def _is_definition(draft: Draft, words: list[Word]) -> bool:
    """Say whether macro-like words before a brace are a function's head, and not a loop's."""
    if LOOP.search(words[-1].name) and (len(words) > 1 or is_in_block(draft, words[0])):
        return False
    if len(words) > 1:
        return len(words) == 2 or any(word.arguments for word in words[1:])
    word = words[0]
    if word.arguments and SIDE_BY_SIDE.search(word.arguments.shape) and not LOOP.search(word.name):
        return True  # the constructor of a class that is named in capitals
    parent = draft.path_to(word.start)[-2:][0]
    if parent.type == "compound_literal_expression":  # `POINT{1, 2}`
        return not parent.has_error and bool(_GOES_ON.match(draft.text, parent.end_byte))
    return parent.type == "function_declarator" and not draft.has_error(word.start, word.end)
