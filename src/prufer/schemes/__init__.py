"""Trees as token sequences. Each scheme is one module, with its definition and its kernel."""

from prufer.schemes.catalogue import SCHEMES, encode, encode_batch
from prufer.schemes.lossless import decode
from prufer.schemes.sequences import Sequences
from prufer.schemes.vocabulary import Vocabulary

__all__ = ["SCHEMES", "Sequences", "Vocabulary", "decode", "encode", "encode_batch"]
