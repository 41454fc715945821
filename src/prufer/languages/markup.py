"""Tools that turn a doc into plain text: they resolve comment marks, HTML and Markdown."""

import html
import re

from prufer.languages.patterns import pattern

GUARD = "\0"
"""Follows a character that is neither markup nor the end of a sentence. No source holds one."""
UNKNOWN = "\1"
"""Stands for text that lies elsewhere. A sentence that holds it is no summary."""

_GUARDED = str.maketrans({mark: mark + GUARD for mark in ".?!<&*_`[]\\@%#+{()"})
_STARS = pattern(r"\n[ \t]*+\*++")
_MARKS = pattern(r"^[ \t]*+(?://[/!]?|#++|=begin.*|=end.*)", re.MULTILINE)
_RULE = r"[-=*#/~_]{3,}+[ \t]*+"
# What may stand before the text: ruled lines, with or without a title, and words for a tool. Then
# a name or a signature that stands as a title, a bullet, or Doxygen's command for the summary.
_PREAMBLE = pattern(
    rf"\s*+(?:(?:{_RULE}(?:\n[ \t]*+\w++(?: \w++){{0,2}}\s*+{_RULE}(?=\s*+\w)"
    rf"|\w[\w ,.&/]*+{_RULE})?"
    r"|[a-z]++:[a-z][\w=:,-]*+)(?:\n\s*+|\Z))*+"
    r"(?:(?:(?:[\w, ]++= )?[\w.]++\([^\n()]*+\)(?: *+-+>.*+)?|[a-z]++[A-Z_]\w*+)"
    r"[ \t]*+\n\s*+(?=[A-Z][a-z]*+ )|1\. |[-*.] |[@\\](?:brief|short)\b:?\s*+)?"
)
SECTION_NAMES = (
    "Args|Arguments|Keyword [Aa]rg(?:ument)?s|Kwargs|Attributes|Params?|Parameters?|Inputs?"
    "|Outputs?|Returns?|Return [Vv]alues?|Yields?|Raises?|Throws|Exceptions|Examples?|Usage"
    "|Notes?|Warnings?|See [Aa]lso|References?|Requires|Preconditions?|Since|Deprecated"
    "|Authors?|Todo"
)
"""The words that, before a colon, start a section of a doc."""
_PARAGRAPH_END = pattern(
    rf"\n(?:[ \t]*+(?:\n|{_RULE}$|(?=[A-Z])(?i:{SECTION_NAMES}|FIXME|XXX)(?:\(\w++\))? ?:(?!:)"
    r"|\\(?:param|returns?|throws?)\b|\. |\w++ ?: .*+\n[ \t]*+\w++ ?: )"
    r"|(?<=:\n)[ \t]*+(?:[-*]|1\.) )",
    re.MULTILINE,
)
# Authors often end a sentence with its line alone. Some words have a capital only at the start of
# one. Any other capital starts one if the line above was broken before it was full.
_NEW_SENTENCE = pattern(
    r"\n[ \t]*+(?:(?:Returns?|Use[sd]?|See|The|If) |E\.g\.|https?://|(?:Th(?:is|ese|ere)|Its?|An"
    r"|A(?! (?:and|or|is) )|We|You|When|Since|For|In|On|By|Otherwise|Only|Also|All|No|Not"
    r"|Note|Should|Must|Will|Can|May|Do|Does|Useful|Call(?:s|ed|er)|Throws|Raises|Defaults"
    r"|Assumes|Expects|Requires|Accepts|Takes|Allows|Based|Please)[ ,']++[^A-Z]"
    r"|return (?:true|false|0|-1) (?:if|on|when) |(?P<word>[A-Z][a-z]++ )(?=(?P<rest>[a-z].*+)))"
)
_UNFINISHED = pattern(
    r"(?:[,:;(=/\"'-]|<\w++>|\b(?:an?|the|of|to|in|on|by|for|from|with|and|or|as|at|is|if"
    r"|than|see|per|named|called|given|specified|current|new|this|each|that|which|whether|when"
    r"|then|between|into|its|we|will|should|must|may|can))\s*+\Z"
)
_A_STOP = pattern(r"[.?!](?!\S)")
_BROKEN_WORD = pattern(r"-(?<=[a-z]-)\n[ \t]*+(?!(?:and|or|to) )(?=[a-z])")

_BLOCKS = "p|pre|h[1-6]|ul|ol|dl|table|blockquote|hr|div"
_INLINE = "a|b|i|u|s|em|strong|code|tt|var|samp|kbd|cite|dfn|span|font|small|big|img|abbr|q"
_ATTRIBUTES = r"(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>"
_BLOCK = pattern(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}", re.IGNORECASE)
# `List<B>` and `Pair<A>` are types, whatever HTML calls them.
_TAG = pattern(rf"<(?!(?<=\w<)[A-Z]>)/?(?i:{_INLINE}){_ATTRIBUTES}|<!--[^<>]*+>")
_BREAK = pattern(r"</?(?:br|li|dd|dt)\s*+/?>", re.IGNORECASE)
_CODE_ELEMENT = pattern(r"<(code|tt)>([^<&]*+)</\1>")
_SCRIPT = pattern(r"<(sup|sub)>([^<]*+)</\1>", re.IGNORECASE)
_ENTITY = pattern(r"&(?:\w{2,31}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")

_CODE_SPAN = pattern(r"``((?:[^`]|`(?!`))++)``|`([^`]++)`")
_LINK = pattern(
    r"(?<![\w\]])\[(?!\0)((?:[^\[\]]|[\[\]]\0)++)\](?:\((?:[^()\s]|\([^()\s]*+\))*+\)"
    r"|\[[^\[\]]*+\])"
)
_EMPHASIS = pattern(
    r"(?<![^\s(\"])(\*\*?|_)(?=\w)((?:[^*_\0]|(?<=\w)_(?=[^\W_]))++)(?<=\S)\1(?![\w*])"
)
_NAME_LINK = pattern(r"(?<![\w\]])\[(`[^`\[]++`|\*?(?:\w++(?:\.|::))*+[A-Z][a-z]\w*+)\](?![(\[\w])")


def literal(text: str) -> str:
    """Keep code or quoted text from being read as markup, or as the end of a sentence."""
    return text if text.isalnum() else text.translate(_GUARDED)


def uncommented(doc: str) -> str:
    """Take the comment marks off a block comment or a run of line comments."""
    if doc.startswith("/*"):
        return _STARS.sub("\n", doc[2:].removesuffix("*/").strip("*").removeprefix("!"))
    return _MARKS.sub("", doc)


def first_paragraph(text: str, end: re.Pattern[str] | None = None) -> str:
    """Give the text up to its first blank line, list or section, or up to a match of `end`."""
    text = _PARAGRAPH_END.split(_PREAMBLE.split(text, 1)[1], 1)[0]
    if end and (match := end.search(text)):
        text = text[: match.start()]
    if (line := _NEW_SENTENCE.search(text)) and _starts_sentence(text, line):
        text = text[: line.start()]
    return _BROKEN_WORD.sub("-", text) if "-\n" in text else text


def _starts_sentence(text: str, line: re.Match[str]) -> bool:
    above = text[: line.start()].rpartition("\n")[2].strip()
    if " " not in above or above[-1] == "." or _UNFINISHED.search(above, max(len(above) - 10, 0)):
        return False
    if not line["word"] or len(above) < len(line["rest"]):
        return True
    # In a text without any stop, a word such as "Keeps" is more often a verb than a name.
    return line["word"].endswith("s ") and not _A_STOP.search(text)


def without_html(text: str) -> str:
    """Give the plain text of the first block. Only HTML's own tags go, so ``Set<T>`` stays."""
    if "<" in text:
        text = _TAG.sub("", _CODE_ELEMENT.sub(lambda code: literal(code[2]), text))
    if "<" in text:
        text = _SCRIPT.sub(_script, text)
        text = next(filter(str.strip, _BLOCK.split(_BREAK.sub(" ", text))), "")
    # Unlike a browser, this asks for an entity's semicolon: `&copy` is code.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _script(element: re.Match[str]) -> str:
    mark, text = "^" if element[1].lower() == "sup" else "_", element[2].strip()
    if text in ("st", "nd", "rd", "th"):
        return text
    return mark + (text if text.isalnum() else f"({text})")


def without_code_spans(text: str) -> str:
    """Give what stands between backticks as it is."""
    return _CODE_SPAN.sub(lambda span: literal(span[1] or span[2]), text)


def without_emphasis(text: str) -> str:
    """Take the stars and underscores from around words."""
    return _EMPHASIS.sub(r"\2", text)


def without_markdown(text: str) -> str:
    """Give the plain text of a paragraph of Markdown."""
    return without_html(without_emphasis(_LINK.sub(r"\1", without_code_spans(text))))


def without_name_links(text: str) -> str:
    """Take the brackets off a link that is only a name, such as ``[io.Reader]``."""
    return _NAME_LINK.sub(r"\1", text)


def plain(doc: str) -> str:
    """Give the first paragraph of a comment that has no markup."""
    return first_paragraph(uncommented(doc))
