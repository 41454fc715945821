"""What a dataset leaves out, besides duplicates and functions without a summary."""

import re
from dataclasses import dataclass
from itertools import chain

from prufer.languages import Language
from prufer.languages.documenting import Docs

_TEST_PATH = re.compile(
    r"(?:^|/)(?:(?i:tests?|unittests|testsuite|__tests__|testdata|[^/]+[._-]tests?)/"
    r"|test_[^/]*$|(?i:tests?)\.\w+$)|[_.-](?:test|tests|unittest)\.\w+$"
)
_VENDORED_FOLDER = re.compile(
    r"(?i)(?:^|/)(_?vendor(?:ed|s)?|_?(?:third|3rd)[_-]?party|node_modules|site-packages)(?=/)"
)
_GENERATED_PATH = re.compile(r"(?i)[._](?:generated|gen)\.\w+$|(?:^|/)__generated__/")

_HEAD = 4096  # bytes, which leaves room for a licence before the notice
_MINIFIED_LINE = 1000  # the mean length of a line
_BY_MACHINE = rb"(?:auto[- ]?|(?:automatically|mechanically|machine)[ -])"
_THIS_FILE = rb"this (?:\w+ ){0,2}?(?:file|code|class|source|module|header) (?:is|was|has been) "
_LINE_START = rb"^[^\w\n]{0,16}(?:(?:note|warning|attention|do not (?:edit|modify))\W{1,8})?"
# These notices are plain enough to count on any line near the top of a file.
_NOTICE = re.compile(
    rb"(?m)%b(?:code generated .{0,200}do not edit|(?<=@)generated\b(?![(\n])|auto-?generated\W*$"
    rb"|(?:this (?:file|code|class|source) |this is an? )?%bgenerated (?:by|from|file|code)\b"
    rb"|%b(?:%b|\w+ly |@)?generated\b|generated (?:by|from) .{0,200}(?:do not (?:edit"
    rb"|modify)|compiler))" % (_LINE_START, _BY_MACHINE, _THIS_FILE, _BY_MACHINE)
)
# These could describe a class as well, so they count only in the comments that open a file.
_OPENING_NOTICE = re.compile(
    rb"(?m)%b(?:@?generated\W*$|(?:this is an? )?generated (?:file|code|source)\b"
    rb"|(?:(?:this|an?) )?(?:[\w+-]+ ){0,2}?(?:(?:file|code|parser|scanner|lexer"
    rb"|stubs?),? (?:(?:is|was) )?"
    rb"(?:generated|produced|made)|it (?:is|was) generated) (?:automatically )?(?:by|from"
    rb"|with|using)\b"
    rb"|%b?generated (?:automatically )?(?:by|from|with|using|on)\b(?! (?:the|an?|this)\b)"
    rb"|%b(?:automatically (?:created|produced|built)|(?:created|produced|built) automatically))"
    rb"|do not (?:edit|modify|change)\b.{0,80}generated|generated\b.{0,80}do not (?:edit|modify)"
    rb"|changes (?:made )?(?:in|to) this file will be (?:lost|overwritten)"
    % (_LINE_START, _BY_MACHINE, _THIS_FILE)
)
_NOTICE_WORDS = (
    b"generated",
    b"made by",
    b"produced",
    b"will be lost",
    b"will be overw",
    b"automatically",
)
# A line that starts in lower case may only go on with the sentence of the line above.
_IN_A_SENTENCE = re.compile(rb"(?<=[a-z,]\n)[^\w\n@<]*+(?<!/\* )generated(?!.*(?i:do not|\d\.\d))")
_OPENING = re.compile(
    rb'(?:\s++|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|(?://|#|<\?\w|package ).*+)*+'
)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """What to leave out of a dataset. Each field is an option of ``prufer dataset``.

    Tests, generated files and vendored code are recognised in folders and archives. A file that is
    given by its own path is always read.

    Parameters
    ----------
    min_tokens, max_tokens
        The limits on the number of tokens in the code. None is no limit.
    min_words, max_words
        The limits on the number of words in the summary.
    require_body
        Leave out functions without a body, such as abstract methods.
    keep_tests
        Keep test files, and tests that stand in the file of the code that they test.
    keep_generated
        Keep generated and minified files.
    keep_vendored
        Keep copies of other projects, in folders such as ``vendor`` and ``third_party``.
    keep_duplicates
        Keep a function that its split already has.
    keep_overlap
        Keep the validation and test rows that an earlier split has too.

    Examples
    --------
    >>> Filters(min_words=3).against_lengths(tokens=40, words=2)
    'summary too short'
    """

    min_tokens: int = 1
    max_tokens: int | None = 10_000
    min_words: int = 1
    max_words: int | None = None
    require_body: bool = False
    keep_tests: bool = False
    keep_generated: bool = False
    keep_vendored: bool = False
    keep_duplicates: bool = False
    keep_overlap: bool = False

    def against_file(self, inner_path: str, data: bytes, language: Language) -> str | None:
        """Give the reason to leave out a file, or None, from its path below the source and bytes.

        >>> from prufer.languages import find_language
        >>> Filters().against_file("vendor/tide/tide.go", b"package tide", find_language("go"))
        'vendored file'
        """
        docs = language.docs
        if not self.keep_vendored and _is_vendored(inner_path, data, docs):
            return "vendored file"
        if not self.keep_tests and _holds(inner_path, _TEST_PATH, docs.test_paths):
            return "test file"
        if not self.keep_generated and (
            _holds(inner_path, _GENERATED_PATH, docs.generated_paths)
            or _has_notice(data[:_HEAD])
            or (docs.minified and len(data) > _MINIFIED_LINE * (data.count(b"\n") + 1))
        ):
            return "generated file"
        return None

    def against_lengths(self, tokens: int, words: int) -> str | None:
        """Give the reason to leave out an example of so many tokens and words, or None."""
        for what, length, low, high in (
            ("code", tokens, self.min_tokens, self.max_tokens),
            ("summary", words, self.min_words, self.max_words),
        ):
            if length < low or (high is not None and length > high):
                return f"{what} too {'short' if length < low else 'long'}"
        return None


def _holds(path: str, *patterns: re.Pattern[str] | None) -> bool:
    return any(pattern and pattern.search(path) for pattern in patterns)


def _is_vendored(path: str, data: bytes, docs: Docs) -> bool:
    if folders := {folder.lower() for folder in _VENDORED_FOLDER.findall(path)}:
        # The folder of the package `org.example.jpa.vendor` is the project's own.
        package = docs.package and docs.package.search(data)
        folders -= set(package[1].decode().lower().split(".")) if package else set()
    return bool(folders) or _holds(path, docs.vendored_paths)


def _has_notice(head: bytes) -> bool:
    """Say whether the top of a file says that a tool wrote the file."""
    lower = head.lower()
    if not any(word in lower for word in _NOTICE_WORDS):
        return False
    opening = _OPENING.match(lower)
    notices = chain(
        _NOTICE.finditer(lower), _OPENING_NOTICE.finditer(opening[0] if opening else b"")
    )
    return any(not _IN_A_SENTENCE.match(head, notice.start()) for notice in notices)
