"""Reading ids one at a time, for a model that writes trees.

One kernel follows a piece's symbols from the reader's state, and says whether they can stand
there. The mask is that answer for every piece.

Kinds never matter here. So the state is small: the number of subtrees that still wait for a parent,
what the last token was, and what a UTF-8 character still needs.
"""

import operator
import re
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from prufer.errors import FormatError
from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.bpe.alphabet import BYTE, FIRST_KIND, Alphabet
from prufer.schemes.bpe.merges import Merges
from prufer.schemes.lossless import FIRST, FURTHER, LEAF, TEXT

# The state: the waiting subtrees, whether the last is a leaf, what the last token was, the bytes
# that a character still needs, and the range of its next byte.
_WAITING, _AT_LEAF, _MODE, _OWED, _LOWEST, _HIGHEST, _STATE = range(7)
_CLOSED, _AFTER_KIND, _IN_KIND, _IN_TEXT = range(4)  # the modes; bytes may follow in the last two
_ASCII = re.compile(r"[\0-\x7f]+")


class Pieces(NamedTuple):
    """Pieces as runs of symbols."""

    symbols: Ints
    offsets: Longs


class Rules:
    """What all readers of one tokenizer share."""

    def __init__(self, alphabet: Alphabet, merges: Merges, reserved: int) -> None:
        self.roles, self.reserved = alphabet.roles, reserved
        self.pieces = Pieces(merges.symbols, merges.offsets)
        # Pieces that differ only in their known kinds and their ASCII get the same answer, so one
        # is tried for all. In sorted order, the processor can foresee most of the kernel's steps.
        alike = np.arange(len(self.roles))
        for role in (LEAF, FIRST):
            kinds = FIRST_KIND + np.flatnonzero(self.roles[FIRST_KIND:] == role)
            alike[kinds] = kinds[:1]
        written = "".join(map(chr, alike[merges.symbols].tolist()))
        bounds = pairwise(merges.offsets.tolist())
        outlines = [_ASCII.sub("a", written[start:end]) for start, end in bounds]
        numbers = {outline: i for i, outline in enumerate(sorted(set(outlines)))}
        symbols = np.array(list(map(ord, "".join(numbers))), np.int32)
        self.outlines = Pieces(symbols, np.cumsum([0, *map(len, numbers)]))
        self.outline_of = np.array([numbers[outline] for outline in outlines])


class Reader:
    """Takes the ids of one tree in turn, and tells which can come next.

    `Tokenizer.reader` makes one. Ids that are drawn under its `mask` decode whenever it
    `is_whole`, and it never forbids an id of a real tree. That promises a well-formed tree, not a
    valid program.

    >>> from prufer import Tokenizer, Tree
    >>> tree = Tree.from_nested(("sum", "one", "two"))
    >>> tokenizer = Tokenizer.fit(Tree.from_nested(("sum", "one")), size=270)
    >>> reader = tokenizer.reader()
    >>> for id in tokenizer.encode(tree):
    ...     assert reader.mask()[id]
    ...     reader.push(id)
    >>> reader.is_whole
    True
    """

    def __init__(self, rules: Rules) -> None:
        self._rules, self._position = rules, 0
        self._state = np.zeros(_STATE, np.int32)

    def mask(self) -> NDArray[np.bool_]:
        """Give a new array that is true at each id that can come next.

        It is false at 0 and at the reserved ids, and there is always an id at which it is true.
        """
        rules = self._rules
        mask = np.zeros(rules.reserved + len(rules.outline_of), np.bool_)
        allowed = np.empty(len(rules.outlines.offsets) - 1, np.bool_)
        _follow(*rules.outlines, rules.roles, self._state, allowed, False)
        allowed.take(rules.outline_of, out=mask[rules.reserved :], mode="clip")
        return mask

    def push(self, id: int) -> None:
        """Take the next ``id``. If `mask` forbids it, raise `FormatError` and change nothing."""
        rules, allowed = self._rules, np.zeros(1, np.bool_)
        piece = operator.index(id) - rules.reserved
        if 0 <= piece < len(rules.outline_of):
            symbols, offsets = rules.pieces
            _follow(symbols, offsets[piece : piece + 2], rules.roles, self._state, allowed, True)
        if not allowed[0]:
            raise FormatError(f"the id {id} cannot stand at position {self._position} of this tree")
        self._position += 1

    @property
    def is_whole(self) -> bool:
        """Whether the ids so far are a tree. More may follow, since it may become a first child."""
        return bool(self._state[_WAITING] == 1 and not self._state[_OWED])

    def copy(self) -> Self:
        """Give a reader that goes on from here on its own, as a beam needs."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"_state": self._state.copy()}
        return other

    __copy__ = copy

    def __deepcopy__(self, _: Any) -> Self:
        return self.copy()


@lean_kernel
def _follow(
    symbols: Ints, offsets: Longs, roles: Ints, state: Ints, allowed: NDArray[np.bool_], keep: bool
) -> None:
    """Say for each piece whether it can come next. With `keep`, one that can changes the state."""
    for piece in range(len(allowed)):
        waiting, at_leaf, mode = state[_WAITING], state[_AT_LEAF], state[_MODE]
        owed, lowest, highest, fits = state[_OWED], state[_LOWEST], state[_HIGHEST], True
        for at in range(np.uint64(offsets[piece]), np.uint64(offsets[piece + 1])):
            symbol = symbols[at]
            role = roles[np.uint32(symbol)]
            if role == BYTE:
                # This is UTF-8 with surrogates, which a tree's strings may hold.
                if owed:
                    fits = lowest <= symbol <= highest
                    owed, lowest, highest = owed - 1, 0x80, 0xBF
                elif symbol < 0x80:
                    fits = mode >= _IN_KIND
                else:
                    fits = mode >= _IN_KIND and 0xC2 <= symbol <= 0xF4
                    owed = 1 + (symbol >= 0xE0) + (symbol >= 0xF0)
                    lowest = 0xA0 if symbol == 0xE0 else 0x90 if symbol == 0xF0 else 0x80
                    highest = 0x8F if symbol == 0xF4 else 0xBF
            elif owed:
                fits = False
            elif role == TEXT:
                fits, mode = mode in (_AFTER_KIND, _IN_KIND), _IN_TEXT
            elif role == FURTHER:
                fits, waiting, at_leaf, mode = waiting > 1, waiting - 1, 0, _CLOSED
            else:
                # A leaf that is still without a parent could never get one after another leaf.
                fits = not at_leaf if role == LEAF else waiting > 0
                waiting, at_leaf = waiting + (role == LEAF), role == LEAF
                mode = _AFTER_KIND if symbol >= FIRST_KIND else _IN_KIND
            if not fits:
                break
        allowed[piece] = fits
        if fits and keep:
            state[_WAITING], state[_AT_LEAF], state[_MODE] = waiting, at_leaf, mode
            state[_OWED], state[_LOWEST], state[_HIGHEST] = owed, lowest, highest
