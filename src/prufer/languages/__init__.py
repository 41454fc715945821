"""All that prufer knows of each language."""

from prufer.languages.builtin import LANGUAGES
from prufer.languages.lookup import LanguageLike, find_language, language_of
from prufer.languages.record import Language

__all__ = ["LANGUAGES", "Language", "LanguageLike", "find_language", "language_of"]
