"""Kotlin's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import STARS, Docs
from prufer.languages.markup import literal, uncommented, without_code_spans, without_markdown
from prufer.languages.patterns import pattern
from prufer.languages.tagged import description

# KDoc links to any declaration or parameter by its name alone: `[index]`, `[Map.get]`.
_NAME_LINK = pattern(r"(?<![\w\]])\[([\w.]++)\](?![(\[])")


def _opening(doc: str) -> str:
    """Give the first paragraph of a KDoc comment."""
    text = without_code_spans(description(uncommented(doc)))
    return without_markdown(_NAME_LINK.sub(lambda link: literal(link[1]), text))


DOCS = Docs(
    convention="kdoc",
    opening=_opening,
    start=pattern(STARS),
    # The second form is a source set of a multiplatform or Android project, such as `jvmTest`.
    test_paths=pattern(r"\w(?:Test|Tests|TestCase)\.kts?$|(?:^|/)src/[a-z]\w*Test/"),
    package=pattern(rb"(?m)^package ([\w.]++)"),
)
