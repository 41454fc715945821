"""PHP's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import LONE_TAG, SPEC_FOLDER, STARS, Docs
from prufer.languages.patterns import pattern
from prufer.languages.tagged import tagged_markdown

DOCS = Docs(
    convention="phpdoc",
    opening=tagged_markdown,
    start=pattern(STARS),
    not_code=b"<?php",
    directives=LONE_TAG,
    between=pattern(rb"if ?\( ?! ?\\?function_exists ?\([^{}\n]*+\{\Z"),
    test_paths=pattern(SPEC_FOLDER + r"|\w(?:Test|Tests|TestCase|Cest)\.php$"),
    same_tree_alone=True,
)
