"""Javadoc and its heirs, JSDoc and PHPDoc: a description, then tags that start with ``@``."""

import re

from prufer.corpus.summaries.markup import (
    first_paragraph,
    uncommented,
    without_html,
    without_markdown,
)
from prufer.corpus.summaries.sentences import UNKNOWN, literal

# Braces nest to a fixed depth, which keeps the time linear where they are never closed.
_BALANCED = r"(?:[^{}]++|\{" * 5 + r"[^{}]*+" + r"\})*+" * 5
_INLINE_TAG = re.compile(rf"\{{@(\w++)\s*+({_BALANCED})\}}")
_REFERENCE = re.compile(r"((?:[^\s(|]++|\([^()]*+\))*+)[\s|]*+(.*)", re.DOTALL)
_BLOCK_TAG = re.compile(r"^[ \t]*+@[a-zA-Z]|\s@(?:param|returns?|throws)\b", re.MULTILINE)
_DESCRIPTION = re.compile(r"^[ \t]*+@(?:summary|description|desc)\b", re.MULTILINE)


def javadoc(doc: str) -> str:
    """Give the first paragraph of a Javadoc comment."""
    return without_html(_INLINE_TAG.sub(_inline, first_paragraph(uncommented(doc), _BLOCK_TAG)))


def jsdoc(doc: str) -> str:
    """Give the first paragraph of a JSDoc or PHPDoc comment."""
    text = uncommented(doc)
    paragraph = first_paragraph(text, _BLOCK_TAG) or first_paragraph(
        "".join(_DESCRIPTION.split(text, 1)[1:]), _BLOCK_TAG
    )
    return without_markdown(_INLINE_TAG.sub(_inline, paragraph))


def _inline(tag: re.Match[str]) -> str:
    name, body = tag.groups()
    if name in ("code", "literal"):
        return literal(body)
    if name.lower() == "inheritdoc":
        return UNKNOWN
    if name in ("link", "linkplain", "linkcode", "see", "value") and (
        link := _REFERENCE.match(body)
    ):
        if link[2]:
            return _INLINE_TAG.sub(_inline, link[2].rstrip())
        return literal(link[1].lstrip("#").replace("#", "."))
    body = _INLINE_TAG.sub(_inline, body.rstrip())
    if name == "return":
        return f"Returns {body}."
    return f"{literal(body)}<p>" if name == "summary" else body
