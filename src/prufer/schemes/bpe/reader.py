"""Reading ids one at a time, for a model that writes trees.

One kernel follows a piece's symbols from the reader's state, and says whether they can stand
there. The mask is that answer for every piece.

The inner nodes that can take further children are a linked stack in the reader's *memory*, after
the state. An entry is the place of the entry below, the symbol that adds a child to this node,
the bytes of its kind if that is unknown, and `_END`. Entries are never written over, so trying a
piece does no harm.
"""

import operator
import re
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from prufer.errors import FormatError
from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.bpe.alphabet import BYTE, FIRST_KIND, FIRST_ROLE, Alphabet
from prufer.schemes.bpe.merges import LONGEST_PIECE, Merges
from prufer.schemes.lossless import FIRST, FURTHER, LEAF, TEXT

# The state: what the last token was, whether it finished a leaf, the top of the stack, the first
# free place in memory, the next byte of a kind to match, and what a UTF-8 character still needs.
_MODE, _AT_LEAF, _TOP, _FREE, _CURSOR, _OWED, _LOWEST, _HIGHEST, _STATE = range(9)
# The modes. Bytes may follow from `_IN_TEXT` on.
_START, _AFTER_NEW, _AFTER_FURTHER, _IN_TEXT, _IN_LEAF, _IN_FIRST, _IN_FURTHER = range(7)
_END = _BOTTOM = -1
_ROOM = 3 * LONGEST_PIECE  # the most memory that one piece can add
_PLAIN_TEXT = re.compile(rf"(^|{chr(FIRST_ROLE + TEXT)})[\0-\x7f]+")


class Pieces(NamedTuple):
    """Pieces as runs of symbols."""

    symbols: Ints
    offsets: Longs


class Rules:
    """What all readers of one tokenizer share."""

    def __init__(self, alphabet: Alphabet, merges: Merges, reserved: int) -> None:
        self.roles, self.reserved = alphabet.roles, reserved
        self.pieces = Pieces(merges.symbols, merges.offsets)
        # Pieces that differ only in the ASCII of their texts get the same answer, so one of them
        # is tried for all. In sorted order, the processor can foresee most of the kernel's steps.
        written = "".join(map(chr, merges.symbols.tolist()))
        bounds = pairwise(merges.offsets.tolist())
        outlines = [_PLAIN_TEXT.sub(r"\1a", written[start:end]) for start, end in bounds]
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
        self._memory = np.zeros(_STATE + 2 * _ROOM, np.int32)
        self._memory[[_MODE, _TOP, _FREE]] = _START, _BOTTOM, _STATE + 1

    def mask(self) -> NDArray[np.bool_]:
        """Give a new array that is true at each id that can come next.

        It is false at 0 and at the reserved ids, and there is always an id at which it is true.
        """
        rules = self._rules
        mask = np.zeros(rules.reserved + len(rules.outline_of), np.bool_)
        if self._memory[_MODE] in (_IN_FIRST, _IN_FURTHER):  # here, each byte matters
            _follow(*rules.pieces, rules.roles, self._memory, mask[rules.reserved :], False)
        else:
            allowed = np.empty(len(rules.outlines.offsets) - 1, np.bool_)
            _follow(*rules.outlines, rules.roles, self._memory, allowed, False)
            allowed.take(rules.outline_of, out=mask[rules.reserved :], mode="clip")
        return mask

    def push(self, id: int) -> None:
        """Take the next ``id``. If `mask` forbids it, raise `FormatError` and change nothing."""
        rules, allowed = self._rules, np.zeros(1, np.bool_)
        piece = operator.index(id) - rules.reserved
        if 0 <= piece < len(rules.outline_of):
            symbols, offsets = rules.pieces
            _follow(symbols, offsets[piece : piece + 2], rules.roles, self._memory, allowed, True)
        if not allowed[0]:
            raise FormatError(f"the id {id} cannot stand at position {self._position} of this tree")
        self._position += 1
        if self._memory[_FREE] + _ROOM > len(self._memory):
            self._memory = np.concatenate([self._memory, self._memory])

    @property
    def is_whole(self) -> bool:
        """Whether the ids so far are a tree. More may follow, since it may become a first child."""
        memory = self._memory
        mode, at_leaf, top, _, cursor, owed = memory[:_LOWEST].tolist()
        if mode == _START or owed or (mode == _IN_FURTHER and memory[cursor] != _END):
            return False
        return bool((top if at_leaf else memory[top]) == _BOTTOM)

    def copy(self) -> Self:
        """Give a reader that goes on from here on its own, as a beam needs."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"_memory": self._memory.copy()}
        return other

    __copy__ = copy

    def __deepcopy__(self, _: Any) -> Self:
        return self.copy()


@lean_kernel
def _follow(
    symbols: Ints, offsets: Longs, roles: Ints, memory: Ints, allowed: NDArray[np.bool_], keep: bool
) -> None:
    """Say for each piece whether it can come next. With `keep`, one that can changes the state."""
    for piece in range(len(allowed)):
        mode, at_leaf, top, free = memory[_MODE], memory[_AT_LEAF], memory[_TOP], memory[_FREE]
        cursor, owed = memory[_CURSOR], memory[_OWED]
        lowest, highest, fits = memory[_LOWEST], memory[_HIGHEST], True
        for at in range(np.uint64(offsets[piece]), np.uint64(offsets[piece + 1])):
            symbol = symbols[at]
            role = roles[np.uint32(symbol)]
            if role == BYTE and mode == _IN_FURTHER:
                fits, cursor = memory[cursor] == symbol, cursor + 1
            elif role == BYTE:
                # This is UTF-8 with surrogates, which a tree's strings may hold.
                if owed:
                    fits = lowest <= symbol <= highest
                    owed, lowest, highest = owed - 1, 0x80, 0xBF
                elif symbol < 0x80:
                    fits = mode >= _IN_TEXT
                else:
                    fits = mode >= _IN_TEXT and 0xC2 <= symbol <= 0xF4
                    owed = 1 + (symbol >= 0xE0) + (symbol >= 0xF0)
                    lowest = 0xA0 if symbol == 0xE0 else 0x90 if symbol == 0xF0 else 0x80
                    highest = 0x8F if symbol == 0xF4 else 0xBF
                if mode == _IN_FIRST:
                    memory[free - 1], memory[free], free = symbol, _END, free + 1
            elif owed or (mode == _IN_FURTHER and memory[cursor] != _END):
                fits = False
            elif role == TEXT:
                fits, mode = mode in (_AFTER_NEW, _IN_LEAF, _IN_FIRST), _IN_TEXT
            elif role == LEAF:
                # A leaf that is still without a parent could never get one after another leaf.
                fits, at_leaf = not at_leaf, 1
                mode = _AFTER_NEW if symbol >= FIRST_KIND else _IN_LEAF
            elif mode == _START:
                fits = False
            else:
                top, at_leaf = top if at_leaf else memory[top], 0
                if role == FIRST:
                    further = symbol + FURTHER - FIRST
                    memory[free], memory[free + 1], memory[free + 2] = top, further, _END
                    top, free = free, free + 3
                    mode = _AFTER_NEW if symbol >= FIRST_KIND else _IN_FIRST
                else:
                    fits, cursor = top != _BOTTOM and memory[top + 1] == symbol, top + 2
                    mode = _AFTER_FURTHER if symbol >= FIRST_KIND else _IN_FURTHER
            if not fits:
                break
        allowed[piece] = fits
        if fits and keep:
            memory[_MODE], memory[_AT_LEAF], memory[_TOP], memory[_FREE] = mode, at_leaf, top, free
            memory[_CURSOR], memory[_OWED] = cursor, owed
            memory[_LOWEST], memory[_HIGHEST] = lowest, highest
        memory[memory[_FREE] - 1] = _END
