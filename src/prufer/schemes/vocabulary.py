"""Tokens and their ids."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self, TypeVar, runtime_checkable

import numpy as np

from prufer.errors import FormatError, OptionError, counted
from prufer.files import PathLike, check_version, read_json, write_whole
from prufer.jit import Ints

PAD, UNKNOWN = 0, 1
FORMAT_VERSION = 1


@runtime_checkable
class Batch(Protocol):
    """What a vocabulary needs of `Sequences`."""

    @property
    def ids(self) -> Ints: ...
    @property
    def vocabulary(self) -> "Vocabulary": ...


B = TypeVar("B", bound=Batch)


class Vocabulary:
    """A table from ids to tokens. In a fitted one, 0 pads and 1 stands for any unknown token.

    >>> from prufer import Sequences
    >>> vocabulary = Vocabulary.fit(Sequences.from_tokens([["b", "a", "b"]]))
    >>> list(vocabulary), vocabulary.lookup(["a", "c"])
    (['<pad>', '<unk>', 'b', 'a'], [3, 1])
    """

    def __init__(self, tokens: Iterable[str], *, reserved: Iterable[str] = ()) -> None:
        """Number ``reserved`` from 2, and then ``tokens``.

        Reserved ids are for a model's own marks: no input maps to one, whatever its spelling.
        """
        self.reserved = ("<pad>", "<unk>", *reserved)
        self.tokens = (*self.reserved, *tokens)
        if not all(isinstance(token, str) for token in self.tokens):
            raise OptionError("a vocabulary's tokens must be strings")
        if len(self._ids) + len(self.reserved) < len(self.tokens):
            repeated = Counter(self.tokens[len(self.reserved) :]).most_common(1)[0][0]
            raise OptionError(f"the token {repeated!r} stands twice in the vocabulary")

    @classmethod
    def unchecked(cls, tokens: Sequence[str]) -> Self:
        """Make a batch's own vocabulary of distinct tokens. This is for prufer's own packages."""
        self = cls.__new__(cls)
        self.reserved, self.tokens = (), tuple(tokens)
        return self

    @classmethod
    def fit(
        cls,
        batches: Batch | Iterable[Batch],
        *,
        max_size: int | None = None,
        min_count: int = 1,
        reserved: Sequence[str] = (),
    ) -> Self:
        """Make a vocabulary of the commonest tokens in one batch of `Sequences`, or in many.

        ``max_size`` bounds the number of ids, the reserved ones included, and a token that stands
        fewer than ``min_count`` times gets none. Equally common tokens go in sorted order. A
        ``max_size`` without room for the reserved ids raises `OptionError`.

        >>> from prufer import Sequences
        >>> list(Vocabulary.fit(Sequences.from_tokens([["b", "a", "b"]]), min_count=2))
        ['<pad>', '<unk>', 'b']
        """
        if max_size is not None and max_size < 2 + len(reserved):
            raise OptionError(
                f"max_size must be at least {2 + len(reserved)}, for the reserved ids"
            )
        counts: Counter[str] = Counter()
        for batch in [batches] if isinstance(batches, Batch) else batches:
            if not isinstance(batch, Batch):
                raise OptionError("fit takes batches from encode_batch or Sequences.from_tokens")
            first = len(batch.vocabulary.reserved)
            found = np.bincount(batch.ids, minlength=len(batch.vocabulary))[first:].tolist()
            counts.update(dict(zip(batch.vocabulary.tokens[first:], found, strict=True)))
        common = sorted(token for token, count in counts.items() if count >= max(min_count, 1))
        common.sort(key=counts.__getitem__, reverse=True)
        room = None if max_size is None else max_size - 2 - len(reserved)
        return cls(common[:room], reserved=reserved)

    @property
    def fitted(self) -> bool:
        """False for a batch's own vocabulary, whose ids mean nothing in another batch."""
        return bool(self.reserved)

    @cached_property
    def _ids(self) -> dict[str, int]:
        first = len(self.reserved)
        return dict(zip(self.tokens[first:], range(first, len(self.tokens)), strict=True))

    def lookup(self, tokens: Iterable[str]) -> list[int]:
        """Give the id of each token, and 1 for an unknown one.

        Like `apply` and `save`, it raises `OptionError` if the vocabulary is not `fitted`.
        """
        self._require_fitted()
        ids = self._ids
        return [ids.get(token, UNKNOWN) for token in tokens]

    def apply(self, batch: B) -> B:
        """Give the same ``batch`` of `Sequences` with this vocabulary's ids.

        >>> from prufer import Sequences
        >>> Vocabulary(["a"]).apply(Sequences.from_tokens([["a", "b"]]))[0]
        ['a', '<unk>']
        """
        ids = np.array(self.lookup(batch.vocabulary.tokens), np.int32)
        ids[: len(batch.vocabulary.reserved)] = UNKNOWN
        return replace(batch, ids=ids.take(batch.ids), vocabulary=self)  # type: ignore[type-var]

    def save(self, path: PathLike) -> None:
        """Write the vocabulary as JSON, to a file at ``path`` that appears whole or not at all."""
        self._require_fitted()
        data = {
            "format": "prufer-vocabulary",
            "format_version": FORMAT_VERSION,
            "reserved": self.reserved[2:],
            "tokens": self.tokens[len(self.reserved) :],
        }
        write_whole(path, json.dumps(data, indent=0) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a vocabulary that `save` wrote, or raise `FormatError` with the cause."""
        data = read_json(Path(path))
        check_version(data, "prufer-vocabulary", FORMAT_VERSION, path)
        if not all(isinstance(data.get(key), list) for key in ("tokens", "reserved")):
            raise FormatError(f"{path}: the lists 'tokens' and 'reserved' must both be there")
        try:
            return cls(data["tokens"], reserved=data["reserved"])
        except OptionError as error:
            raise FormatError(f"{path}: {error}") from None

    def _require_fitted(self) -> None:
        if not self.fitted:
            raise OptionError("this is one batch's own vocabulary; make one with Vocabulary.fit")

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, index: int) -> str:
        return self.tokens[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tokens)

    def __contains__(self, token: object) -> bool:
        return token in self._ids

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vocabulary):
            return NotImplemented
        return (self.reserved, self.tokens) == (other.reserved, other.tokens)

    def __repr__(self) -> str:
        return (
            f"<Vocabulary of {counted(len(self), 'token')}{'' if self.fitted else ', not fitted'}>"
        )
