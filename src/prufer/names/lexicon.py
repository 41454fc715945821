"""What is known of each word: its classes in English, and how programmers use it."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from prufer.errors import FormatError

HEADER = "prufer lexicon 1"
COMMANDS_HEADER = "prufer commands 1"

_CLOSED_CLASSES = {
    "preposition": "about above across after against along among around as at before behind below "
    "beneath beside between beyond by during except for from in inside into near of on onto "
    "outside over per since through thru till to toward towards under until upon versus via vs "
    "with within without",
    "particle": "ahead away back down off out up",
    "determiner": "all an another any both each either every few many more much neither no some "
    "that the these this those which",
    "conjunction": "and because but if nor or than unless when whether while",
    "adverb": "again already also always ever just never not now once only too twice very yet",
    "auxiliary": "are be been can cannot could did do does dont had has have is may might must "
    "shall should was were will would",
}
CLOSED_CLASS = {word: name for name, words in _CLOSED_CLASSES.items() for word in words.split()}
"""The class of each function word."""


class Entry(NamedTuple):
    """A word's row. The counts are of declared names in sixty projects."""

    classes: str = ""
    """Letters, the likeliest first: ``n`` noun, ``s`` plural, ``v`` plain verb, ``z`` third person,
    ``e`` past tense or participle, ``g`` -ing form, ``a`` adjective, ``r`` adverb."""
    in_dictionary: int = 0
    """1 if SCOWL has it at sizes 10 to 50, as the paper's word list did."""
    projects: int = 0
    uses: int = 0
    as_action: int = 0
    """Leading the name of a function, where verbs stand."""
    as_head: int = 0
    """Ending the name of a class or of a variable that is not boolean, where nouns stand."""
    as_modifier: int = 0
    """Earlier in such a name."""
    as_state: int = 0
    """Ending the name of a boolean, where adjectives and participles stand."""


def word_set(text: str) -> frozenset[str]:
    """Give the words of a text, which is easier to read than a long list of strings."""
    return frozenset(text.split())


def _lines(text: str, header: str) -> list[str]:
    first, *lines = text.splitlines()
    if first != header:
        raise FormatError(f"expected the format {header!r}, not {first!r}")
    return lines


class Lexicon:
    """Entries by lower-case word. A row is parsed when asked for, since most never are."""

    def __init__(self, text: str) -> None:
        self.rows: dict[str, str] = dict(line.split("\t", 1) for line in _lines(text, HEADER))

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> Entry:
        """Give a word's entry, which is empty for an unknown word."""
        classes, *counts = self.rows.get(word, "").split("\t")
        return Entry(classes, *map(int, counts))


def read_data(name: str) -> str:
    """Give the text of a compressed file that ships in this package."""
    return gzip.decompress((files("prufer.names") / "data" / name).read_bytes()).decode()


@cache
def lexicon() -> Lexicon:
    """Give the lexicon that ships in this package."""
    return Lexicon(read_data("lexicon.tsv.gz"))


@cache
def _commands() -> frozenset[str]:
    return frozenset(_lines(read_data("commands.txt.gz"), COMMANDS_HEADER))


def command_of(verb: str, noun: str) -> str:
    """Spell a verb and its noun as the list of commands does."""
    return f"{verb} {noun.removesuffix('s')}"


def is_command(verb: str, noun: str) -> bool:
    """Say whether a pair such as `load image` often names functions, and seldom variables."""
    return command_of(verb, noun) in _commands()
