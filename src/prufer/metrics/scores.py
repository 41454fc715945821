"""Scoring predicted summaries against their references."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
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
    "subtoken_precision": "Precision",
    "subtoken_recall": "Recall",
    "subtoken_f1": "F1",
}
"""The key and the printed name of every score, in the order in which they are shown."""

_SUBTOKEN_SCORES = {
    "subtoken_precision": partial(overlap.subtoken_score, recall=0),
    "subtoken_recall": partial(overlap.subtoken_score, recall=1),
    "subtoken_f1": partial(overlap.subtoken_score, recall=0.5),
}
# These are computed from summed counts. The others are means over the examples.
_CORPUS_SCORES: dict[str, Callable[[Floats], float]] = {
    "c_bleu": overlap.corpus_bleu,
    "meteor": meteor_15.meteor,
    **_SUBTOKEN_SCORES,
}


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Mapping[str, float]):
    """One system's scores, each from 0 to 100: a mapping with the keys of `TITLES`.

    `score` and `score_systems` make these, and `paired_bootstrap` takes them.

    >>> scores = score(["fires the kiln", "opens"], ["fires the kiln", "shuts"])
    >>> scores["rouge_l"], scores.take([1])["rouge_l"]
    (50.0, 0.0)
    """

    statistics: dict[str, Floats]
    """For each score, one row for each example: its counts, or its own score if that is a mean."""

    signature: str
    """The settings. Scores are comparable only where their signatures are equal."""

    def take(self, examples: Sequence[int]) -> "Scores":
        """Give the scores of the examples at these places alone."""
        places = np.asarray(examples, int)
        return Scores({key: rows[places] for key, rows in self.statistics.items()}, self.signature)

    def weighted(self, name: str, weights: Floats) -> float:
        """Give the score ``name`` as it would be if example i stood ``weights[i]`` times."""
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
    names: bool = False,
) -> Scores:
    """Score each prediction against the reference at the same place.

    Args:
        predictions: One text for each example. An empty one scores zero.
        references: The right texts.
        tokenize: Split texts with the summary tokeniser. By default they are split on white space.
        meteor: Whether to add METEOR, which takes some seconds to start. None adds it if it is
            installed.
        names: Add subtoken precision, recall and F1, the usual measure for predicted names.

    Returns:
        The scores by key, with the signature of these settings.

    Raises:
        PruferError: The lists differ in length or are empty, or a reference is empty.

    >>> score(["gives the heat of the kiln"], ["gives the heat of a kiln"])
    Scores(s_bleu=53.73, c_bleu=53.73, rouge_l=83.33, codexglue_bleu=63.89)
    """
    systems = {"the system": predictions}
    scored = score_systems(systems, references, tokenize=tokenize, meteor=meteor, names=names)
    return scored["the system"]


def score_systems(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str],
    *,
    tokenize: bool = False,
    meteor: bool | None = False,
    names: bool = False,
) -> dict[str, Scores]:
    """Score several systems against the same references, starting METEOR only once.

    Args:
        systems: Each system's name and its predictions. The other arguments, and the errors, are
            those of `score`.

    Returns:
        Each system's name and its scores.

    >>> scored = score_systems({"a": ["get heat"], "b": ["get door"]}, ["get heat"], names=True)
    >>> scored["a"]["subtoken_f1"], scored["b"]["subtoken_f1"]
    (100.0, 50.0)
    """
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
    if names:
        matches = np.array([overlap.subtoken_counts(*pair) for pair in pairs], float)
        statistics |= dict.fromkeys(_SUBTOKEN_SCORES, matches)
        signature += "|subtokens:micro"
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
