"""Summary tokens, scores and significance."""

from prufer.metrics.pairing import read_paired
from prufer.metrics.scores import TITLES, Scores, score, score_systems
from prufer.metrics.significance import Estimate, paired_bootstrap
from prufer.metrics.words import detokenize, tokenize

__all__ = [
    "TITLES",
    "Estimate",
    "Scores",
    "detokenize",
    "paired_bootstrap",
    "read_paired",
    "score",
    "score_systems",
    "tokenize",
]
