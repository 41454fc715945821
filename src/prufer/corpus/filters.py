"""What a dataset leaves out, besides duplicates and functions without a summary."""

import re
from dataclasses import dataclass

from prufer.languages import Language

_TEST_PATH = re.compile(
    r"(^|/)((?i:tests?|__tests__|testdata|[^/]+[._-]tests?)/|test_[^/]*$|(?i:tests?)\.\w+$)"
    r"|[_.](test|tests|unittest)\.\w+$"
)
_GENERATED_HEAD = re.compile(
    rb"(?im)^\W{0,16}(code generated .{0,200}do not edit|@generated\b|auto-?generated\W*$"
    rb"|(this (file|code|class|source)( is| was| has been)? )?"
    rb"(auto-?|(automatically|mechanically|machine)[ -])generated (by|from|file|code)\b"
    rb"|this (file|code|class|source) (is|was|has been) (auto-?|\w+ly )?generated\b"
    rb"|generated (by|from) .{0,200}(do not (edit|modify)|compiler))"
)
_HEAD = 4096  # bytes; room for a licence before the notice
_MINIFIED_LINE = 1000  # the mean length


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Lengths count the code's tokens and the summary's words. None is no limit.

    Tests and generated files are judged in folders and archives; a file named outright is read.
    """

    min_tokens: int = 1
    max_tokens: int | None = 10_000
    min_words: int = 1
    max_words: int | None = None
    keep_tests: bool = False
    keep_generated: bool = False
    keep_duplicates: bool = False
    keep_overlap: bool = False
    """Keep the validation and test rows that equal a row of an earlier split."""

    def against_file(self, inner_path: str, data: bytes, language: Language) -> str | None:
        """Give the reason to leave out a file, by its path below the source and its bytes."""
        docs = language.docs
        if not self.keep_tests and (
            _TEST_PATH.search(inner_path)
            or (docs.test_paths and docs.test_paths.search(inner_path))
        ):
            return "test file"
        if not self.keep_generated and (
            (docs.generated_paths and docs.generated_paths.search(inner_path))
            or (b"generated" in data[:_HEAD].lower() and _GENERATED_HEAD.search(data[:_HEAD]))
            or (docs.minified and len(data) > _MINIFIED_LINE * (data.count(b"\n") + 1))
        ):
            return "generated file"
        return None

    def against_lengths(self, tokens: int, words: int) -> str | None:
        """Give the reason to leave out an example of these lengths."""
        for what, length, low, high in (
            ("code", tokens, self.min_tokens, self.max_tokens),
            ("summary", words, self.min_words, self.max_words),
        ):
            if length < low or (high is not None and length > high):
                return f"{what} too {'short' if length < low else 'long'}"
        return None
