"""JavaScript's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import LONE_TAG, OTHER_SUBJECT, SPEC_FOLDER, STARS, Docs
from prufer.languages.patterns import pattern
from prufer.languages.tagged import tagged_markdown

DOCS = Docs(
    convention="jsdoc",
    opening=tagged_markdown,
    start=pattern(STARS),
    directives=LONE_TAG,
    foreign=pattern(OTHER_SUBJECT + rb"|\A/[\s*]++(?:eslint[ -]|js[hl]int |istanbul ignore)"),
    test_paths=pattern(SPEC_FOLDER + r"|(?:^|/)__(?:mocks|fixtures)__/|[_.-]spec\.[cm]?[jt]sx?$"),
    vendored_paths=pattern(r"(?:^|/)(?:bower_components|\.yarn)/"),
    generated_paths=pattern(r"(?i)(?:[.-]min|_pb)\.[cm]?js$"),
    minified=True,
)
