"""Telling the user when the other parser can read what the chosen one refuses."""

from prufer.adapters import javalang
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.source import Source
from prufer.errors import LimitError
from prufer.languages import Language

_WORTH_A_SECOND_PARSE = 200_000  # characters; javalang takes about a fifth of a second for them


def other_parser(language: Language, settings: ParseSettings, text: str) -> str:
    """Give the words to add to a syntax error in this text, or "" if no other parser reads it."""
    if language.name != javalang.LANGUAGE:
        return ""
    if settings.parser == "javalang":
        other, can_read = "tree-sitter", _tree_sitter_reads(language, settings, text)
    else:
        from prufer.adapters.javalang.reading import reads

        other, can_read = "javalang", len(text) <= _WORTH_A_SECOND_PARSE and reads(text)
    return f'; parser="{other}" (--parser) can read this' if can_read else ""


def _tree_sitter_reads(language: Language, settings: ParseSettings, text: str) -> bool:
    try:
        return not Document.read(Source(text, settings), language, settings).root.has_error
    except LimitError:
        return False
