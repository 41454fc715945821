"""The models, each a choice of inputs and of the encoder that reads them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from prufer.corpus import Column, Dataset
from prufer.errors import OptionError
from prufer.models.batches import LABEL_WORDS
from prufer.models.encoding import Tokens
from prufer.models.settings import Settings
from prufer.subtokens import subtokens

PUBLISHED_API = "api_published"


def _label_words(label: str) -> list[str]:
    return subtokens(label)[:LABEL_WORDS]


def _path_kinds(path: str) -> list[str]:
    return [kind for kind in path.split("|") if kind] or [path]


def _lossless_words(token: str) -> list[str]:
    return _label_words(token[1:]) if token.startswith("=") else [token]


@dataclass(frozen=True)
class Input:
    """A column that a model reads."""

    scheme: str
    length: str
    """The setting that limits it."""

    options: Mapping[str, Any] = field(default_factory=lambda: {"subtokens": True})
    splitters: Sequence[Callable[[str], list[str]]] = ()
    """What splits its tokens into pieces, as ``Tokens.of`` takes them."""

    limiter: str | None = "max_length"
    """The scheme's option that takes the limit."""

    alias: str | None = None

    @property
    def name(self) -> str:
        return self.alias or self.scheme

    def column(self, settings: Settings) -> Column:
        """Ask for one item more than is read, which shows whether an example was cut short."""
        limit = {self.limiter: getattr(settings, self.length) + 1} if self.limiter else {}
        return Column(self.name, self.scheme, {**self.options, **limit})

    def tokens(self, column: pa.ChunkedArray, settings: Settings) -> Tokens:
        return Tokens.of(column, getattr(settings, self.length), self.splitters)

    def read(self, dataset: Dataset, split: str, settings: Settings) -> Tokens:
        if self.scheme == PUBLISHED_API:
            return self.tokens(dataset.read(split, [PUBLISHED_API])[PUBLISHED_API], settings)
        return self.tokens(dataset.column(split, self.column(settings)), settings)


@dataclass(frozen=True)
class Preset:
    inputs: tuple[Input, ...]
    encoder: str | None = "gru"
    """What reads the first input: a key of ``network.ENCODERS``, or None for retrieval."""

    pretrains: bool = False
    """Whether the first input's encoder is first trained alone."""


_PRUFER = Input("syntactic-leaves", "tree_length")
_TOKENS = Input("tokens", "code_length")
_EXEMPLAR = replace(_TOKENS, alias="exemplar")  # `Index.exemplars` puts a summary in its place
_API = Input("api", "tree_length")
_PATHS = Input("paths", "tree_length", {}, (_label_words, _path_kinds, _label_words), "sample")
_LOSSLESS = Input("lossless", "code_length", {}, (_lossless_words,), None)

PRESETS = {
    "lexical": Preset((_TOKENS,)),
    "code2seq": Preset((_PATHS,), "paths"),
    "tl-codesum": Preset((_API, _TOKENS), pretrains=True),
    "bfs-hybrid-deepcom": Preset((Input("bfs", "tree_length", {"labels": "kind"}), _TOKENS)),
    "hybrid-deepcom": Preset((Input("sbt", "tree_length", {"labels": "kind"}), _TOKENS)),
    "prufer-source": Preset((_PRUFER, _TOKENS)),
    "prufer": Preset((_PRUFER, Input("context", "code_length"))),
    "prufer-transformer": Preset((_LOSSLESS,), "transformer"),
    "retrieval": Preset((_TOKENS,), None),
}


def preset(name: str, settings: Settings) -> Preset:
    """Give a preset by name, with the inputs that ``published_api`` and ``exemplar`` ask for."""
    if name not in PRESETS:
        raise OptionError(f"there is no model {name!r}; there are {', '.join(PRESETS)}")
    found = PRESETS[name]
    if not found.encoder and (settings.copy or settings.exemplar):
        raise OptionError(
            f"{name} writes no words of its own, so it takes neither copy nor exemplar"
        )
    if settings.exemplar:
        found = replace(found, inputs=(*found.inputs, _EXEMPLAR))
    if settings.published_api:
        published = replace(_API, scheme=PUBLISHED_API)
        return replace(found, inputs=tuple(published if i is _API else i for i in found.inputs))
    return found
