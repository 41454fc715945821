"""Syntax trees, and any other trees, as sequences for machine learning.

>>> import prufer
>>> tree = prufer.parse("int twice(int n) { return 2 * n; }", "java")
>>> prufer.encode(tree, "context")
['int', 'twice', 'twice', 'int', 'n', 'n', 'twice', '2', '*', 'n', '2', '*', 'n', '2', '*', 'n']
>>> prufer.decode(prufer.encode(tree)) == tree
True
"""

from typing import TYPE_CHECKING

from prufer.errors import (
    EncodingError,
    FormatError,
    LimitError,
    OptionError,
    ParseError,
    PruferError,
    TreeError,
)
from prufer.lazy import on_first_use

if TYPE_CHECKING:
    from prufer.adapters import parse, parse_batch, parse_functions
    from prufer.rows.jobs import encode_files
    from prufer.schemes import SCHEMES, Sequences, Vocabulary, decode, encode, encode_batch
    from prufer.schemes.bpe.tokenizer import Tokenizer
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
    "Tokenizer",
    "Tree",
    "TreeError",
    "Vocabulary",
    "decode",
    "encode",
    "encode_batch",
    "encode_files",
    "parse",
    "parse_batch",
    "parse_functions",
]

# Everything is imported on first use, since numba alone takes longer than `prufer --help` may.
__getattr__ = on_first_use(
    __name__,
    adapters="parse parse_batch parse_functions",
    schemes="SCHEMES Sequences Vocabulary decode encode encode_batch",
    trees="Forest Tree",
    **{"rows.jobs": "encode_files", "schemes.bpe.tokenizer": "Tokenizer"},
)


def __dir__() -> list[str]:
    return __all__
