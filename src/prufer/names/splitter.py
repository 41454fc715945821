"""Splitting a name into words: the fixed rules of ``subtokens``, mended with a lexicon.

A run of letters that is no known word is cut where the words' frequencies in code make that
likelier than its being one new word, as judged by its spelling.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from prufer import subtokens
from prufer.names.lexicon import Lexicon, lexicon

# Costs are negative natural logarithms of probabilities.
_NEW_WORD = 3.0
_CUT = 1.5
_CUT_IN_HUMP = 5.0  # the author of `getFoobar` marks word breaks, so `Foobar` is one word
_SHORT_WORD = {1: 2.0, 2: 3.0}  # any run of letters can be cut into these
_AFFIX = 4.0
_PREFIXES = ("un", "re", "de", "pre", "non", "sub", "multi", "inter", "mis", "dis", "anti", "co")
_SUFFIXES = (
    *("s", "es", "ed", "er", "ers", "or", "ors", "ing", "able", "ability", "ize", "ized", "izer"),
    *("ization", "ation", "ify", "ified", "ity", "ism", "ish", "ness", "less", "let", "ly", "al"),
)
_LONGEST_WORD = 24
_RUN_LENGTHS = range(4, 65)  # shorter runs are abbreviations, and longer ones data
_MOST_PIECES = 4  # that the fixed rules cut a term with digits into, such as `I`, `Pv`, `6`


class Splitter:
    """Splits names by the word counts of one lexicon."""

    def __init__(self, words: Lexicon) -> None:
        self.words = words
        self.cuts = lru_cache(1 << 16)(self._cuts)

    def split(self, name: str) -> list[str]:
        words = []
        for start, end in self._spans(name):
            run = name[start:end]
            if run.isascii() and run.isalpha() and run.lower() not in self.words:
                cuts = self.cuts(run.lower(), not (run.islower() or name.isupper()))[1]
                words += [run[i:j] for i, j in zip((0, *cuts), cuts, strict=False)]
            else:
                words.append(run)
        return words

    def _spans(self, name: str) -> Iterator[tuple[int, int]]:
        """Give the pieces that the fixed rules find, rejoined or recut where they misread one."""
        spans, end = [], 0
        for piece in subtokens.split(name):
            start = name.index(piece, end)
            end = start + len(piece)
            spans.append((start, end))
        i = 0
        while i < len(spans):
            start, end = spans[i]
            for count in range(min(_MOST_PIECES, len(spans) - i), 1, -1):
                last = spans[i + count - 1][1]
                if not name[start:last].isalpha() and name[start:last].lower() in self.words:
                    end, i = last, i + count - 1
                    break
            else:
                if i + 1 < len(spans) and spans[i + 1][0] == end:
                    last = spans[i + 1][1]
                    end = start + self._acronym_length(name[start:end], name[end:last])
                    spans[i + 1] = (end, last)
                    i += end == last
            yield start, end
            i += 1

    def _acronym_length(self, left: str, right: str) -> int:
        """Give the length of the acronym in ``HTTPServer``, ``HTTPserver`` or ``URLs``."""
        if not (left.isupper() and right.istitle() and (left + right).isascii()):
            return len(left)
        acronym, rest = (left + right[0]).lower(), right[1:]
        as_found = self._cost(left.lower()) + self._cost(right.lower())
        if rest == "s":
            plural = self._cost(acronym) + _AFFIX < as_found or right not in ("Is", "As")
            return len(left) + 2 * plural
        return len(left) + (self._cost(acronym) + self._cost(rest) + _CUT_IN_HUMP < as_found)

    def _cost(self, run: str) -> float:
        return self._known_cost(run) if run in self.words else self.cuts(run, False)[0]

    def _cuts(self, run: str, hump: bool) -> tuple[float, tuple[int, ...]]:
        """Give the cost of the cheapest reading of a run, and where each of its words ends."""
        whole = (_NEW_WORD + self._spelling_cost(run), (len(run),))
        if len(run) not in _RUN_LENGTHS:
            return whole
        best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
        for end in range(1, len(run) + 1):
            readings = []
            for start in range(max(0, end - _LONGEST_WORD), end):
                cost, cuts = best[start]
                cost += self._word_cost(run[start:end]) + _SHORT_WORD.get(end - start, 0)
                if start:
                    cost += _CUT_IN_HUMP if hump else _CUT
                readings.append((cost, (*cuts, end)))
            best.append(min(readings))
        return min(whole, best[-1])

    def _word_cost(self, word: str) -> float:
        """Give the cost of a known word, or of one made from a known word with an affix."""
        if word in self.words:
            return self._known_cost(word)
        stems = [word[len(prefix) :] for prefix in _PREFIXES if word.startswith(prefix)]
        for suffix in _SUFFIXES:
            if word.endswith(suffix):
                stem = word[: -len(suffix)]
                stems += [stem, stem + "e"] if suffix[0] in "aeio" else [stem]
        costs = [self._known_cost(stem) for stem in stems if len(stem) > 2 and stem in self.words]
        return _AFFIX + min(costs, default=math.inf)

    def _known_cost(self, word: str) -> float:
        entry = self.words[word]
        # The geometric mean discounts a word that one project uses a thousand times.
        return 12.0 - math.log(math.sqrt(entry.uses * entry.projects) + 0.05)

    def _spelling_cost(self, run: str) -> float:
        grams, padded = self._grams, f"^^{run}$"
        cost = 0.0
        for i in range(len(run) + 1):
            a, b, c = padded[i], padded[i + 1], padded[i + 2]
            after_one = (grams[b + c] + 0.5) / (grams[b] + 14)
            cost -= math.log((grams[a + b + c] + 10 * after_one) / (grams[a + b] + 10))
        return cost

    @cached_property
    def _grams(self) -> Counter[str]:
        """Count the runs of one to three letters in the words that code uses."""
        used = [word for word, row in self.words.rows.items() if row.count("\t") > 1]
        text = "".join(f"^^{word}$" for word in used)
        grams = Counter(text[i : i + n] for n in (1, 2, 3) for i in range(len(text)))
        grams["^"] = len(used)
        return grams


@cache
def _splitter() -> Splitter:
    return Splitter(lexicon())


def split(name: str) -> list[str]:
    """Split an identifier into its words, keeping their case.

    This starts from the fixed rules of `prufer.subtokens`, rejoins known terms such as ``IPv6``,
    and cuts runs of letters that are several words. The lexicon that it uses may change between
    releases, so a stored vocabulary should use `prufer.subtokens` instead.

    Args:
        name: Any text. What is neither a letter nor a digit only separates words.

    Returns:
        The words in order. The list is empty if the name has none.

    >>> split("Net::parseHTTPHeader2")
    ['Net', 'parse', 'HTTP', 'Header', '2']
    >>> split("sockaddr_maxlen"), split("toUTF8URLs")
    (['sock', 'addr', 'max', 'len'], ['to', 'UTF8', 'URLs'])
    """
    return _splitter().split(name)
