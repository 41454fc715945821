"""Java's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import SLASHES, Docs
from prufer.languages.markup import uncommented, without_html, without_markdown
from prufer.languages.patterns import pattern
from prufer.languages.tagged import description, without_inline_tags

_UNICODE_ESCAPE = pattern(r"(?<!\\)\\u++([0-9a-fA-F]{4})")


def _opening(doc: str) -> str:
    """Give the first paragraph of a Javadoc comment, in HTML or, after ``///``, in Markdown."""
    text = description(uncommented(doc))
    if "\\u" in text:
        text = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    text = without_inline_tags(text)
    return without_markdown(text) if doc.startswith("//") else without_html(text)


DOCS = Docs(
    convention="javadoc",
    opening=_opening,
    start=pattern(rb"/\*\*|" + SLASHES),
    apart=pattern(rb"/\*"),
    last_block_counts=True,
    same_tree_alone=True,
    test_paths=pattern(r"(?:\w(?:Test|Tests|TestCase)|[a-z]IT)\.java$|(?:^|/)src/\w+Test/"),
    package=pattern(rb"(?m)^package ([\w.]++)"),
)
