"""Summaries: the first sentence of a doc comment, as plain text."""

import re

from prufer.errors import OptionError
from prufer.languages import LANGUAGES
from prufer.languages.documenting import Docs
from prufer.languages.markup import UNKNOWN

_CONVENTIONS = {language.docs.convention: language.docs for language in LANGUAGES.values()}

# After these marks of other scripts, from Chinese to Khmer, no space is needed.
_OTHER_STOPS = "。｡！？।॥۔؟։።፧။។"
_STOP = re.compile(
    rf"""[.?!]["'”’)]*+(?= |$)|(?:[{_OTHER_STOPS}]|．(?!\d))[」』）”]*+|\([^()]*+\)(?<![.?!]\))"""
)
_NEVER_LAST = re.compile(
    r"(?:e\.?g|i\.?e|cf|viz|vs|a\.?k\.?a|w\.?r\.?t|s\.t|u\.s|approx|incl|excl|mrs?|dr|prof"
    r"|z\.b|d\.h|bzw|ggf|vgl)"
)
_SELDOM_LAST = re.compile(r"etc|al|resp|esp|inc|ltd|corp|co|(?:[a-z]\.)+[a-z]|.*\.\.|")
# These may be words or names in their own right, so it depends on what follows them.
_CLIPPED = re.compile(
    r"abs|addr|alt|amt|app|arg|attr|auth|aux|avg|calc|char|coeff?|coll|col|config|const|cont|coord"
    r"|corr|curr?|def|deg|dept|desc|dest|dev|diam|diff|dim|dir|dist|doc|elem|env|est|ex|exp"
    r"|expr|ext"
    r"|fig|freq|func|gen|hrs?|impl|info|init|int|len|lib|max|min|misc|msec|msg|no|nr|num"
    r"|obj|opt|orig"
    r"|param|pct|pkg|pos|prev|prob|prop|qty|ref|rel|req|sec|seq|spec|sq|stat|std|str|sync|temp|tmp"
    r"|usu|val|var|vel|ver|vol|wrt|jan|feb|apr|aug|sept?|oct|nov|dec"
)
_NEW_CLAUSE = re.compile(
    r" (?:\S++ (?:is|was|has|must|should|can|may|will|contains|means)\b"
    r"|returns?\b|[a-z]*+[A-Z_(])"
)
# After a short word, these go on with a sentence that began with a capital.
_CONTINUES = re.compile(
    r" (?:of|and|or|is|are|per|than|that|which|from|with|into|by|in|on|at|to|for|as)\b(?![-_(])"
)
_INITIAL = re.compile(r"(?:\b(?:by|[A-Z][a-z]++)| [A-Z]\.) [A-Z]\Z")
_SURNAME = re.compile(
    r" (?!(?:The|This|These|That|It|Its|If|In|An?|Note|Returns?|See|Use|We|For|When)\b)[A-Z]"
)
_LONGEST_ABBREVIATION = 6
_BEFORE_NUMBER = re.compile(r"no|fig|eq|sect?|ch|chap|vol|p[pg]?|rec|rev")
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")
_NO_SUMMARY = re.compile(
    r"(?:TODO|FIXME|XXX|HACK|BUG)\b|(?:Deprecated|MARK):|https?://\S++$"
    r"|(?i:ignore|internal|public|protected|private|deprecated|inheritdoc)\.?$"
    # The title of a part of the file, such as "Private helper functions":
    r"|(?i:(?:(?:public|private|protected|static|internal|helper|utility|class|instance"
    r"|local) ){0,3}"
    r"(?:(?<= )(?:functions|methods|routines|api|interface)|helpers|utilities|accessors"
    r"|constructors"
    r"|getters(?: and setters)?|setters)):?$"
)
# A doc's first word, if that stands as a title: alone on its line, or before a colon or a dash.
_TITLE = re.compile(
    r"\W*?(?P<title>(?i:(?:function|method|name) ?: *+)?(?:\w++(?:::|[.#]))*+(?P<name>~?\w++[?!]?)"
    r"(?: ?\([^()]*+\))?(?:(?: ?:| ++(?:--?|–|—)) ++(?=\w)|[ :]*+(?=\n[^\w\n]*+(?:\n|[A-Z]))))"
)
_KIND_OF_NAME = re.compile(r"\A(?:Method|Function|Constructor):? ")


def summary_of(doc: str, convention: str | Docs, *, name: str = "") -> str | None:
    """Give the first sentence of a doc comment, as plain text on one line.

    Parameters
    ----------
    doc
        A comment with its comment marks, or the value of a docstring.
    convention
        The name of the way in which the doc is written, such as ``"javadoc"``, or the `docs` of a
        language's record.
    name
        The function's name. It is passed over if it stands as the doc's title.

    Returns
    -------
    The sentence, or None if the doc has none of its own.

    Raises
    ------
    OptionError
        If there is no convention of that name.

    Examples
    --------
    >>> summary_of("/** Gives a {@code List<T>}, e.g. of kilns. Never null. */", "javadoc")
    'Gives a List<T>, e.g. of kilns.'
    >>> summary_of("/** {@inheritDoc} */", "javadoc")
    """
    docs = convention if isinstance(convention, Docs) else _CONVENTIONS.get(convention)
    if docs is None:
        raise OptionError(
            f"there is no convention {convention!r}; choose from {', '.join(_CONVENTIONS)}"
        )
    summary = _first_sentence(docs.opening(doc))
    if not (summary and name and name in summary):
        return summary
    if (title := _TITLE.match(doc)) and title["name"] == name:
        rest = doc[: title.start("title")] + doc[title.end() :]
        summary = _first_sentence(docs.opening(rest)) or summary
    return None if _KIND_OF_NAME.sub("", summary).rstrip(":(). ") == name else summary


def _first_sentence(paragraph: str) -> str | None:
    """Give a paragraph's first sentence on one line, or None if it is no summary."""
    text = " ".join(paragraph.split())
    for stop in _STOP.finditer(text):
        if stop.end() == len(text) or _ends_sentence(text, *stop.span()):
            text = text[: stop.end()]
            break
    if not text.isprintable():
        if UNKNOWN in text:
            return None
        text = " ".join(_CONTROLS.sub("", text).split())
    return text if _LETTER.search(text) and not _NO_SUMMARY.match(text) else None


def _ends_sentence(text: str, start: int, end: int) -> bool:
    mark = text[start]
    if mark not in ".?!":
        return mark != "("
    word = text[text.rfind(" ", 0, start) + 1 : start].lstrip("([\"'").lower()
    after = text[end + 1 : end + 2]
    if mark != ".":
        return after.isupper() and bool(word)
    if _NEVER_LAST.fullmatch(word) or (after.isdigit() and _BEFORE_NUMBER.fullmatch(word)):
        return False
    if after.isupper():
        is_initial = len(word) == 1 and _INITIAL.search(text, max(start - 30, 1), start)
        return not (is_initial and _SURNAME.match(text, end))
    goes_on = (
        text[0].isupper() and len(word) <= _LONGEST_ABBREVIATION and _CONTINUES.match(text, end)
    )
    clipped = _CLIPPED.fullmatch(word) and not _NEW_CLAUSE.match(text, end)
    return not (goes_on or clipped or _SELDOM_LAST.fullmatch(word))
