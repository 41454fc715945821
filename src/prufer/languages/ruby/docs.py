"""Ruby's doc comments, and the files that a dataset leaves out."""

import re

from prufer.languages.documenting import SPEC_FOLDER, Docs
from prufer.languages.markup import (
    first_paragraph,
    literal,
    uncommented,
    without_code_spans,
    without_emphasis,
    without_html,
)
from prufer.languages.patterns import pattern

_CODE = pattern(
    rb"\A#\s*+(?:def [\w.]++[?!=]?(?:\(|$)|(?:private|protected|public|end)$|alias :?\w++ :?\w++$"
    rb"|(?:attr_\w++|alias_method|require\w*+) [:'\"])",
    re.M,
)
_PROSE = pattern(rb"#++\n|# [A-Z][a-z]*+(?: \S++){3}")
_DIRECTIVE = pattern(
    rb"#(?:!|:| *+(?::(?:nodoc|doc|stopdoc|startdoc|enddoc|notnew|nocov|reek):|@rbs "
    rb"|noinspection |-\*-"
    rb"|(?:rubocop|standard|steep|typed|frozen_string_literal|(?:en)?coding):))"
)

_HIDDEN = pattern(
    r"^--++$(?s:.*?)(?:^\+\+$|\Z)"
    r"|^[ \t]*+:?call-seq:.*+(?:\n[ \t]*+(?=\n[ \t]{2}))?(?:\n[ \t]*+\S.*+)*+"
    r"|^[ \t]*+(?::[a-z_-]++:(?!\S).*+)",
    re.MULTILINE,
)
_DESCRIPTION = pattern(r"\A\s*+=(?s:.*?)^ ?=++ Description$", re.MULTILINE)
_STATUS = pattern(r"\A(?:Public|Internal|Private|Protected|Deprecated): ++")  # as TomDoc writes it
_SECTION = pattern(r"^[ \t]*+(?:@[a-z!]|=++ ?\w|\(see \S+\)$|\{include:|\w++:: )", re.MULTILINE)
_CODE_SPAN = pattern(r"(?<![\w+])\+([^\s+]++)\+(?!\w)|\{((?:[A-Z#]|::)[\w:#.?!=]*+)\}(?!\[)")
_LINK = pattern(r"\{([^{}]++)\}\[[^\[\]]++\]|\[(?:rdoc-ref|https?):[^\[\]]*+\]|\\(?=[A-Z#])")


def _opening(doc: str) -> str:
    """Give the first paragraph of an RDoc or YARD comment, past any calling sequences."""
    text = _DESCRIPTION.sub("", _HIDDEN.sub("", uncommented(doc)))
    text = _STATUS.sub("", first_paragraph(text, _SECTION))
    text = _CODE_SPAN.sub(lambda code: literal(code[1] or code[2]), without_code_spans(text))
    return without_html(without_emphasis(_LINK.sub(r"\1", text)))


DOCS = Docs(
    convention="rdoc",
    opening=_opening,
    start=pattern(b"#|=begin"),
    line_mark=b"#",
    directives=_DIRECTIVE,
    foreign=_CODE,
    apart=_PROSE,
    between=pattern(rb"(?:(?:::)?T::Sig::WithoutRuntime\.)?sig(?:\(:final\))? *+(?:\{|do\b)"),
    test_paths=pattern(
        SPEC_FOLDER + r"|[_.]spec\.rb$|(?:^|/)features/(?:step_definitions|support)/"
    ),
)
