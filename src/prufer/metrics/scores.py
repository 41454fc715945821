"""Scoring predicted summaries against their references."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from prufer.errors import PruferError
from prufer.metrics import meteor as meteor_15
from prufer.metrics import overlap, words
from prufer.metrics.overlap import Floats

TITLES = {
    "s_bleu": "S-BLEU",
    "c_bleu": "C-BLEU",
    "meteor": "METEOR",
    "rouge_l": "ROUGE-L",
    "codexglue_bleu": "CodeXGLUE BLEU",
}

# These are computed from summed counts. The others are means over the examples.
_CORPUS_SCORES = {"c_bleu": overlap.corpus_bleu, "meteor": meteor_15.meteor}


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Mapping[str, float]):
    """One system's scores by name, each from 0 to 100."""

    statistics: dict[str, Floats]
    """For each score, a row an example: its counts or, where the score is a mean, its own score."""

    signature: str
    """The settings. Scores are comparable only where their signatures are equal."""

    def weighted(self, name: str, weights: Floats) -> float:
        """Give a score as it would be if each example came ``weights`` times."""
        total = weights @ self.statistics[name]
        if name in _CORPUS_SCORES:
            return min(_CORPUS_SCORES[name](total), 100.0)  # rounding can overshoot
        return float(total / weights.sum())

    def __getitem__(self, name: str) -> float:
        return self.weighted(name, np.ones(len(self.statistics[name])))

    def __iter__(self) -> Iterator[str]:
        return (name for name in TITLES if name in self.statistics)

    def __len__(self) -> int:
        return len(self.statistics)

    def __repr__(self) -> str:
        return f"Scores({', '.join(f'{name}={value:.2f}' for name, value in self.items())})"


def score(
    predictions: Sequence[str],
    references: Sequence[str],
    *,
    tokenize: bool = False,
    meteor: bool | None = False,
) -> Scores:
    """Score each prediction against the reference at its place. An empty prediction scores zero.

    Texts are split on white space, or by the summary tokeniser with ``tokenize``. METEOR, which
    takes some seconds to start, is added if ``meteor`` is true, or is None and it is installed.

    >>> score(["gives the heat of the kiln"], ["gives the heat of a kiln"])
    Scores(s_bleu=53.73, c_bleu=53.73, rouge_l=83.33, codexglue_bleu=63.89)
    """
    systems = {"the system": predictions}
    [scores] = score_systems(systems, references, tokenize=tokenize, meteor=meteor).values()
    return scores


def score_systems(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str],
    *,
    tokenize: bool = False,
    meteor: bool | None = False,
) -> dict[str, Scores]:
    """Score several systems' predictions as ``score`` does, starting METEOR only once."""
    _check(systems, references)

    def spaced(texts: Sequence[str]) -> list[str]:
        composed = (unicodedata.normalize("NFC", text) for text in texts)
        return [" ".join(words.tokenize(text) if tokenize else text.split()) for text in composed]

    wanted = spaced(references)
    pairs = [pair for texts in systems.values() for pair in zip(spaced(texts), wanted, strict=True)]
    counts = overlap.ngram_counts(pairs)
    statistics = {
        "s_bleu": np.array([overlap.sentence_bleu(row) for row in counts]),
        "c_bleu": counts,
        "rouge_l": np.array([overlap.rouge_l(*pair) for pair in pairs]),
        "codexglue_bleu": overlap.codexglue_bleu(pairs),
    }
    signature = (
        f"prufer:{version('prufer-trees')}|tok:{words.TOKENIZER if tokenize else 'whitespace'}"
        f"|s_bleu:smooth4|c_bleu:sacrebleu-{version('sacrebleu')}-exp|rouge_l:f1"
    )
    if meteor or (meteor is None and meteor_15.is_installed()):
        statistics["meteor"] = meteor_15.alignment_counts(pairs)
        signature += "|meteor:1.5-en-norm"
    parts = {name: np.split(rows, len(systems)) for name, rows in statistics.items()}
    return {
        system: Scores({name: rows[place] for name, rows in parts.items()}, signature)
        for place, system in enumerate(systems)
    }


def _check(systems: Mapping[str, Sequence[str]], references: Sequence[str]) -> None:
    if any(isinstance(texts, str) for texts in (references, *systems.values())):
        raise PruferError("predictions and references are lists of strings, one for each example")
    for system, predictions in systems.items():
        if len(predictions) != len(references):
            raise PruferError(
                f"{system} has {len(predictions):,} predictions for {len(references):,} "
                "references; they are paired by place, and an empty line is an empty prediction"
            )
    if not systems or not len(references):
        raise PruferError("there is nothing to score")
    for number, reference in enumerate(references, 1):
        if not reference.strip():
            raise PruferError(f"reference {number} is empty, so nothing can be scored against it")
