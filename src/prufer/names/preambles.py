"""Finding a project's preambles: the prefixes, such as ``git_``, that stand in for a namespace."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import lru_cache

from prufer.names.lexicon import lexicon

# A name of several words. Its first word keeps any digits, as in `sqlite3_open` and `b2Body`.
_COMPOUND = re.compile(
    r"\b_*+([A-Z]?[a-z][a-z0-9]*+|[A-Z][A-Z0-9]*(?=_|[A-Z][a-z]))(?=[_A-Z])_*+([A-Za-z]\w*+)"
)
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+")
_FEWEST_NAMES = 8
_WIDESPREAD = 20  # an English word that more of the lexicon's 60 projects use is no preamble
_EVERYWHERE = 45  # and neither is an abbreviation that more than these use, such as `buf`


@dataclass
class FirstWords:
    """How many names start with each word. The counts of several files add up with `add`."""

    names: Counter[str] = field(default_factory=Counter)
    with_verb: Counter[str] = field(default_factory=Counter)
    """Those of the names that go on with a verb or end with one."""

    @classmethod
    def of(cls, text: str) -> "FirstWords":
        """Count the distinct names of several words in a text, in any language."""
        counts = cls()
        for first, rest in set(_COMPOUND.findall(text)):
            # Names in capitals are left out, since the constants of any group share a first word.
            if words := _PLAIN_WORD.findall(rest):
                counts.names[first.lower()] += 1
                counts.with_verb[first.lower()] += _is_verb(words[0]) or _is_verb(words[-1])
        return counts

    def add(self, other: "FirstWords") -> None:
        """Add another text's counts to these."""
        self.names.update(other.names)
        self.with_verb.update(other.with_verb)

    def preambles(self, least_share: float = 0.15) -> frozenset[str]:
        """Give the first words that many names share here, and few elsewhere."""
        fewest = max(_FEWEST_NAMES, least_share * self.names.total())
        common = (word for word, count in self.names.items() if count >= fewest)
        return frozenset(filter(self._is_preamble, common))

    def _is_preamble(self, word: str) -> bool:
        entry = lexicon()[word]
        if len(word) == 1 or entry.projects > (_WIDESPREAD if entry.classes else _EVERYWHERE):
            return False
        if not entry.in_dictionary:
            return True
        # `invoiceTotal` and `invoiceDate` share a modifier. `cairo_save` has a preamble, since a
        # modifier does not stand before a verb.
        return not _is_verb(word) and self.with_verb[word] >= self.names[word] / 5


@lru_cache(1 << 14)
def _is_verb(word: str) -> bool:
    entry = lexicon()[word.lower()]
    return "v" in entry.classes and entry.as_action > entry.as_head


def find_preambles(names: Iterable[str]) -> list[str]:
    """Find the prefixes that a project puts before its names, for the ``preambles`` of `tag`.

    A first word counts if at least 8 names and 15% of the names of several words start with it,
    and other projects seldom use it.

    Args:
        names: Identifiers from one project, or whole source texts.

    Returns:
        The preambles in lower case and in alphabetical order.

    >>> verbs = "open close read write lock unlock flush reset".split()
    >>> find_preambles([f"kiln_{verb}" for verb in verbs] + ["max_size", "get_heat"])
    ['kiln']
    """
    text = names if isinstance(names, str) else " ".join(names)
    return sorted(FirstWords.of(text).preambles())


def preamble_length(name: str, preambles: Set[str]) -> int:
    """Give how many characters of a name are one of these preambles, with its underscores."""
    match = _COMPOUND.match(name) if preambles else None
    return match.start(2) if match and match[1].lower() in preambles else 0


def normal(preamble: str) -> str:
    """Spell a preamble that a user gave as it is compared: ``GIT_`` becomes ``git``."""
    return re.sub(r"[\W_]", "", preamble).lower()
