"""What the Java grammar refuses or misreads, and how that is mended."""

import re
from collections.abc import Iterator

from prufer.languages.mending import Draft, Hidden, Mask, Mends, Misreading
from prufer.languages.patterns import pattern

# `(a.b) -` or `(a & b) +`, where the parenthesis follows no name but a keyword.
_MAYBE_NO_CAST = pattern(
    rb"\((?=[\w\s.&$\x80-\xff]++\)\s*+(?:[-+]|/[*/]))(?:(?<!\w\()(?<!\w \()"
    + b"".join(
        rb"|(?<=%b\()|(?<=%b \()" % (word, word)
        for word in (b"return", b"case", b"yield", b"assert")
    )
    + b")"
)
# Currency signs, and packages named like a contextual keyword.
_REFUSED_IN_NAMES = pattern(
    rb"\xc2[\xa2-\xa5]|\xe2\x82[\xa0-\xbf]|\b(?:module|open|record|sealed|with)(?= ?\.)"
)
_APART = pattern(rb">(?= >)")
_TYPE_NAMES = ("type_identifier", "scoped_type_identifier")

_NAMED_KEYWORDS = b"true false null this super void boolean".split()
_ESCAPE = pattern(rb"\\u++(00[2-7][0-9a-fA-F])")
# A word or an operator that is spelled with at least one escape.
_LETTER = rb"\\u++00(?:[46][1-9a-fA-F]|[57][0-9aA])"
_SIGN = rb"\\u++00(?:2[15689b-eB-E]|2[aAfF]|3[a-fA-F]|5[bdeBDE]|7[b-eB-E])"
_ESCAPED = pattern(
    rb"(?<![\w$\\])\w*+(?:%b\w*+)++|(?<![-+*/%%&|^!<>=\\])[-+*/%%&|^!<>=]*+(?:%b[-+&|<>=]*+)++"
    % (_LETTER, _SIGN)
)


def _join_shifts(text: bytes) -> bytes:
    """Read ``> >`` as ``>>``, which datasets that javalang tokenised spell apart."""
    return text.replace(b"> > >", b">>>  ").replace(b"> >", b">> ") if _APART.search(text) else text


def _false_casts(draft: Draft) -> Iterator[Mask]:
    """Find where the grammar takes ``(p & q) + z`` or ``(a) - b * c`` for a cast.

    Java casts a signed operand to primitive types alone. So what is in the parentheses is parsed
    apart, and a zero stands in for it.
    """
    text = draft.text
    for match in _MAYBE_NO_CAST.finditer(text):
        cast = draft.path_to(match.start())[-2:][0]
        if cast.type != "cast_expression" or cast.start_byte != match.start() or cast.has_error:
            continue
        types, value = cast.children_by_field_name("type"), cast.children[-1].start_byte
        signed = text[value] in b"+-" and text[value + 1] != text[value]
        if signed and all(node.type in _TYPE_NAMES for node in types):
            start, end = types[0].start_byte, types[-1].end_byte
            if statement := draft.parse_apart(start, end, b";"):
                yield Mask(Hidden(start, end, tree=statement.children[0]), b"0")


def _refused_names(draft: Draft) -> Iterator[Mask]:
    for match in draft.matches(_REFUSED_IN_NAMES):
        yield Mask(Hidden(*match.span()), b"$" * len(match[0]), returns=False)


def _escaped_tokens(draft: Draft) -> Iterator[Mask]:
    """Translate the Unicode escapes in a token, as a compiler does before it reads any."""
    for match in draft.matches(_ESCAPED):
        token = _ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), match[0])
        is_name = re.match(rb"\w", token) and not _is_keyword(draft, token)
        if draft.is_code(match.start()) and not is_name and token[:2] not in (b"//", b"/*"):
            yield Mask(Hidden(*match.span()), token)


def _is_keyword(draft: Draft, word: bytes) -> bool:
    grammar = draft.parse(b"").language
    return word in _NAMED_KEYWORDS or grammar.id_for_node_kind(word.decode(), False) is not None


MENDS = Mends(
    respell=_join_shifts,
    misread=(Misreading(_MAYBE_NO_CAST, _false_casts),),
    refused=(_refused_names, _escaped_tokens),
)
