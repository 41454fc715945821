"""`Tokenizer`, and its file."""

import functools
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prufer.codec.faults import integers
from prufer.errors import FormatError, OptionError, PruferError, TreeError, counted
from prufer.files import PathLike, check_version, read_json, unpacking, write_whole
from prufer.jit import Ints, Longs
from prufer.schemes.bpe.alphabet import FIRST_KIND, Alphabet
from prufer.schemes.bpe.learning import learn
from prufer.schemes.bpe.merges import Merges
from prufer.schemes.bpe.reader import Reader, Rules
from prufer.schemes.bpe.sample import sample_of, without_long_tails
from prufer.schemes.catalogue import require_tree
from prufer.schemes.sequences import Sequences
from prufer.schemes.vocabulary import PAD, Vocabulary
from prufer.trees import Forest, Tree
from prufer.trees.columns import Columns
from prufer.trees.nodes import Nodes

FORMAT, FORMAT_VERSION = "prufer-tokenizer", 1
MOST_IDS = 1_000_000


class Tokenizer:
    """Gives every tree a short sequence of ids, and the tree back. No id means "unknown".

    `fit` makes one, and `load` reads one. Id 0 pads, the reserved ids follow, and all others
    stand for a piece of the ``lossless`` sequence. ``len`` counts the ids, and ``tokenizer[id]``
    spells one for people to read.

    >>> import prufer
    >>> tokenizer = Tokenizer.fit(prufer.parse_batch(["f(x)", "f(y)"], "python"), size=280)
    >>> tree = prufer.parse("f(z)", "python")
    >>> for id in tokenizer.encode(tree):
    ...     print(tokenizer[id])
    :identifier =f ^call :identifier =
    …z
    ^argument_list + ^expression_statement ^module
    >>> tokenizer.decode(tokenizer.encode(tree)) == tree
    True
    """

    def __init__(self, alphabet: Alphabet, pairs: Ints, reserved: Sequence[str]) -> None:
        """Put the parts together. This is for `fit` and `load`, which are the ways to get one."""
        self._alphabet, self._merges = alphabet, Merges(pairs, len(alphabet))
        self.reserved = tuple(reserved)
        """The names of the ids from 1 on that are kept for a model's own marks."""
        self._first = 1 + len(self.reserved)

    @classmethod
    def fit(
        cls,
        forests: Forest | Tree | Iterable[Forest | Tree],
        size: int = 16_000,
        reserved: Sequence[str] = (),
        *,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Tokenizer":
        """Learn a tokenizer from one forest, or from many, which are read one at a time.

        Each distinct tree counts once, an unusually long one only with its beginning, and of more
        than about 20 million symbols a sample is used. The same trees give the same tokenizer, in
        any order and in any batches.

        size:
            The number of ids, all included. There are fewer if nothing is left to merge.
        reserved:
            Names for the ids from 1 on, such as ``"<end>"``. No tree is given these ids.
        progress:
            Is called with the merges that are done and their total.

        A ``size`` without room for the 260 ids of bytes and roles, or an input without a tree,
        raises `OptionError`.

        >>> tokenizer = Tokenizer.fit(Tree.from_nested(("f", "x")), reserved=["<end>"])
        >>> tokenizer, tokenizer[1]
        (<Tokenizer of 265 ids>, '<end>')
        """
        if not _are_names(reserved := reserved if isinstance(reserved, str) else list(reserved)):
            raise OptionError(f"reserved must be a list of distinct strings, not {reserved!r:.60}")
        least = 1 + len(reserved) + FIRST_KIND
        if not isinstance(size, int | np.integer) or not least <= size <= MOST_IDS:
            raise OptionError(f"size must be an integer from {least} to {MOST_IDS:,}, not {size!r}")
        sample = sample_of([forests] if isinstance(forests, Nodes) else forests)
        if not sample:
            raise OptionError("there is no tree to fit a tokenizer on")
        alphabet = Alphabet.fit(sample, (size - least) // 2)
        symbols, ends = without_long_tails(*alphabet.write(sample)[:2])
        del sample
        merges = int(size) - least - (len(alphabet) - FIRST_KIND)
        return cls(alphabet, learn(symbols, ends, len(alphabet), merges, progress), reserved)

    def encode(self, tree: Tree) -> list[int]:
        """Give the ids of a ``tree``. Anything but a `Tree` raises `TreeError`.

        >>> tree = Tree.from_nested(("f", "x"))
        >>> Tokenizer.fit(tree).encode(tree)
        [263]
        """
        ids: list[int] = self.encode_batch(require_tree(tree)).ids.tolist()
        return ids

    def encode_batch(
        self, forest: Forest | Tree | Iterable[Tree], *, nodes: bool = False
    ) -> Sequences:
        """Give the ids of each tree of a ``forest``, as `Sequences` that are ready for `padded`.

        With ``nodes=True``, ``batch.nodes`` gives the first node that each id touches, and
        ``batch.gather`` works.

        >>> trees = [Tree.from_nested(("f", "x")), Tree.from_nested(("f", "x", "x"))]
        >>> Tokenizer.fit(trees[0]).encode_batch(trees).padded()[0].tolist()
        [[263, 0, 0], [263, 261, 259]]
        """
        trees = forest if isinstance(forest, Nodes) else Forest(forest)
        symbols, ends, owners = self._alphabet.write(trees, nodes=nodes)
        pieces, offsets = self._merges.apply(symbols, ends)
        batch = pieces + np.int32(self._first), offsets, self.vocabulary
        if owners is None:
            return Sequences(*batch)
        return Sequences(*batch, owners[self._merges.starts(pieces)[:-1]], trees.offsets.copy())

    def decode(self, ids: ArrayLike | Iterable[int]) -> Tree:
        """Give back the tree of some ``ids``. Padding at their end is ignored.

        Ids that are out of range, reserved, or spell no tree raise `FormatError` with the position.

        >>> Tokenizer.fit(Tree.from_nested(("f", "x"))).decode([263, 0])
        <Tree of 2 nodes: f(x)>
        """
        row = _as_ids(ids)
        return Tree.of(self._decode(row, np.array([0, len(row)]), in_batch=False))

    def decode_batch(self, batch: Sequences | Iterable[ArrayLike]) -> Forest:
        """Give back the trees of a ``batch``: `Sequences`, lists of ids, or a padded matrix.

        The errors are those of `decode`, and name the sequence too. `Sequences` that this
        tokenizer did not make raise `OptionError`.

        >>> Tokenizer.fit(Tree.from_nested(("f", "x"))).decode_batch([[263, 0], [261, 262]])
        <Forest of 2 trees, 4 nodes>
        """
        if isinstance(batch, Sequences):
            if batch.vocabulary != self.vocabulary:
                raise OptionError("the batch's ids are those of another tokenizer or vocabulary")
            return Forest.of(self._decode(batch.ids, batch.offsets, in_batch=True))
        rows = [np.empty(0, np.int64)]
        for i, row in enumerate(batch):
            try:
                rows.append(_as_ids(row))
            except FormatError as error:
                raise error.within(f"sequence {i}") from None
        ends = np.cumsum(list(map(len, rows)))
        return Forest.of(self._decode(np.concatenate(rows), ends, in_batch=True))

    def _decode(self, ids: Ints | Longs, ends: Longs, *, in_batch: bool) -> Columns:
        def error(at: int, cause: str, row: int | None = None) -> PruferError:
            what = f"the id {ids[at]}" if row is None else "the id"
            row = int(np.searchsorted(ends, at, "right")) - 1 if row is None else row
            found = FormatError(f"not a tree: {what} at position {at - ends[row]} {cause}")
            return found.within(f"sequence {row}") if in_batch else found

        real = np.flatnonzero(ids != PAD)
        real_ends = np.searchsorted(real, ends)
        if len(empty := np.flatnonzero(np.diff(real_ends) == 0)):
            raise error(ends[empty[0]], "is missing: a tree has at least one", empty[0])
        # Without padding between them, the ids of a sequence stand in its first places.
        places = np.arange(len(real)) + np.repeat((ends - real_ends)[:-1], np.diff(real_ends))
        pieces = ids[places] - self._first
        if len(wrong := places[(pieces < 0) | (pieces >= len(self._merges))]):
            inside = 0 <= ids[wrong[0]] < len(self)
            outside = f"is out of range: the ids are 0 to {len(self) - 1}"
            raise error(wrong[0], "is padding or reserved" if inside else outside)
        symbols, starts = self._merges.undo(pieces.astype(np.int32))
        return self._alphabet.read(
            symbols,
            starts[real_ends],
            lambda symbol, cause: error(
                places[np.searchsorted(starts, symbol, "right") - 1], cause
            ),
        )

    def reader(self) -> Reader:
        """Give a new `Reader`, which tells a model that writes a tree which ids can come next.

        >>> reader = Tokenizer.fit(Tree.from_nested(("f", "x"))).reader()
        >>> reader.push(263)
        >>> reader.is_whole, bool(reader.mask()[0])
        (True, False)
        """
        return Reader(self._rules)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self._alphabet, self._merges, self._first)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The spelling of each id. The batches that this tokenizer makes have it as theirs."""
        return _Spellings(self)

    @cached_property
    def fingerprint(self) -> str:
        """16 hexadecimal digits that tell this tokenizer from others."""
        return hashlib.sha256(self._json.encode()).hexdigest()[:16]

    @cached_property
    def _json(self) -> str:
        data = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "reserved": self.reserved,
            "leaf_kinds": self._alphabet.leaf_kinds,
            "inner_kinds": self._alphabet.inner_kinds,
            "merges": (self._merges.pairs + self._first).tolist(),
        }
        return json.dumps(data, separators=(",", ":")) + "\n"

    def save(self, path: PathLike) -> None:
        """Write the tokenizer as JSON, to a file at ``path`` that appears whole or not at all."""
        write_whole(path, self._json)

    @classmethod
    def load(cls, path: PathLike) -> "Tokenizer":
        """Read the tokenizer that `save` wrote to ``path``, or raise `FormatError` with the cause.

        >>> tokenizer = Tokenizer.fit(Tree.from_nested(("f", "x")))
        >>> tokenizer.save("tokenizer.json")
        >>> Tokenizer.load("tokenizer.json") == tokenizer
        True
        """
        data = read_json(Path(path))
        check_version(data, FORMAT, FORMAT_VERSION, path)
        with unpacking(path):
            return _from_data(data)

    def __reduce__(self) -> Any:
        return _unpickled, (self._json,)

    def __len__(self) -> int:
        return self._first + len(self._merges)

    def __getitem__(self, id: int) -> str:
        if not -len(self) <= id < len(self):
            raise IndexError(f"id {id} is out of range for a tokenizer of {len(self)}")
        return self.vocabulary[id]

    def __eq__(self, other: object) -> bool:
        return self._json == other._json if isinstance(other, Tokenizer) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        return f"<Tokenizer of {counted(len(self), 'id')}>"


class _Spellings(Vocabulary):
    """A tokenizer's vocabulary, which is spelled only when someone reads it."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self.reserved = tokenizer, ("<pad>", *tokenizer.reserved)

    @cached_property
    def tokens(self) -> tuple[str, ...]:  # type: ignore[override]
        alphabet, merges = self._tokenizer._alphabet, self._tokenizer._merges
        symbols, bounds = merges.symbols.tolist(), pairwise(merges.offsets.tolist())
        return (*self.reserved, *(alphabet.spelling(symbols[start:end]) for start, end in bounds))

    def _require_fitted(self) -> None:
        raise OptionError("this vocabulary only spells ids; use its tokenizer to make or save them")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Spellings) and self._tokenizer == other._tokenizer

    def __reduce__(self) -> Any:
        return getattr, (self._tokenizer, "vocabulary")


def _are_names(names: Any) -> bool:
    are_strings = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return are_strings and len(set(names)) == len(names)


def _as_ids(ids: Any) -> Longs:
    try:
        array = integers(ids, "ids")
    except TreeError as error:
        raise FormatError(str(error)) from None
    if array.ndim != 1:
        raise FormatError(f"the ids of one tree are a flat list, not of the shape {array.shape}")
    return array


def _from_data(data: Any) -> Tokenizer:
    for key in ("reserved", "leaf_kinds", "inner_kinds"):
        if not _are_names(data[key]):
            raise FormatError(f"'{key}' must be a list of distinct strings")
    alphabet, merges = Alphabet(data["leaf_kinds"], data["inner_kinds"]), data["merges"]
    pairs = integers(merges, "'merges'").reshape(len(merges), 2)
    first = 1 + len(data["reserved"])
    if first + len(alphabet) + len(pairs) > MOST_IDS:
        raise FormatError(f"it has more than {MOST_IDS:,} ids")
    return Tokenizer(alphabet, pairs.clip(0, MOST_IDS).astype(np.int32) - first, data["reserved"])


@functools.lru_cache(4)
def _unpickled(text: str) -> Tokenizer:
    """A worker gets the same tokenizer with each of its tasks, and builds its tables once."""
    return _from_data(json.loads(text))
