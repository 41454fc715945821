"""What a language's record says of doc comments, and of files that a dataset leaves out."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tree_sitter import Node

from prufer.languages.markup import plain
from prufer.languages.patterns import pattern

STARS = rb"/\*\*(?![/<])"
"""The start of a ``/** */`` comment. One that starts ``/**<`` is about what stands before it."""
SLASHES = rb"///(?![/<])"
"""The start of a ``///`` comment, likewise."""
OTHER_SUBJECT = (
    rb"[@\\](?:file|fileoverview|packageDocumentation|typedef|callback|defgroup|addtogroup"
    rb"|mainpage|page)\s"
)
"""The tags by which a comment says that it is about a file, a type or a group."""
LONE_TAG = pattern(
    rb"/\*\* *+(?:[@#](?!summary|desc|brief|inherit)|(?:eslint|istanbul|prettier"
    rb"|[cv]8)[ -])[^\n]*\*/\Z"
)
"""A doc comment of one line that only speaks to a tool, as ``/** @noinspection All */`` does."""
SPEC_FOLDER = r"(?:^|/)specs?/"
"""Where tests lie in some languages. In others, such as Java, ``spec`` is an ordinary package."""

_ESCAPE = pattern(r"""\\(?:[\n\\'"nrt]|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4})""")
_SPACE = pattern(rb"[\s;]*")


class Edit(NamedTuple):
    """A span of a source's bytes, and the text that takes its place."""

    start: int
    end: int
    text: bytes | None = b""
    """With None, the span stays exactly as it is, and is not dedented with the code around it."""
    sure: bool = True
    """If false, the span is taken for a doc only if it repeats the function's summary."""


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
    plain_comments: bool = False
    """Whether any other comment counts too, if it stands directly above a function."""
    line_mark: bytes = b"//"
    """What every line comment starts with."""
    directives: re.Pattern[bytes] | None = None
    """What a comment starts with if it speaks to a tool. Such comments are passed over."""
    between: re.Pattern[bytes] | None = None
    """What a line or a statement starts with if it may stand between a doc and its function."""
    foreign: re.Pattern[bytes] | None = None
    """What marks a comment as the doc of something else, or as code that is commented out."""
    apart: re.Pattern[bytes] | None = pattern(b"")  # noqa: RUF009 (patterns do not change)
    """What a doc must start with if a blank line follows it. With None, no blank line may."""
    not_code: bytes | None = None
    """Text that may stand before a doc on its line. After any other, a comment is about that."""
    last_block_counts: bool = False
    """Whether the last doc block above a function counts wherever it stands, and no later one."""
    joined: Callable[[list[bytes]], str | None] | None = None
    """Makes the doc from all comments and attributes above a function, if it comes in pieces."""
    docstring: Callable[[bytes, Node], str | None] | None = None
    """Gives the doc that stands inside a function, from the source and the function's node."""
    signatures: Callable[[bytes, Node, dict[Any, Any]], list[Node]] | None = None
    """Gives the declarations whose doc serves a function that has none, such as its overloads.

    It takes the source, the function's node, and a dictionary that lasts as long as the file.
    """

    inner_kinds: str = ""
    """The kinds of the nodes inside a function that `edits` is called for."""
    edits: Callable[[bytes, Node], Iterable[Edit]] | None = None
    """Gives the edits that cut the docs out of a node."""
    rough_edits: Callable[[bytes, int, int], Iterable[Edit]] | None = None
    """Gives further edits for a span with syntax errors, whose tree may not show its docs."""
    inner_mark: re.Pattern[bytes] | None = None
    """Text that a function must hold to need any edit, if there is such. It spares a search."""
    dedent: bool = False
    """Whether a function's code must lose its indentation to parse alone."""
    same_tree_alone: bool = False
    """Whether a function's text, parsed alone, always gives the tree that it has in its file."""

    test_paths: re.Pattern[str] | None = None
    """Found in the path of a test file. `Filters` knows the names that all languages use."""
    inline_tests: Callable[[bytes, Node], Iterable[tuple[int, int]]] | None = None
    """Gives the spans of the tests in an ordinary file, from the source and its root."""
    vendored_paths: re.Pattern[str] | None = None
    """Found in the path of a copy of another project, besides the names that `Filters` knows."""
    package: re.Pattern[bytes] | None = None
    """Finds the dotted name of a file's package, if folders are named after its parts."""
    generated_paths: re.Pattern[str] | None = None
    """Found in the path of a file that a tool wrote."""
    minified: bool = False
    """Whether a file of very long lines is the output of a minifier."""
    is_stub: Callable[[Node], bool] | None = None
    """Says whether a function's body only holds the place of one, where the syntax demands it."""


def cut(data: bytes, start: int, end: int) -> Edit:
    """Cut a span and the space after it, so that what follows moves into its place.

    >>> cut(b"one; two", 0, 3).end
    5
    """
    space = _SPACE.match(data, end)
    return Edit(start, space.end() if space else end)


def unescaped(text: str) -> str:
    r"""Resolve the backslash escapes that string literals have in most languages.

    >>> unescaped(r"caf\u00e9")
    'café'
    """
    return _ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), text)
