"""Splitting a summary into tokens, and joining tokens into a sentence.

Stored runs and published scores depend on these rules, so a change needs a new ``TOKENIZER``.
"""

from collections.abc import Iterable

import regex

TOKENIZER = "prufer-2"

# Scripts that put no spaces between words: those of Chinese and Japanese, with the mark for a long
# vowel, and Unicode's line-break class for Thai, Lao, Khmer and Burmese.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=Complex_Context}"
_WIDE_PUNCTUATION = r"、。「」『』！（），：；？"

# An acronym keeps a single small letter, so that URLs and IPv6 stay whole.
_CASE_CHANGE = regex.compile(r"(?<=\p{Ll}\d?)(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})")
_TOKEN = regex.compile(rf"[^\W{_UNSPACED}]+|[{_UNSPACED}]\p{{M}}*|\S")
_NEEDLESS_SPACE = regex.compile(
    r" (?=[.,;:!?%)\]}])|(?<=[(\[{#@]) |(?<=\w) (?=[-/] \w|' (?:s|t|re|ll|ve)\b|\( \))"
    r"|(?<=\w [-/]) (?=\w)|(?<=\w ') (?=(?:s|t|re|ll|ve)\b)|(?<=\d \.) (?=\d)"
    rf"|(?<=[{_UNSPACED}]\p{{M}}*) (?=[{_UNSPACED}])| (?=[{_WIDE_PUNCTUATION}])"
    rf"|(?<=[{_WIDE_PUNCTUATION}]) "
)


def tokenize(text: str) -> list[str]:
    """Split a summary into lower-case words and punctuation marks.

    Camel-case names are split into their words. In scripts that put no spaces between words, such
    as Chinese, Japanese and Thai, each character is a token. Text that is already tokenised, such
    as TL-CodeSum's, stays as it is.

    Args:
        text: The summary.

    Returns:
        The tokens. None of them holds white space.

    >>> tokenize("Throws an IOException (see getURLs).")
    ['throws', 'an', 'io', 'exception', '(', 'see', 'get', 'urls', ')', '.']
    >>> tokenize("返回URL。")
    ['返', '回', 'url', '。']
    """
    tokens: list[str] = _TOKEN.findall(" ".join(_CASE_CHANGE.sub(" ", text).lower().split()))
    return tokens


def detokenize(tokens: Iterable[str]) -> str:
    """Join tokens into a sentence that starts with a capital.

    Args:
        tokens: Tokens as `tokenize` gives them.

    Returns:
        The sentence, without the spaces that a writer would leave out. Capitals that `tokenize`
        removed from within the sentence do not come back.

    >>> detokenize("gives the kiln ' s read - only log ( if any ) .".split())
    "Gives the kiln's read-only log (if any)."
    """
    text: str = _NEEDLESS_SPACE.sub("", " ".join(tokens))
    return text[:1].upper() + text[1:]
