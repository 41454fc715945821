"""JavaScript's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import OTHER_SUBJECT, STARS, Docs
from prufer.languages.patterns import pattern
from prufer.languages.tagged import tagged_markdown

DOCS = Docs(
    convention="jsdoc",
    opening=tagged_markdown,
    start=pattern(STARS),
    foreign=OTHER_SUBJECT,
    test_paths=pattern(r"[_.]spec\.[cm]?[jt]sx?$"),
    generated_paths=pattern(r"(?i)\.min\.js$"),
    minified=True,
)
