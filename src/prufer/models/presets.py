"""The models, each a choice of inputs and of the encoder that reads them."""

from dataclasses import dataclass, replace

from prufer.errors import OptionError
from prufer.models.batches import LABEL_WORDS
from prufer.models.leaves import Leaves
from prufer.models.reading import PUBLISHED_API, Input
from prufer.models.settings import Settings
from prufer.schemes.paths import split_parts
from prufer.subtokens import subtokens

INPUTS_VERSION = 2
"""Raise this when the words of an input change, and keep the old rule in `preset`."""


def _label_words(label: str) -> list[str]:
    return subtokens(label)[:LABEL_WORDS]


def _path_end_words(token: str) -> list[str]:
    [label] = split_parts(token)
    return _label_words(label)


def _kinds_between_bars(path: str) -> list[str]:
    return [kind for kind in path.split("|") if kind] or [path]


def _lossless_words(token: str) -> list[str]:
    return _label_words(token[1:]) if token.startswith("=") else [token]


@dataclass(frozen=True)
class Preset:
    """A model: the columns that it reads, and the kind of network that reads them."""

    inputs: tuple[Input, ...]
    encoder: str | None = "gru"
    """What reads the first input: a key of ``network.ENCODERS``, or None for retrieval."""

    pretrains: bool = False
    """Whether the first input's encoder is first trained alone."""


_PRUFER = Input("syntactic-leaves", "tree_length")
_TOKENS = Input("tokens", "code_length", {}, limiter=None, splits_tokens=True)
_EXEMPLAR = replace(_TOKENS, alias="exemplar")  # `Index.exemplars` puts a summary in its place
_API = replace(_TOKENS, scheme="api", length="tree_length")
_PATHS = Input(
    "paths",
    "tree_length",
    {"escape": True},
    (_path_end_words, split_parts, _path_end_words),
    "sample",
)
_LOSSLESS = Input("lossless", "code_length", {}, (_lossless_words,), None)

PRESETS = {
    "lexical": Preset((_TOKENS,)),
    "code2seq": Preset((_PATHS,), "paths"),
    "tl-codesum": Preset((_API, _TOKENS), pretrains=True),
    "bfs-hybrid-deepcom": Preset((Input("bfs", "tree_length", {"labels": "kind"}), _TOKENS)),
    "hybrid-deepcom": Preset((Input("sbt", "tree_length", {"labels": "kind"}), _TOKENS)),
    "prufer-source": Preset((_PRUFER, _TOKENS)),
    "prufer": Preset((_PRUFER, Input("context", "code_length"))),
    "transformer": Preset((_TOKENS,), "transformer"),
    "tree-transformer": Preset((Leaves("leaves", "code_length"),), "tree"),
    "prufer-transformer": Preset((_LOSSLESS,), "transformer"),
    "retrieval": Preset((_TOKENS,), None),
}
"""Every model by its name. The manual's page on models describes each."""


def preset(name: str, settings: Settings, inputs_version: int = INPUTS_VERSION) -> Preset:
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
        published = replace(_API, scheme=PUBLISHED_API, splits_tokens=False)
        found = replace(found, inputs=tuple(published if i is _API else i for i in found.inputs))
    if inputs_version not in range(1, INPUTS_VERSION + 1):
        raise OptionError(f"inputs_version must be from 1 to {INPUTS_VERSION}")
    if inputs_version == 1:
        found = replace(found, inputs=tuple(map(_as_in_version_1, found.inputs)))
    return found


def _as_in_version_1(column: Input) -> Input:
    if column.scheme == "tokens":  # keywords such as static_cast were not split
        return Input(column.scheme, column.length, alias=column.alias)
    if column.scheme == "paths":  # an operator such as | or |= lost its bars
        splitters = _label_words, _kinds_between_bars, _label_words
        return replace(column, options={}, splitters=splitters)
    return column
