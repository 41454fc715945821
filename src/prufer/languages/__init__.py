"""All that prufer knows of each language, in a folder for each."""

from prufer.languages.builtin import LANGUAGES
from prufer.languages.lookup import (
    PROJECT_MARKS,
    LanguageLike,
    claimants,
    endings_of,
    find_language,
    language_of,
)
from prufer.languages.record import Language

__all__ = [
    "LANGUAGES",
    "PROJECT_MARKS",
    "Language",
    "LanguageLike",
    "claimants",
    "endings_of",
    "find_language",
    "language_of",
]
