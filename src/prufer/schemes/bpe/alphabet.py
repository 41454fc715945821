"""Trees as symbols, and back.

A token of ``lossless`` is one symbol if its kind is known. Any other token, and so every text, is
a symbol for its role and then one for each of its UTF-8 bytes. ``+kind`` is the role alone, since
the open node's kind is already written. That lets one merge serve below parents of every kind.

================  ==============================================================
0 to 255          a byte
256 to 259        the role ``:``, ``^``, ``+`` or ``=``
from 260          ``:kind`` for each known kind of leaf
after those       ``^kind`` for each known kind of inner node
================  ==============================================================
"""

from collections.abc import Callable, Sequence
from itertools import groupby, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from prufer.errors import PruferError
from prufer.jit import Ints, Longs
from prufer.schemes.layout import Options
from prufer.schemes.lossless import ANY_KIND, FIRST, FURTHER, LEAF, LOSSLESS, ROLES, read_trees
from prufer.schemes.spelling import spell
from prufer.trees.columns import Columns, take_runs
from prufer.trees.nodes import Nodes
from prufer.trees.strings import intern_utf8, to_utf8

FIRST_ROLE, FIRST_KIND = 256, 260
BYTE = -1
"""What `Alphabet.roles` holds for a byte."""

_NO_OPTIONS = Options()
_SYMBOL_OF_ROLE = np.zeros(256, np.int32)
_SYMBOL_OF_ROLE[list(ROLES.encode())] = range(FIRST_ROLE, FIRST_KIND)
_ESCAPES = {" ": "␣", "␣": r"\u2423", "…": r"\u2026", "\\": r"\\"} | {
    chr(0xDC00 + byte): rf"\x{byte:02x}" for byte in range(128, 256)
}


class Alphabet:
    """The symbols of a tokenizer."""

    def __init__(self, leaf_kinds: Sequence[str], inner_kinds: Sequence[str]) -> None:
        self.leaf_kinds, self.inner_kinds = tuple(leaf_kinds), tuple(inner_kinds)
        known = [":" + kind for kind in leaf_kinds] + ["^" + kind for kind in inner_kinds]
        self._tokens = [*ROLES, *known]
        self._symbols = {token: FIRST_KIND + i for i, token in enumerate(known)}
        roles = [BYTE] * FIRST_ROLE + [ROLES.index(token[0]) for token in self._tokens]
        self.roles: Ints = np.array(roles, np.int32)

    def __len__(self) -> int:
        return len(self.roles)

    @classmethod
    def fit(cls, trees: Nodes, room: int) -> Self:
        """Take the commonest kinds, ties in sorted order, until they have `room` symbols."""
        spelled = spell(trees, LOSSLESS, _NO_OPTIONS)
        counts = zip((-np.bincount(spelled.ids)).tolist(), spelled.words, strict=True)
        kinds: dict[str, list[str]] = {ROLES[LEAF]: [], ROLES[FIRST]: []}
        for _, token in sorted(pair for pair in counts if pair[1][0] in kinds)[:room]:
            kinds[token[0]].append(token[1:])
        return cls(*kinds.values())

    def write(self, trees: Nodes, *, nodes: bool = False) -> tuple[Ints, Longs, Ints | None]:
        """Give the trees' symbols, the offsets of each tree's and, on request, each one's node."""
        spelled = spell(trees, LOSSLESS, _NO_OPTIONS, nodes=nodes)
        data, offsets = to_utf8(spelled.words)
        table, starts = data.astype(np.int32), offsets[:-1]
        known = np.fromiter(map(self._symbols.get, spelled.words, repeat(0)), np.int32)
        table[starts] = np.where(known, known, _SYMBOL_OF_ROLE[data[starts]])
        lengths = np.where(_takes_bytes(table[starts]), offsets[1:] - starts, 1).take(spelled.ids)
        runs = np.zeros(len(lengths) + 1, np.int64)
        lengths.cumsum(out=runs[1:])
        symbols = take_runs(table, starts.take(spelled.ids), runs)
        return symbols, runs[spelled.offsets], spelled.nodes.repeat(lengths) if nodes else None

    def read(self, symbols: Ints, ends: Longs, error: Callable[[int, str], PruferError]) -> Columns:
        """Give back the trees, each of which must have a symbol.

        At a fault, raise what `error` makes of the symbol's index and the cause.
        """
        is_byte = symbols < FIRST_ROLE
        may_be_byte = np.append(False, _takes_bytes(symbols[:-1]))
        may_be_byte[ends[:-1]] = False
        if len(stray := np.flatnonzero(is_byte & ~may_be_byte)):
            raise error(stray[0], "has bytes that belong to no text or kind")

        # A token's string is a slice of the known kinds, or of the symbols, which follow those.
        kinds, offsets = to_utf8([token[1:] for token in self._tokens])
        data = np.concatenate([kinds, symbols.astype(np.uint8)])
        heads = np.flatnonzero(~is_byte)
        numbers, is_known = symbols[heads] - FIRST_ROLE, symbols[heads] >= FIRST_KIND
        starts = np.where(is_known, offsets[numbers], len(kinds) + heads + 1)
        stops = np.where(
            is_known, offsets[numbers + 1], len(kinds) + np.append(heads, len(symbols))[1:]
        )
        try:
            table, strings = intern_utf8(data, starts, stops)
        except UnicodeDecodeError as fault:
            alike = starts[stops - starts == len(fault.object)]
            start = next(
                i for i in alike if data[i:][: len(fault.object)].tobytes() == fault.object
            )
            raise error(start - len(kinds) + fault.start, "has bytes that are not UTF-8") from None
        strings[numbers == FURTHER] = ANY_KIND
        return read_trees(
            self.roles[symbols[heads]],
            strings,
            np.searchsorted(heads, ends),
            table,
            lambda _, token, cause: error(heads[token], cause),
        )

    def spelling(self, symbols: list[int]) -> str:
        """Write a piece for people to read. No two pieces are written alike."""
        written = "…" if symbols[0] < FIRST_ROLE else ""
        for are_bytes, run in groupby(symbols, FIRST_ROLE.__gt__):
            if are_bytes:
                written += _escaped(bytes(run))
                continue
            for symbol in run:
                token = self._tokens[symbol - FIRST_ROLE]
                is_unknown_kind = symbol - FIRST_ROLE in (LEAF, FIRST)
                written += " " + _escaped(token.encode("utf-8", "surrogatepass"))
                written += "…" * is_unknown_kind
        return written.lstrip(" ")


def _takes_bytes(symbols: Ints) -> NDArray[np.bool_]:
    """Say for each symbol whether a byte may follow it."""
    takes: NDArray[np.bool_] = (symbols < FIRST_KIND) & (symbols != FIRST_ROLE + FURTHER)
    return takes


def _escaped(data: bytes) -> str:
    r"""Make bytes printable. ``\xNN`` always stands for a byte that is no whole character."""
    return "".join(
        _ESCAPES.get(c) or (c if c.isprintable() else ascii(c)[1:-1].replace(r"\x", r"\u00"))
        for c in data.decode("utf-8", "surrogateescape")
    )
