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

_FIELD = re.compile(r"^[ \t]*+(?:>>>|:\w[^:\n]*+:(?!`)|@\w|(?:Args|Returns|Raises):)", re.MULTILINE)
_ROLE = re.compile(r":(?:\w++:){1,2}(?=`)")
_YARD_TAG = re.compile(r"^[ \t]*+(?:@[a-z!]|:?call-seq:)", re.MULTILINE)
_HEADING = re.compile(r"^[ \t]*+(?:#|```)", re.MULTILINE)
_SHORTCUT = re.compile(r"\[(`[^`]++`)\](?![(\[])")


def docstring(doc: str) -> str:
    """Give the first paragraph of a Python docstring."""
    return without_emphasis(without_code_spans(_ROLE.sub("", first_paragraph(doc, _FIELD))))


def godoc(doc: str) -> str:
    """Give the first paragraph of a Go comment."""
    return first_paragraph(uncommented(doc))


def rdoc(doc: str) -> str:
    """Give the first paragraph of an RDoc or YARD comment."""
    return without_html(first_paragraph(uncommented(doc), _YARD_TAG))


def rustdoc(doc: str) -> str:
    """Give the first paragraph of a Rust doc comment."""
    return without_markdown(_SHORTCUT.sub(r"\1", first_paragraph(uncommented(doc), _HEADING)))
