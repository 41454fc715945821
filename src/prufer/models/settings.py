"""Everything that decides what a training run learns, and the two named sizes."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from prufer.errors import OptionError

OPTIMIZERS = ("muon", "adamw", "sgd")
HEADS = 4

_MAY_BE_ZERO = (
    *("epochs", "minutes", "patience", "validation_examples"),
    *("dropout", "seed", "weight_decay", "length_penalty", "no_repeat"),
)
# These limits are far above any real use. They keep a typing error, or a strange run.json, from
# taking all memory.
_BELOW = {
    "dropout": 1,
    "length_penalty": 10,
    **dict.fromkeys(("layers", "beam", "summary_length"), 1000),
    **dict.fromkeys(("width", "attention"), 5000),
    **dict.fromkeys(("tree_length", "code_length", "batch_size"), 10**6),
    "seed": 2**63,
}


class _UnlessTimed(int):
    """A default limit on the epochs, which gives way to a budget of minutes."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A model's size, its training and its search. The defaults are the size ``laptop``.

    The manual's page on models explains each setting. Training ends at the first of ``epochs``,
    ``minutes`` and ``patience`` that is reached, where 0 sets no limit. If ``minutes`` is given,
    the other two are 0 unless they are given too.

    Raises:
        OptionError: A setting has the wrong type, or lies outside its range.

    >>> Settings().epochs, Settings(minutes=5).epochs, Settings(minutes=5, epochs=3).epochs
    (12, 0, 3)
    """

    width: int = 128
    attention: int = 32
    layers: int = 2
    vocabulary: int = 4000
    min_count: int = 2
    shared: bool = True
    copy: bool = False
    exemplar: bool = False
    published_api: bool = False

    tree_length: int = 100
    code_length: int = 150
    summary_length: int = 30

    epochs: int = _UnlessTimed(12)
    minutes: float = 0.0
    patience: int = _UnlessTimed(3)
    validation_examples: int = 0
    batch_size: int = 64
    optimizer: str = "muon"
    learning_rate: float = 0.0025
    weight_decay: float = 0.05
    clip: float = 5.0
    dropout: float = 0.1
    mixed_precision: bool = True
    seed: int = 0

    beam: int = 5
    length_penalty: float = 1.25
    no_repeat: int = 3

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            name, value, kind = field.name, getattr(self, field.name), field.type
            assert isinstance(kind, type)
            if isinstance(value, _UnlessTimed):
                value = 0 if self.minutes else int(value)
                object.__setattr__(self, name, value)
            if type(value) is not kind and (type(value), kind) != (int, float):
                raise OptionError(f"{name} must be of type {kind.__name__}, not {value!r}")
            if kind in (int, float):
                low, high = name in _MAY_BE_ZERO, _BELOW.get(name, math.inf)
                if not (0 < value < high or (low and value == 0)):
                    allowed = f"{'[' if low else '('}0, {high})"
                    raise OptionError(f"{name} must lie in {allowed}, not {value}")
        if not (self.epochs or self.minutes):
            raise OptionError("epochs must lie in (0, inf) unless minutes is given, not 0")
        if self.optimizer not in OPTIMIZERS:
            choices = ", ".join(OPTIMIZERS)
            raise OptionError(f"optimizer must be one of {choices}, not {self.optimizer!r}")
        if self.width % HEADS:
            raise OptionError(f"width must be a multiple of {HEADS}, not {self.width}")

    @staticmethod
    def of(size: str = "laptop", /, **changes: Any) -> "Settings":
        """Give a named size with some settings changed.

        Args:
            size: ``"laptop"`` or ``"paper"``.
            changes: Settings by name.

        Raises:
            OptionError: There is no such size or setting, or a value is out of range.

        >>> Settings.of("paper", epochs=30).width
        256
        """
        if size not in SIZES:
            raise OptionError(f"size must be one of {', '.join(SIZES)}, not {size!r}")
        names = [field.name for field in dataclasses.fields(Settings)]
        for name in changes:
            if name not in names:
                raise OptionError(f"there is no setting {name!r}; there are {', '.join(names)}")
        return Settings(**SIZES[size] | changes)


SIZES: dict[str, dict[str, Any]] = {
    "laptop": {},
    "paper": {
        "width": 256,
        "attention": 256,
        "vocabulary": 30_000,
        "min_count": 1,
        "shared": False,
        "tree_length": 200,
        "code_length": 500,
        "summary_length": 30,
        "epochs": _UnlessTimed(60),
        "patience": 0,
        "batch_size": 64,
        "optimizer": "sgd",
        "learning_rate": 0.5,
        "weight_decay": 0.0,
        "clip": 5.0,
        "dropout": 0.0,
        "beam": 5,
        "length_penalty": 1.0,
        "no_repeat": 0,
    },
}
