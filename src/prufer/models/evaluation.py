"""Scoring a finished run on any dataset."""

from typing import Any

import numpy as np

from prufer.corpus import Dataset
from prufer.errors import PruferError
from prufer.files import PathLike
from prufer.metrics import Scores, score
from prufer.models.reading import column_under
from prufer.models.search import Progress
from prufer.models.seen import CODE_TOKENS, count_seen
from prufer.models.summarizer import Summarizer
from prufer.models.training import read_summaries


def evaluate(
    run: PathLike,
    dataset: PathLike,
    *,
    split: str = "test",
    meteor: bool | None = None,
    beam: int | None = None,
    device: str | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Score a finished run on one split of a dataset, which need not be the one it was trained on.

    The dataset's code is parsed as the run's training code was. Nothing is written to the run.

    Args:
        run: The folder of a finished run.
        dataset: The folder of a dataset with the same target as the run's: summaries or names.
        split: ``"train"``, ``"validation"`` or ``"test"``.
        meteor: Whether to add METEOR. None adds it if it is installed.
        beam: The width of the search. By default, the run's.
        device: As for `train`.
        progress: Called with the batches that are done and their number.

    Returns:
        The scores under the keys of `prufer.metrics.TITLES`, their ``signature``, and the number
        of ``examples``. ``languages`` holds the same for each language. ``seen_in_training`` is
        the number of examples whose code tokens equal a training row's, or None where that cannot
        be known. Those examples are scored like the others.

    Raises:
        FormatError: The run or the dataset is damaged.
        PruferError: The run is not finished, the targets differ, or the split is empty.

    >>> from pathlib import Path
    >>> from prufer.corpus import build_dataset
    >>> from prufer.models import train
    >>> _ = Path("kiln.py").write_text('def heat(): "Gives the heat."; return 900')
    >>> data = build_dataset("kiln.py", "data", workers=1).path
    >>> run = train(data, "run", model="retrieval").folder
    >>> result = evaluate(run, data, split="train", meteor=False)
    >>> result["rouge_l"], result["examples"], result["seen_in_training"]
    (100.0, 1, 1)
    """
    summarizer, data = Summarizer(run, device=device, beam=beam), Dataset(dataset)
    recipe = summarizer.run.recipe
    if recipe.target != data.recipe.target:
        raise PruferError(
            f"{run} predicts a function's {recipe.target}, but the target of {dataset} is its "
            f"{data.recipe.target}; build a dataset with --target {recipe.target}"
        )
    references = read_summaries(data, split)
    predictions = summarizer.predict(data, split, progress)
    names = recipe.target == "name"
    scores = score(predictions, references, tokenize=True, meteor=meteor, names=names)
    languages = np.array(data.read(split, ["language"])["language"].to_pylist())
    tokens = column_under(recipe, data, split, CODE_TOKENS)
    return {
        **_as_data(scores),
        "split": split,
        "seen_in_training": count_seen(summarizer.run, data, tokens),
        "languages": {
            language: _as_data(scores.take(np.flatnonzero(languages == language).tolist()))
            for language in np.unique(languages).tolist()
        },
    }


def _as_data(scores: Scores) -> dict[str, Any]:
    return {**scores, "signature": scores.signature, "examples": len(scores.statistics["s_bleu"])}
