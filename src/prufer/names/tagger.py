"""Part-of-speech tags for the words of a name, by a linear-chain conditional random field."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import orjson

from prufer.errors import FormatError, OptionError
from prufer.names import features
from prufer.names.declared_types import kind_of
from prufer.names.lexicon import read_data

TAGS = ("N", "NM", "NPL", "V", "VM", "P", "DT", "CJ", "D", "PRE")
ROLES = ("field", "class", "local", "function", "parameter")
FORMAT = "prufer tagger 1"


def _packed(weights: list[int]) -> int:
    """Give ten weights as one integer with 32 bits a tag, so that one addition adds all ten.

    NumPy would spend longer starting on so small an array.
    """
    return sum([weight << (32 * i) for i, weight in enumerate(weights) if weight])


# Every sum starts from this, so that no tag's part ends negative and borrows from the next.
_OFFSET = _packed([1 << 30] * len(TAGS))


class Tagger:
    """A model from JSON: ``transitions[a][b]``, and ``weights[feature]``, in the order of TAGS."""

    def __init__(self, stored: str) -> None:
        model = orjson.loads(stored)
        if model.get("format") != FORMAT:
            raise FormatError(f"weights have the format {FORMAT!r}, not {model.get('format')!r}")
        self._weights = {name: _packed(row) for name, row in model["weights"].items()}
        self._of_group = lru_cache(1 << 17)(lambda group: self._total(group[0](*group[1:])))
        self._from_previous = np.array(model["transitions"], np.int64).T.copy()

    def _total(self, names: list[str]) -> int:
        return sum(filter(None, map(self._weights.get, names)))

    def tag(self, words: Sequence[str], role: str, declared_type: str | None) -> list[str]:
        if not words:
            return []
        sums = []
        for singles, groups in features.of_name(words, role, kind_of(declared_type)):
            total = sum(map(self._of_group, groups), _OFFSET + self._total(singles))
            sums.append(total.to_bytes(4 * len(TAGS), "little"))
        scores = np.frombuffer(b"".join(sums), "<i4").astype(np.int64).reshape(-1, len(TAGS))
        # Viterbi: scores[i] becomes the best total of any path that ends at word i in each tag.
        for i in range(1, len(words)):
            scores[i] += np.maximum.reduce(self._from_previous + scores[i - 1], axis=1)
        path = [scores[-1].argmax()]
        for i in range(len(words) - 2, -1, -1):
            path.append((scores[i] + self._from_previous[path[-1]]).argmax())
        return [TAGS[tag] for tag in reversed(path)]


@cache
def _tagger() -> Tagger:
    return Tagger(read_data("tagger.json.gz"))


def tag(words: Sequence[str], *, role: str = "field", type: str | None = None) -> list[str]:
    """Tag the words of one name, given what it names and perhaps its declared or returned type.

    ``role`` is field, class, local, function or parameter. The tags are SCANL's: N noun, NM noun
    modifier, NPL plural noun, V verb, VM verb modifier, P preposition, DT determiner,
    CJ conjunction, D digit and PRE preamble.

    >>> tag(["max", "Size"], role="field", type="int")
    ['NM', 'N']
    >>> tag(["bytes", "To", "Read"], role="local")
    ['NPL', 'P', 'V']
    """
    if role not in ROLES:
        raise OptionError(f"role is one of {', '.join(ROLES)}, not {role!r}")
    if isinstance(words, str):
        raise OptionError(f"words is a list of words, not one string: use split({words!r})")
    return _tagger().tag(words, role, type)
