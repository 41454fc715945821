"""PHP's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import STARS, Docs
from prufer.languages.patterns import pattern
from prufer.languages.tagged import tagged_markdown

DOCS = Docs(
    convention="phpdoc",
    opening=tagged_markdown,
    start=pattern(STARS),
    not_code=b"<?php",
    test_paths=pattern(r"\w(?:Test|Tests|TestCase)\.php$"),
)
