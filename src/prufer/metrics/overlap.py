"""BLEU, ROUGE-L and F1: scores from the words that a prediction shares with its reference."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_CODEXGLUE_TOKEN = re.compile(r"[^\W_]+|\S")


def ngram_counts(pairs: Sequence[tuple[str, str]]) -> Floats:
    """Give a row for each pair: both lengths, then the matched and the predicted 1- to 4-grams."""
    from sacrebleu import BLEU

    bleu = BLEU(tokenize="none", effective_order=True)
    scored = (bleu.sentence_score(prediction, [reference]) for prediction, reference in pairs)
    return np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in scored], dtype=float)


def corpus_bleu(counts: Floats) -> float:
    """Give sacrebleu's BLEU from the sum of the rows of ``ngram_counts``."""
    from sacrebleu import BLEU

    length, wanted, *grams = counts.astype(int).tolist()
    return BLEU.compute_bleu(grams[:4], grams[4:], length, wanted, smooth_method="exp").score


def sentence_bleu(counts: Floats) -> float:
    """Give BLEU with Chen and Cherry's smoothing 4 from one row of ``ngram_counts``.

    This is the formula of NLTK since 3.6, kept here because NLTK's has changed between versions.
    """
    length, wanted, *grams = counts.tolist()
    if not grams[0]:
        return 0.0
    stand_in, log_precision = math.log(length) / 5, 0.0
    for matched, predicted in zip(grams[:4], grams[4:], strict=True):
        if not matched:
            matched = stand_in = stand_in / 2
        if matched:  # NLTK leaves out the longer n-grams of a one-word prediction
            log_precision += math.log(matched / max(predicted, 1))
    return 100 * math.exp(log_precision / 4 + min(0, 1 - wanted / length))


def codexglue_bleu(pairs: Sequence[tuple[str, str]]) -> Floats:
    """Give each pair's BLEU as CodeXGLUE does: its own tokens, and 1 added to the counts."""

    def spaced(text: str) -> str:
        return " ".join(_CODEXGLUE_TOKEN.findall(text.lower()))

    counts = ngram_counts([(spaced(ours), spaced(theirs)) for ours, theirs in pairs])
    length, wanted, matched, predicted = counts[:, 0], counts[:, 1], counts[:, 2:6], counts[:, 6:]
    added = np.array([0, 1, 1, 1])
    precision = ((matched + added) / np.maximum(predicted + added, 1)).prod(axis=1) ** 0.25
    scores: Floats = 100 * precision * np.exp(np.minimum(0, 1 - (wanted + 1) / (length + 1)))
    return scores


def rouge_l(prediction: str, reference: str) -> float:
    """Give the F1 of the longest common subsequence of words, found by Hyyrö's bit vectors."""
    predicted, wanted = prediction.split(), reference.split()
    places: dict[str, int] = {}
    for place, word in enumerate(wanted):
        places[word] = places.get(word, 0) | 1 << place
    unmatched = every_place = (1 << len(wanted)) - 1
    for word in predicted:
        matched = unmatched & places.get(word, 0)
        unmatched = ((unmatched + matched) | (unmatched - matched)) & every_place
    return 200 * (len(wanted) - unmatched.bit_count()) / (len(predicted) + len(wanted))


def subtoken_counts(prediction: str, reference: str) -> tuple[int, int, int]:
    """Count the right, the wrong and the missed words of a predicted name, as code2seq does.

    Order and letter case do not matter, and a name that is only split differently is right.
    """
    predicted, wanted = prediction.lower().split(), reference.lower().split()
    if "".join(predicted) == "".join(wanted):
        return len(wanted), 0, 0
    right = sum(map(set(wanted).__contains__, predicted))
    found = sum(map(set(predicted).__contains__, wanted))
    return right, len(predicted) - right, len(wanted) - found


def subtoken_score(counts: Floats, *, recall: float) -> float:
    """Give precision (``recall=0``), F1 (0.5) or recall (1) from summed `subtoken_counts`."""
    right, wrong, missed = counts.tolist()
    return float(right and 100 * right / (right + (1 - recall) * wrong + recall * missed))
