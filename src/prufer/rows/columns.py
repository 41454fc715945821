"""A column of tokens: a name, a scheme and its options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from prufer.errors import OptionError
from prufer.files import PathLike
from prufer.schemes import Sequences, encode_batch
from prufer.schemes.catalogue import find_scheme
from prufer.schemes.layout import Options, Scheme
from prufer.schemes.syntactic import LEAVES
from prufer.trees import Forest

if TYPE_CHECKING:
    from prufer.schemes.bpe.tokenizer import Tokenizer

# The columns that come from the parser beside the tree. "shape" is "tokens" with placeholders.
_FLAT = ("tokens", "api", "shape")


@dataclass(frozen=True)
class Column:
    """A column of token lists in rows or in a dataset.

    ``name`` is the field that holds it. ``scheme`` is a scheme's name, or in a dataset ``tokens``
    (the source's own) or ``api`` (the names that it calls). ``options`` are those of
    `prufer.encode`. An unknown scheme or option raises `OptionError`.

    >>> Column("ast", "sbt", {"labels": "kind"}) == Column.from_text("ast=sbt,labels=kind")
    True
    """

    name: str
    scheme: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._scheme().options(**self.options)
        # Without the defaults, equal columns compare equal.
        chosen = {k: v for k, v in sorted(self.options.items()) if v != getattr(Options, k)}
        object.__setattr__(self, "options", chosen)

    def __hash__(self) -> int:
        return hash((self.name, self.scheme, *self.options.items()))

    @classmethod
    def from_text(cls, text: str, **defaults: Any) -> Self:
        """Read ``[NAME=]SCHEME[,OPTION[=VALUE]]...``.

        >>> Column.from_text("ast=sbt,labels=kind,subtokens,max_length=200").options
        {'labels': 'kind', 'max_length': 200, 'subtokens': True}
        """
        head, *rest = text.split(",")
        name, _, scheme = head.partition("=")
        words = {"": True, "true": True, "false": False, "none": None}
        options = {
            key.replace("-", "_"): int(value)
            if value.isdecimal()
            else words.get(value.lower(), value)
            for key, _, value in (option.partition("=") for option in rest)
        }
        return cls(name, scheme or name, defaults | options)

    def to_json(self) -> dict[str, Any]:
        """Give the column as JSON-able data."""
        return {"name": self.name, "scheme": self.scheme, "options": dict(self.options)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return cls(data["name"], data["scheme"], data["options"])

    @property
    def is_flat(self) -> bool:
        """Whether the tokens come from the source, not from its tree."""
        return self.scheme in _FLAT

    @property
    def is_quadratic(self) -> bool:
        """Whether a small tree can give millions of tokens by default."""
        return self.scheme == "context" and "max_length" not in self.options

    def encode(self, forest: Forest) -> Sequences:
        """Give the column's tokens for each tree."""
        return encode_batch(forest, self._scheme(), **self.options)

    def _scheme(self) -> Scheme:
        return LEAVES._replace(name=self.scheme) if self.is_flat else find_scheme(self.scheme)


@dataclass(frozen=True, eq=False, kw_only=True)
class IdsColumn(Column):
    """The ids that a tokenizer gives."""

    tokenizer: "Tokenizer"

    def encode(self, forest: Forest) -> Sequences:
        return self.tokenizer.encode_batch(forest)


def load_tokenizer(given: "Tokenizer | PathLike") -> "Tokenizer":
    """Give a tokenizer, or the one in a file. Its package is imported only when it is needed."""
    from prufer.schemes.bpe.tokenizer import Tokenizer

    return given if isinstance(given, Tokenizer) else Tokenizer.load(given)


SHAPE = Column("_shape", "shape")
"""What duplicates have in common, whatever their layout, comments and literals."""


def check_names(columns: Sequence[Column], taken: Sequence[str]) -> None:
    """Refuse columns whose names are not distinct, from each other and from `taken`."""
    names = [*taken, *(column.name for column in columns)]
    for name in names:
        if names.count(name) > 1 or not name:
            raise OptionError(f"each column needs a name of its own, and {name!r} is not one")
