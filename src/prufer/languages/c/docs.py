"""C's doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.c.prototypes import prototypes
from prufer.languages.documenting import OTHER_SUBJECT, SLASHES, STARS, Docs
from prufer.languages.markup import (
    SECTION_NAMES,
    first_paragraph,
    literal,
    uncommented,
    without_markdown,
)
from prufer.languages.patterns import pattern

_BRIEF = pattern(r"[@\\](?:brief|short)\b:?")
_FILING = pattern(
    r"[@\\](?:(?:fn|ingroup|relate[sd]|overload|headerfile)\b.*|internal\b|[{}])"
    r"|\A\s*+\{\{\{(?: proto .*+)?"
)
_NAME_AS_TITLE = pattern(r"\A[\w:~]++(?:\(\))? ++--? ++(?=[A-Za-z]{2}|A )")
_FORMULA = pattern(r"[@\\]f\$([^$]*?)[@\\]f\$")
_STYLE = pattern(
    r"[@\\](?:[abcep]|em|ref|link)\s++|\s[@\\]endlink\b|\\n(?=\s)|(?<!\w)%(?=[a-zA-Z_]{2})"
    r"|\\(?=[@#%&$<>])"
)
_SECTION = pattern(
    r"^[ \t]*+[@\\](?:[a-z]{2}|\w++:)"
    r"|[@\\](?:t?param|returns?|retval|throws?|see|sa|note|details|pre|post|code|copy\w++)\b",
    re.MULTILINE,
)
# Some projects head each function with a form: "Function: fire", then "Purpose: Heats the kiln".
_FORM = pattern(
    r"\A[^\w@\\]*+(?i:function|name|routine|method|procedure)\b ?[:\n](?s:.{0,400}?)"
    r"^[ \t]*+(?i:description|purpose|summary|abstract) *+[:\n]|\A\s*+(?i:description|purpose) *+:",
    re.MULTILINE,
)
# GTK-Doc starts with the name, its annotations, and a paragraph that describes the parameters.
_GTK_HEAD = pattern(
    r"\A(?:< ?\w++ ?>)?\s*+(?:(?:[a-z]\w*_\w++:"
    r"|\w++:(?=.*+\n[ \t]*+@[\w.]++:))(?: *+\([^()\n]*+\):?)*+[ \t]*+\n"
    r"|(?=@[\w.]++:))(?:[ \t]*+@[\w.]++:.*+(?:\n[ \t]*+\S.*+)*+)?"
)
_GTK_MARKS = pattern(r"(?<![\w&])[#@](?=[a-zA-Z_])|\[[a-z]++@([\w.:-]++)\]")
_ONLY_SECTIONS = pattern(rf"\s*+(?:{SECTION_NAMES}):")

_DIRECTIVE = pattern(
    rb"/[/*][/*!]? *+(?:[@\\](?:[{}]|(?:end)?cond\b.*?)|\{\{\{|\}\}\}|@\w++@"
    rb"|static|virtual|override|PUBLIC|PRIVATE|ARGSUSED\w*+|VARARGS\d*+|PRINTFLIKE\d*+"
    rb"|(?:NOLINT|NOSONAR|LCOV_EXCL|GCOVR?_EXCL|IWYU |clang-format o|cppcheck-suppress|coverity\["
    rb"|codeql\[|lint [-+]|\*INDENT-O|ReSharper |-V\d|cspell:|codespell:).*?) ?(?:\*/)?\Z"
)
_FOREIGN = pattern(
    OTHER_SUBJECT
    # GTK-Doc on a section, a property or a signal:
    + rb"|\A/\*\*\s++\* (?:SECTION:|[A-Z]\w++::?[a-z][\w-]*+:$)"
    # The head of a file, which starts with the file's name:
    rb"|\A[^\w@\\]*+[\w-]++\.(?:[ch]|cc|[ch]pp)(?: ++-|:|$)"
    # Code that is commented out:
    rb"|\A/[/*]\s*+(?:# ?(?:include|define|if|endif)|.*#include [<\"]"
    rb"|(?:.*(?:[{(](?<!@\{)|[;{] ?\})|\}|[^()=\n]*+.+;) *+(?:\*/)?$)"
    # A plain comment that only points elsewhere, or states a condition:
    rb"|\A/[/*](?![/*!])\W*+(?:[Ss]ee \S++\W*+\Z|(?:REQUIRES|PRE|Precondition):)"
    # A plain comment on several functions:
    rb"|\A/[/*](?![/*!])\W*+(?i:these|the following) (?:\w++ )?(?:functions|methods|routines)\b"
    # A plain comment that is a title: one or two words with no stop, or three such as these.
    rb"|\A/[/*](?![/*!])[\s/*]*+(?:[\w:]++(?: \w++)?|(?:\w++ ){2}(?i:functions|methods|routines"
    rb"|helpers|api|interface|implementation|operations|callbacks|handlers|stuff)):?[\s/*]*+\Z",
    re.MULTILINE,
)
_BETWEEN = pattern(rb"# *+(?:pragma|if|ifdef|ifndef|undef|line)\b.*+\Z|[A-Z_][A-Z0-9_]{3,}+\Z")


def _opening(doc: str) -> str:
    """Give the brief description, or else the first paragraph."""
    text = uncommented(doc)
    if head := _GTK_HEAD.match(text):
        text = text[head.end() :]
        text = "" if _ONLY_SECTIONS.match(text) else _GTK_MARKS.sub(r"\1", text)
    text = first_paragraph(_FILING.sub("", _BRIEF.split(_FORM.sub("", text), 1)[-1]))
    text = _STYLE.sub("", _FORMULA.sub(lambda formula: literal(formula[1].strip()), text))
    return without_markdown(_NAME_AS_TITLE.sub("", first_paragraph(text, _SECTION)))


DOCS = Docs(
    convention="doxygen",
    opening=_opening,
    start=pattern(STARS + b"|" + SLASHES + rb"|/[*/]!(?!<)"),
    plain_comments=True,
    directives=_DIRECTIVE,
    between=_BETWEEN,
    foreign=_FOREIGN,
    signatures=prototypes,
    test_paths=pattern(r"\w(?:Test|Tests|TestCase)\.(?:cpp|cc|cxx)$|(?:^|/)test-[^/]*$"),
    vendored_paths=pattern(r"(?i)(?:^|/)(?:_?deps|extern|externals?|subprojects)/"),
    generated_paths=pattern(r"(?i)\.(?:pb|pb-c|tab|yy)\.(?:c|cc|h)$|(?:^|/)(?:moc|qrc)_\w+\.cpp$"),
)
