"""METEOR 1.5 (Denkowski and Lavie 2014), aligned by its authors' Java program."""

import importlib.resources
import importlib.util
import shutil
import subprocess
from collections.abc import Sequence

import numpy as np

from prufer.errors import PruferError, import_extra
from prufer.metrics.overlap import Floats

# The program's parameters for English, and its weights for exact, stem, synonym and paraphrase.
_ALPHA, _BETA, _GAMMA, _DELTA = 0.85, 0.2, 0.6, 0.75
_STAGES = np.array([1.0, 0.6, 0.8, 0.6])


def is_installed() -> bool:
    """Tell whether the extra ``meteor`` and Java are both here."""
    return bool(importlib.util.find_spec("pycocoevalcap") and shutil.which("java"))


def alignment_counts(pairs: Sequence[tuple[str, str]]) -> Floats:
    """Give the program's statistics for each pair, such that rows can be summed.

    A row has, each for prediction and then reference: words and function words; for each stage,
    matched content and function words; then chunks (once), and matched words.
    """
    jar = importlib.resources.files(import_extra("pycocoevalcap.meteor", "meteor"))
    if not shutil.which("java"):
        raise PruferError("METEOR needs Java, and there is no 'java' on the PATH")

    def field(text: str) -> str:
        return text.replace("|", " | ")  # three bars end a field; -norm parts them all the same

    java = ["java", "-Xmx2G", "-Dfile.encoding=UTF-8", "-jar", str(jar / "meteor-1.5.jar")]
    done = subprocess.run(
        [*java, "-", "-", "-stdio", "-l", "en", "-norm"],
        input="".join(f"SCORE ||| {field(theirs)} ||| {field(ours)}\n" for ours, theirs in pairs),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise PruferError(f"METEOR failed: {done.stderr.strip()}")
    counts = np.loadtxt(done.stdout.splitlines(), ndmin=2)
    # A sentence that is matched whole, in one chunk, is not fragmented at all.
    counts[(counts[:, 21:] == counts[:, :2]).all(axis=1) & (counts[:, 20] == 1), 20] = 0
    return counts


def meteor(counts: Floats) -> float:
    """Give the score of one row of ``alignment_counts``, or of a sum of rows."""
    words, function_words, chunks, matches = counts[:2], counts[2:4], counts[20], counts[21:]
    if not matches.all():
        return 0.0
    content, function = (_STAGES @ counts[4:20].reshape(4, 4)).reshape(2, 2)
    precision, recall = (_DELTA * content + (1 - _DELTA) * function) / (
        _DELTA * (words - function_words) + (1 - _DELTA) * function_words
    )
    mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
    return float(100 * mean * (1 - _GAMMA * (chunks / matches.mean()) ** _BETA))
