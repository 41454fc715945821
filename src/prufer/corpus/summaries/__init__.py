"""Summaries: the first sentence of a doc comment, as plain text."""

from prufer.corpus.summaries import doxygen, prose, tagged, xmldoc
from prufer.corpus.summaries.sentences import first_sentence

_OPENINGS = {
    "javadoc": tagged.javadoc,
    "jsdoc": tagged.jsdoc,
    "phpdoc": tagged.jsdoc,
    "doxygen": doxygen.doxygen,
    "xmldoc": xmldoc.xmldoc,
    "docstring": prose.docstring,
    "godoc": prose.godoc,
    "rdoc": prose.rdoc,
    "rustdoc": prose.rustdoc,
}


def summary_of(doc: str, convention: str) -> str | None:
    """Give the first sentence of a doc comment, or None if it has none of its own.

    >>> summary_of("/** Gives a {@code List<T>}, e.g. of kilns. Never null. */", "javadoc")
    'Gives a List<T>, e.g. of kilns.'
    >>> summary_of("/** {@inheritDoc} */", "javadoc")
    """
    return first_sentence(_OPENINGS[convention](doc))
