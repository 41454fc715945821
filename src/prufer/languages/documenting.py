"""What a language's record says of doc comments, and of files that a dataset leaves out."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from prufer.languages.markup import plain
from prufer.languages.patterns import pattern

STARS = rb"/\*\*(?![/<])"
"""The start of a ``/** */`` comment. One that starts ``/**<`` is about what stands before it."""
SLASHES = rb"///(?![/<])"
"""The start of a ``///`` comment, likewise."""
OTHER_SUBJECT = pattern(
    rb"[@\\](?:file|fileoverview|packageDocumentation|typedef|callback|defgroup|addtogroup"
    rb"|mainpage|page)\s"
)
"""The tags by which a comment says that it is about a file, a type or a group."""

_ESCAPE = pattern(r"""\\(?:[\n\\'"nrt]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})""")
_SPACE = pattern(rb"[\s;]*")


class Edit(NamedTuple):
    """A span of a source's bytes, and the text that takes its place."""

    start: int
    end: int
    text: bytes = b""


@dataclass(frozen=True, kw_only=True)
class Docs:
    """How a language documents its functions, and which of its files are not ordinary code.

    A language whose docs are ``/** */`` comments in Markdown needs no more than this:

    >>> from prufer.corpus.summaries import summary_of
    >>> from prufer.languages.tagged import tagged_markdown
    >>> docs = Docs(convention="kilndoc", opening=tagged_markdown, start=pattern(STARS))
    >>> summary_of("/** Fires the `kiln`. More. */", docs)
    'Fires the kiln.'
    """

    convention: str = ""
    """The name by which `summary_of` knows this way of writing docs."""
    opening: Callable[[str], str] = plain
    """Gives a doc's first paragraph as plain text. `prufer.languages.markup` has the tools."""

    start: re.Pattern[bytes] | None = None
    """What a block comment, or each line comment, must start with to be a doc."""
    line_mark: bytes = b"//"
    """What every line comment starts with."""
    directives: re.Pattern[bytes] | None = None
    """What a line comment starts with if it speaks to a tool. Such lines are left out."""
    foreign: re.Pattern[bytes] | None = None
    """What marks a comment as the doc of something else, or as code that is commented out."""
    apart: re.Pattern[bytes] | None = pattern(b"")  # noqa: RUF009 (patterns do not change)
    """What a doc must start with if a blank line follows it. With None, no blank line may."""
    not_code: bytes | None = None
    """Text that may stand before a doc on its line. After any other, a comment is about that."""
    last_block_counts: bool = False
    """Whether the last doc block counts wherever it stands, even behind code on its line."""
    joined: Callable[[list[bytes]], str | None] | None = None
    """Makes the doc from all comments and attributes above a function, if it comes in pieces."""
    docstring: Callable[[bytes, Node], str | None] | None = None
    """Gives the doc that stands inside a function, from the source and the function's node."""

    inner_kinds: str = ""
    """The kinds of the nodes inside a function that `edits` is called for."""
    edits: Callable[[bytes, Node], Iterable[Edit]] | None = None
    """Gives the edits that cut the docs out of a node. What an edit puts in is not dedented."""
    inner_mark: re.Pattern[bytes] | None = None
    """Text that a function must hold to need any edit, if there is such. It spares a search."""
    dedent: bool = False
    """Whether a function's code must lose its indentation to parse alone."""

    test_paths: re.Pattern[str] | None = None
    """Found in the path of a test file. `Filters` knows the names that all languages use."""
    generated_paths: re.Pattern[str] | None = None
    """Found in the path of a file that a tool wrote."""
    minified: bool = False
    """Whether a file of very long lines is the output of a minifier."""


def cut(data: bytes, start: int, end: int) -> Edit:
    """Cut a span and the space after it, so that what follows moves into its place.

    >>> cut(b"one; two", 0, 3)
    Edit(start=0, end=5, text=b'')
    """
    space = _SPACE.match(data, end)
    return Edit(start, space.end() if space else end)


def unescaped(text: str) -> str:
    r"""Resolve the backslash escapes that string literals have in most languages.

    >>> unescaped(r"caf\u00e9")
    'café'
    """
    return _ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), text)
