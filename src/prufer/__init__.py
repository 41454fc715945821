"""Syntax trees, and any other trees, as sequences for machine learning.

>>> import prufer
>>> tree = prufer.parse("int twice(int n) { return 2 * n; }", "java")
>>> prufer.encode(tree, "context")
['int', 'twice', 'twice', 'int', 'n', 'n', 'twice', '2', '*', 'n', '2', '*', 'n']
>>> prufer.decode(prufer.encode(tree)) == tree
True
"""

import importlib
from typing import TYPE_CHECKING, Any

from prufer.errors import (
    EncodingError,
    FormatError,
    LimitError,
    OptionError,
    ParseError,
    PruferError,
    TreeError,
)

if TYPE_CHECKING:
    from prufer.adapters import parse, parse_batch, parse_functions
    from prufer.schemes import SCHEMES, Sequences, Vocabulary, decode, encode, encode_batch
    from prufer.trees import Forest, Tree

__all__ = [
    "SCHEMES",
    "EncodingError",
    "Forest",
    "FormatError",
    "LimitError",
    "OptionError",
    "ParseError",
    "PruferError",
    "Sequences",
    "Tree",
    "TreeError",
    "Vocabulary",
    "decode",
    "encode",
    "encode_batch",
    "parse",
    "parse_batch",
    "parse_functions",
]

# Everything is imported on first use, since numba alone takes longer than `prufer --help` may.
_PACKAGES = {
    "adapters": ("parse", "parse_batch", "parse_functions"),
    "codec": (),
    "corpus": (),
    "draw": (),
    "metrics": (),
    "models": (),
    "names": (),
    "schemes": ("SCHEMES", "Sequences", "Vocabulary", "decode", "encode", "encode_batch"),
    "testing": (),
    "trees": ("Forest", "Tree"),
}


def __getattr__(name: str) -> Any:
    for package, names in _PACKAGES.items():
        if name == package or name in names:
            module = importlib.import_module(f"prufer.{package}")
            globals()[name] = module if name == package else getattr(module, name)
            return globals()[name]
    raise AttributeError(f"module 'prufer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
