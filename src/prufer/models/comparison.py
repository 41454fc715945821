"""Training several presets on one dataset with one budget, and measuring them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from prufer.corpus import Dataset
from prufer.errors import OptionError
from prufer.files import PathLike, locked, write_whole
from prufer.metrics import Scores, paired_bootstrap, score_systems
from prufer.metrics.overlap import Floats
from prufer.models.loop import Note, best_epoch
from prufer.models.presets import PRESETS, preset
from prufer.models.report import write_report
from prufer.models.run import Run, check_empty
from prufer.models.search import Progress
from prufer.models.seen import CODE_TOKENS
from prufer.models.settings import Settings
from prufer.models.summarizer import Summarizer
from prufer.models.training import read_summaries, train

_ADDITIONS = ("copy", "exemplar")
_LENGTH_EDGES = (0, 25, 50, 75, 100, 150, 200)


def compare(
    dataset: PathLike,
    folder: PathLike,
    *,
    models: Sequence[str] = tuple(PRESETS),
    settings: Settings | None = None,
    split: str = "test",
    baseline: str | None = None,
    seeds: int = 1,
    by_group: bool | None = None,
    meteor: bool | None = None,
    device: str | None = None,
    progress: Progress = lambda done, total: None,
    note: Note = lambda message: None,
) -> dict[str, Any]:
    """Train several models with the same budget, score them, and write a report.

    Work that an earlier call left in ``folder`` is not done again, so a comparison can be resumed,
    or extended by more models or seeds.

    Args:
        dataset: The folder of a dataset.
        folder: Where to keep the runs and the report.
        models: Keys of `PRESETS`. ``+copy`` or ``+exemplar`` after one sets that for it alone.
        settings: The settings of every model.
        split: The split to score.
        baseline: The model that the others are tested against. By default it is ``prufer``, or
            else the first.
        seeds: How many times to train each model, with seeds that count up from ``settings.seed``.
            A model's score is the mean, and its intervals take in the spread between the seeds.
        by_group: Whether the intervals draw whole projects or directories, not single examples.
            By default they do if there are several seeds and several groups.
        meteor: Whether to add METEOR. None adds it if it is installed.
        device, progress, note: As for `train`.

    Returns:
        The report, as ``report.json`` holds it.

    Raises:
        OptionError: A model or the baseline is unknown, or ``seeds`` is below 1.
        PruferError: As for `train`.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("kiln.py").write_text('def heat(): "Gives the heat."; return 900')
    >>> data = build_dataset("kiln.py", "data", workers=1).path
    >>> options = {"models": ["retrieval"], "split": "train", "meteor": False}
    >>> report = compare(data, "comparison", **options)
    >>> report["models"]["retrieval"]["scores"]["rouge_l"]["score"]
    100.0
    """
    folder, data, settings = Path(folder), Dataset(dataset), settings or Settings()
    plans = {name: _plan(name, settings) for name in models}
    if not plans:
        raise OptionError("name at least one model")
    if seeds < 1:
        raise OptionError(f"seeds must be at least 1, not {seeds}")
    baseline = baseline or ("prufer" if "prufer" in plans else models[0])
    if baseline not in plans:
        raise OptionError(f"the baseline {baseline!r} is not one of {', '.join(plans)}")
    references = read_summaries(data, split)
    groups = data.read(split, ["group"])["group"].to_pylist()
    if by_group is None:
        by_group = seeds > 1 and len(set(groups)) > 1

    with locked(folder):
        if not (folder / "runs").is_dir():
            check_empty(folder)
        runs: dict[str, list[Run]] = {name: [] for name in plans}
        predictions = {}
        # The models take turns, so that a machine whose speed drifts treats them alike.
        for extra, (name, (model, own)) in product(range(seeds), plans.items()):
            if extra and not PRESETS[model].encoder:
                continue  # retrieval draws no random numbers
            own = replace(own, seed=own.seed + extra)
            place = folder / "runs" / (f"{name}-seed{own.seed}" if extra else name)
            note(f"{place.name}:")
            run = train(
                dataset,
                place,
                model=model,
                settings=own,
                device=device,
                progress=progress,
                note=note,
            )
            runs[name].append(run)
            predictions[str(place)] = _predictions(run, data, split, device, progress)
        _write_lines(folder / f"{split}.txt", references)

        names = data.recipe.target == "name"
        scored = score_systems(predictions, references, tokenize=True, meteor=meteor, names=names)
        scores = {name: [scored[str(run.folder)] for run in own] for name, own in runs.items()}
        estimates = paired_bootstrap(scores, baseline=baseline, groups=groups if by_group else None)
        lengths = pc.list_value_length(data.column(split, CODE_TOKENS)).to_numpy()
        report = {
            "format": "prufer-comparison",
            "format_version": 1,
            "dataset": data.manifest["fingerprint"],
            "split": split,
            "examples": len(references),
            "groups": len(set(groups)) if by_group else None,
            "seeds": seeds,
            "baseline": baseline,
            "signature": scores[baseline][0].signature,
            "settings": vars(settings),
            "models": {
                name: {
                    "scores": {key: vars(estimate) for key, estimate in estimates[name].items()},
                    **_by_length(lengths, scores[name]),
                    **_training(runs[name], scores[name]),
                }
                for name in plans
            },
        }
        write_report(report, folder)
    return report


def _predictions(
    run: Run, dataset: Dataset, split: str, device: str | None, progress: Progress
) -> list[str]:
    """Give a run's summaries of a split, which are decoded once and kept in its folder."""
    kept = run.predictions_path(split)
    if not kept.exists():
        _write_lines(kept, Summarizer(run.folder, device=device).predict(dataset, split, progress))
    return kept.read_text("utf-8").split("\n")[:-1]


def _plan(name: str, settings: Settings) -> tuple[str, Settings]:
    """Give the preset and the settings that a name such as ``prufer+copy`` stands for."""
    model, *additions = name.split("+")
    if not set(additions) <= set(_ADDITIONS):
        raise OptionError(f"{name!r}: a model's name may be followed by +copy and +exemplar")
    if model in PRESETS and not PRESETS[model].encoder:
        settings = Settings.of(**vars(settings) | dict.fromkeys(_ADDITIONS, False))
    settings = Settings.of(**vars(settings) | dict.fromkeys(additions, True))
    preset(model, settings)  # to refuse a bad name before any training
    return model, settings


def _write_lines(path: Path, lines: list[str]) -> None:
    write_whole(path, "".join(f"{line}\n" for line in lines))


def _by_length(lengths: Floats, scores: list[Scores]) -> dict[str, Any]:
    """Relate each example's S-BLEU, as a mean over the seeds, to its number of code tokens."""
    s_bleu = np.mean([own.statistics["s_bleu"] for own in scores], axis=0)
    bins = np.digitize(lengths, _LENGTH_EDGES) - 1
    names = [f"{low}–{high - 1}" for low, high in pairwise(_LENGTH_EDGES)]
    names.append(f"{_LENGTH_EDGES[-1]}+")
    varies = lengths.std() and s_bleu.std()
    return {
        "by_length": [
            {
                "tokens": names[place],
                "examples": int((bins == place).sum()),
                "s_bleu": float(s_bleu[bins == place].mean()),
            }
            for place in np.unique(bins)
        ],
        "correlation": float(np.corrcoef(lengths, s_bleu)[0, 1]) if varies else None,
    }


def _training(runs: list[Run], scores: list[Scores]) -> dict[str, Any]:
    """Describe each seed's run under ``runs``, and the first one's log in full."""
    each = [
        {
            "seed": run.settings.seed,
            "scores": dict(own),
            "steps": run.steps,
            "epochs": len(run.log),
            "chosen_epoch": best_epoch(run.log)["epoch"] if run.log else None,
            **{key: run.log[-1][key] if run.log else None for key in ("seconds", "cpu_seconds")},
        }
        for run, own in zip(runs, scores, strict=True)
    ]
    first = {"cut": runs[0].cut, "device": runs[0].device, "log": runs[0].log}
    return {**first, "chosen_epoch": each[0]["chosen_epoch"], "runs": each}
