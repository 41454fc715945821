"""Javadoc and its heirs, JSDoc and PHPDoc: a description, then tags that start with ``@``."""

import re

from prufer.corpus.summaries.markup import (
    first_paragraph,
    uncommented,
    without_html,
    without_markdown,
)
from prufer.corpus.summaries.sentences import GUARD, UNKNOWN, literal

# Braces nest to a fixed depth, which keeps the time linear where they are never closed.
_BALANCED = r"(?:[^{}]++|\{" * 5 + r"[^{}]*+" + r"\})*+" * 5
_INLINE_TAG = re.compile(rf"\{{@(\w++)\s*+(?:({_BALANCED})\}})?")
_REFERENCE = re.compile(r"((?:[^\s(|]++|\([^()]*+\))*+)[\s|]*+")
_LINKS = ("link", "linkplain", "linkcode", "see", "value")
_LABELLED_LINK = re.compile(r"\[([^\[\]]++)\]\{@link[^{}]*+\}")
_BLOCK_TAG = re.compile(r"^[ \t]*+@[a-zA-Z]|\s@(?:param|returns?|throws)\b", re.MULTILINE)
_DESCRIPTION = re.compile(r"^[ \t]*+@(?:summary|description|desc)\b", re.MULTILINE)
_UNICODE_ESCAPE = re.compile(r"(?<!\\)\\u++([0-9a-fA-F]{4})")


def javadoc(doc: str) -> str:
    """Give the first paragraph of a Javadoc comment, in HTML or, after ``///``, in Markdown."""
    text = first_paragraph(uncommented(doc), _BLOCK_TAG)
    if "\\u" in text:
        text = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    text = _INLINE_TAG.sub(_inline, text)
    return without_markdown(text) if doc.startswith("//") else without_html(text)


def jsdoc(doc: str) -> str:
    """Give the first paragraph of a JSDoc or PHPDoc comment, or of its description tag."""
    text = uncommented(doc)
    paragraph = first_paragraph(text, _BLOCK_TAG) or first_paragraph(
        "".join(_DESCRIPTION.split(text, 1)[1:]), _BLOCK_TAG
    )
    return without_markdown(_INLINE_TAG.sub(_inline, _LABELLED_LINK.sub(r"\1", paragraph)))


def _inline(tag: re.Match[str]) -> str:
    name, body = tag[1], tag[2] or ""
    if name in ("code", "literal"):
        return literal(body)
    if name.lower() == "inheritdoc":
        return UNKNOWN
    if name in _LINKS:
        _, target, body = _REFERENCE.split(body, 1)
        if not body:
            return literal(target if "://" in target else target.lstrip("#").replace("#", "."))
    body = _INLINE_TAG.sub(_inline, body.rstrip()) if "{" in body else body.rstrip()
    if name == "return":
        return f"Returns {body.removesuffix('.')}.<p>"
    if name == "summary":
        return body.replace(".", "." + GUARD) + "<p>"
    return "" if name == "internal" else body
