"""Part-of-speech tags for the words of a name, by a linear-chain conditional random field."""

from collections.abc import Collection, Iterable, Sequence, Set
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from prufer.errors import FormatError, OptionError, counted
from prufer.jit import Longs, kernel
from prufer.names.declared_types import kind_of
from prufer.names.features import ROLES, features_of, setting_of
from prufer.names.lexicon import read_data
from prufer.names.preambles import normal

TAGS = ("N", "NM", "NPL", "V", "VM", "P", "DT", "CJ", "D", "PRE")
FORMAT = "prufer tagger 2"

_Unsigned = NDArray[np.uint32]
_TAG_COUNT, _PRE = len(TAGS), TAGS.index("PRE")
_BUCKET_BITS = 15  # the rest of a key's 32 bits number its bucket, which holds one key or so
_NEVER = -(1 << 40)
_NAMES_AT_ONCE = 256  # their features stay in the processor's cache


@kernel
def _scores(
    keys: Longs,
    word_starts: Longs,
    known: _Unsigned,
    buckets: _Unsigned,
    weights: NDArray[np.int16],
) -> Longs:
    """Add up, for each word and tag, the weights of those of its features that are ``known``."""
    # Lookups that do not branch overlap their waits for memory. The last row is all zeros.
    rows, missing = np.empty(len(keys), np.uint32), len(known) - 1
    for i in range(len(keys)):
        key = keys[i]
        row = np.int64(buckets[key >> _BUCKET_BITS])
        row += known[row] < key
        row += known[row] < key
        while known[row] < key:
            row += 1
        rows[i] = missing + (row - missing) * (known[row] == key)
    scores = np.empty((len(word_starts) - 1, _TAG_COUNT), np.int64)
    for word in range(len(scores)):
        own = rows[word_starts[word] : word_starts[word + 1]]
        for tag in range(0, _TAG_COUNT, 2):
            first = second = 0
            for i in range(len(own)):
                first += weights[own[i], tag]
                second += weights[own[i], tag + 1]
            scores[word, tag], scores[word, tag + 1] = first, second
    return scores


@kernel
def _best_paths(scores: Longs, name_starts: Longs, transitions: Longs) -> Longs:
    """Give the tags with the highest total for each name, by Viterbi's algorithm."""
    tags = np.zeros(len(scores), np.int64)
    came_from = np.zeros(scores.shape, np.int64)
    for name in range(len(name_starts) - 1):
        first, last = name_starts[name], name_starts[name + 1] - 1
        # A word's score for a tag becomes the best total of any path that ends there.
        for word in range(first + 1, last + 1):
            for tag in range(_TAG_COUNT):
                best = scores[word - 1, 0] + transitions[0, tag]
                for before in range(1, _TAG_COUNT):
                    total = scores[word - 1, before] + transitions[before, tag]
                    if total > best:
                        best, came_from[word, tag] = total, before
                scores[word, tag] += best
        for word in range(last, first - 1, -1):
            tags[word] = (
                scores[word].argmax() if word == last else came_from[word + 1, tags[word + 1]]
            )
    return tags


def _preamble_words(words: Sequence[str], preambles: Set[str]) -> int:
    """Count the leading words that spell preambles. `split` may have cut one into several."""
    count, joined, longest = 0, "", max(map(len, preambles))
    starts = [0]  # the offsets in `joined` at which a preamble may start
    for i, word in enumerate(words[:-1], 1):
        joined += word.lower()
        if any(joined[start:] in preambles for start in starts[-2:]):
            count = i
            starts.append(len(joined))
        elif len(joined) - starts[-1] >= longest:
            break
    return count


class Tagger:
    """A model from JSON: ``transitions[a][b]``, sorted ``keys``, and ten ``weights`` for each."""

    def __init__(self, stored: str) -> None:
        model = orjson.loads(stored)
        if model.get("format") != FORMAT:
            raise FormatError(f"weights have the format {FORMAT!r}, not {model.get('format')!r}")
        known = np.array([*model["keys"], (1 << 32) - 1], np.uint32)  # no search passes the last
        buckets = np.searchsorted(known, np.arange(0, 1 << 32, 1 << _BUCKET_BITS, dtype=np.uint32))
        weights = np.array([*model["weights"], [0] * _TAG_COUNT], np.int16)
        self._table = known, np.asarray(buckets, np.uint32), weights.reshape(len(known), _TAG_COUNT)
        self._transitions = np.array(model["transitions"], np.int64).reshape(_TAG_COUNT, _TAG_COUNT)

    def tag(
        self,
        names: Sequence[Sequence[str]],
        settings: Sequence[tuple[int, int, int]],
        preambles: Set[str] = frozenset(),
    ) -> list[list[str]]:
        """Tag some names, each with its `setting_of`."""
        cuts = [_preamble_words(words, preambles) for words in names] if preambles else []
        rests = [words[cut:] for words, cut in zip(names, cuts, strict=True)] if cuts else names
        keys, word_starts, name_starts = features_of(rests, settings)
        scores = _scores(keys, word_starts, *self._table)
        if any(cuts):  # the caller has said where these names' preambles end
            scores[np.repeat(np.array(cuts) > 0, np.diff(name_starts)), _PRE] = _NEVER
        tags = [TAGS[tag] for tag in _best_paths(scores, name_starts, self._transitions).tolist()]
        tagged = [tags[start:end] for start, end in pairwise(name_starts.tolist())]
        for i, cut in enumerate(cuts):
            tagged[i][:0] = ["D" if word.isdigit() else "PRE" for word in names[i][:cut]]
        return tagged


@cache
def _tagger() -> Tagger:
    return Tagger(read_data("tagger.json.gz"))


def _for_each(option: str, value: Any, count: int) -> Sequence[Any]:
    values = [value] * count if value is None or isinstance(value, str) else [*value]
    if len(values) != count:
        raise OptionError(
            f"{option} has {counted(len(values), 'item')} for {counted(count, 'name')}"
        )
    return values


def tag_batch(
    names: Iterable[Sequence[str]],
    *,
    role: str | Iterable[str] = "field",
    type: str | Iterable[str | None] | None = None,
    preambles: Collection[str] = (),
) -> list[list[str]]:
    """Tag many names. The tags are those that `tag` gives each, and come several times sooner.

    Args:
        names: The words of each name.
        role: One role for all the names, or one for each.
        type: One declared or returned type for all the names, or one for each. None is no type.
        preambles: The prefixes of the names' project, as for `tag`.

    Returns:
        A list of tags for each name.

    Raises:
        OptionError: For an unknown role, a string in place of a list of words, or a list of roles
            or types that is not as long as ``names``.

    >>> tag_batch([["max", "Size"], ["stack", "pop"]], role=["field", "function"])
    [['NM', 'N'], ['N', 'V']]
    """
    names = [*names]
    roles, types = _for_each("role", role, len(names)), _for_each("type", type, len(names))
    for words, one_role in zip(names, roles, strict=True):
        if one_role not in ROLES:
            raise OptionError(f"role is one of {', '.join(ROLES)}, not {one_role!r}")
        if isinstance(words, str):
            raise OptionError(f"a name is a list of words, not one string: use split({words!r})")
    if isinstance(preambles, str):
        raise OptionError(f"preambles is a list: use [{preambles!r}]")
    settings = [*map(setting_of, roles, map(kind_of, types))]
    known = frozenset(map(normal, preambles))
    tagged = []
    for start in range(0, len(names), _NAMES_AT_ONCE):
        part = slice(start, start + _NAMES_AT_ONCE)
        tagged += _tagger().tag(names[part], settings[part], known)
    return tagged


def tag(
    words: Sequence[str],
    *,
    role: str = "field",
    type: str | None = None,
    preambles: Collection[str] = (),
) -> list[str]:
    """Give the part of speech of each word of a name.

    The tags are SCANL's: N noun, NM noun modifier, NPL plural noun, V verb, VM verb modifier,
    P preposition, DT determiner, CJ conjunction, D digit and PRE preamble.

    Args:
        words: The name's words, as `split` gives them. Their case counts.
        role: What the name stands for: a field, class, local, function or parameter.
        type: The declared or returned type as the source spells it, if it is known.
        preambles: The prefixes of the name's project, in any case, as `find_preambles` gives them.
            Leading words that spell one are PRE, or D if they are digits, and the rest is tagged
            as a name of its own. Any other preamble is recognised by its look alone.

    Returns:
        One tag for each word.

    Raises:
        OptionError: For an unknown role, or a string in place of a list.

    >>> tag(["max", "Size"], role="field", type="int")
    ['NM', 'N']
    >>> tag(["bytes", "To", "Read"], role="local")
    ['NPL', 'P', 'V']
    >>> tag(["archive", "read", "header"], role="function", preambles=["archive"])
    ['PRE', 'V', 'N']
    """
    return tag_batch([words], role=[role], type=[type], preambles=preambles)[0]
