"""The conventions that are prose with light markup: docstrings, Go, RDoc and rustdoc."""

import re

from prufer.corpus.summaries.markup import (
    first_paragraph,
    uncommented,
    without_code_spans,
    without_emphasis,
    without_html,
    without_markdown,
)
from prufer.corpus.summaries.sentences import literal

_SECTION = re.compile(
    r"^[ \t]*+(?:>>>|\.\. |@\w|:\w[\w *]*+:(?!`|\w++:`)"
    r"|(?:Arg(?:ument)?s|Parameters|Returns?|Yields|Raises|Examples?|Notes?|See Also)"
    r"(?::[ \t]*+$|[ \t]*+\Z))",
    re.MULTILINE,
)
_ROLE = re.compile(r":(?:\w++:){1,2}`(?:~(?:\w*+\.)*+|[!.])?")
_TARGET = re.compile(r"(?<=\S)\s++<[^<>`]++>`_{0,2}|(?<=\S)`__?(?!\w)")

_NAME_LINK = re.compile(
    r"(?<![\w\]])\[(`[^`\[]++`|\*?(?:\w++(?:\.|::))*+[A-Z][a-z]\w*+)\](?![(\[\w])"
)
_HEADING = re.compile(r"^[ \t]*+(?:#++ |```|\[[^\[\]\n]++\]: )", re.MULTILINE)

_RDOC_HIDDEN = re.compile(
    r"^--++$(?s:.*?)(?:^\+\+$|\Z)"
    r"|^[ \t]*+:?call-seq:.*+(?:\n[ \t]*+(?=\n[ \t]{2}))?(?:\n[ \t]*+\S.*+)*+"
    r"|^[ \t]*+(?::[a-z_-]++:(?!\S).*+)",
    re.MULTILINE,
)
_RDOC_DESCRIPTION = re.compile(r"\A\s*+=(?s:.*?)^ ?=++ Description$", re.MULTILINE)
_RDOC_SECTION = re.compile(r"^[ \t]*+(?:@[a-z!]|=++ ?\w|\(see \S+\)$|\{include:)", re.MULTILINE)
_RDOC_CODE = re.compile(r"(?<![\w+])\+([^\s+]++)\+(?!\w)|\{((?:[A-Z#]|::)[\w:#.?!=]*+)\}(?!\[)")
_RDOC_LINK = re.compile(
    r"\{([^{}]++)\}\[[^\[\]]++\]|\[(?:rdoc-ref|https?):[^\[\]]*+\]|\\(?=[A-Z#])"
)


def docstring(doc: str) -> str:
    """Give the first paragraph of a Python docstring, less its reStructuredText."""
    text = first_paragraph(doc, _SECTION)
    if "`" in text:
        text = without_code_spans(_TARGET.sub("`", _ROLE.sub("`", text)))
    return without_emphasis(text)


def godoc(doc: str) -> str:
    """Give the first paragraph of a Go comment."""
    return _NAME_LINK.sub(r"\1", first_paragraph(uncommented(doc)))


def rdoc(doc: str) -> str:
    """Give the first paragraph of an RDoc or YARD comment, past any calling sequences."""
    text = _RDOC_DESCRIPTION.sub("", _RDOC_HIDDEN.sub("", uncommented(doc)))
    text = first_paragraph(text, _RDOC_SECTION)
    text = _RDOC_CODE.sub(lambda code: literal(code[1] or code[2]), without_code_spans(text))
    return without_html(without_emphasis(_RDOC_LINK.sub(r"\1", text)))


def rustdoc(doc: str) -> str:
    """Give the first paragraph of a Rust doc comment."""
    return without_markdown(_NAME_LINK.sub(r"\1", first_paragraph(uncommented(doc), _HEADING)))
