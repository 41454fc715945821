"""Docs in the manner of Javadoc: a description, then tags that start with ``@``."""

import re

from prufer.languages.markup import (
    GUARD,
    UNKNOWN,
    first_paragraph,
    literal,
    uncommented,
    without_markdown,
)
from prufer.languages.patterns import pattern

# Braces nest to a fixed depth, which keeps the time linear where they are never closed.
_BALANCED = r"(?:[^{}]++|\{" * 5 + r"[^{}]*+" + r"\})*+" * 5
_INLINE_TAG = pattern(rf"\{{@(\w++)\s*+(?:({_BALANCED})\}})?")
_REFERENCE = pattern(r"((?:[^\s(|]++|\([^()]*+\))*+)[\s|]*+")
_LINKS = ("link", "linkplain", "linkcode", "see", "value")
_LABELLED_LINK = pattern(r"\[([^\[\]]++)\]\{@link[^{}]*+\}")
_BLOCK_TAG = pattern(
    r"\n[ \t]*+@[a-zA-Z]|@(?:(?<=\A@)[a-zA-Z]|(?<=\s@)(?:param|returns?|throws)\b)"
)
_DESCRIPTION = pattern(r"^[ \t]*+[@\\](?:summary|description|desc|brief)\b:?", re.MULTILINE)
# These tags take no text, so what follows them is the description.
_FLAGS = pattern(
    r"\A(?:\s*+@(?:(?:public|private|protected|internal|hidden|static|async|override|abstract|api"
    r"|constructor|experimental|beta|alpha|ignore)|(?:name|function|method|access) \S++) *+\n)++"
)


def description(text: str) -> str:
    """Give the first paragraph of a comment's text, which ends at the first tag."""
    return first_paragraph(text, _BLOCK_TAG)


def without_inline_tags(text: str) -> str:
    """Put what a reader would see in place of ``{@code x}``, ``{@link x}`` and their like."""
    return _INLINE_TAG.sub(_inline, text)


def tagged_markdown(doc: str) -> str:
    """Give the first paragraph of a comment in Markdown with tags, or of its description tag."""
    text = uncommented(doc)
    paragraph = description(_FLAGS.sub("", text)).strip() or description(
        "".join(_DESCRIPTION.split(text, 1)[1:])
    )
    return without_markdown(without_inline_tags(_LABELLED_LINK.sub(r"\1", paragraph)))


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
