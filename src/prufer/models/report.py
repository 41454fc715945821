"""A comparison's data as Markdown, JSON and two figures."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from prufer.files import write_whole
from prufer.metrics import TITLES, Estimate

_SCORES = """\
# Comparison on the {split} split

{examples:,} examples. Brackets hold 95% intervals, and p is for the difference from `{baseline}`, \
both from a paired bootstrap over {units}. {about_seeds}

{table}

Signature: `{signature}`
"""
_ONE_SEED = "Each model was trained once, so neither shows how much another seed would change."
_SEEDS = "A score is the mean of {seeds} training seeds, and the bootstrap draws those too."

_LEADS = """
## Difference from `{baseline}`

{table}
"""

_TRAINING = """
## Training

Times count the training steps, without validation. "Cut short" is the share of training examples \
that were longer than the limit.

{table}
"""

_LENGTH = """
## Score by length of code

r is Pearson's correlation between an example's S-BLEU and its number of code tokens.

{table}

![S-BLEU by length of code](score-by-length.svg)
"""


def write_report(report: dict[str, Any], folder: Path) -> None:
    """Write ``report.md``, ``report.json`` and the figures."""
    # Imported here, so that training and summarising need not load matplotlib.
    from prufer.draw.comparison import draw_score_by_length, draw_training_time

    models = report["models"]
    units = f"{report['groups']:,} groups" if report["groups"] else "examples"
    about_seeds = _SEEDS.format(**report) if report["seeds"] > 1 else _ONE_SEED
    table = _score_table(models, _score_cell)
    text = _SCORES.format(table=table, units=units, about_seeds=about_seeds, **report)
    if others := {name: model for name, model in models.items() if name != report["baseline"]}:
        text += _LEADS.format(table=_score_table(others, _lead_cell), **report)
    text += _TRAINING.format(table=_training_table(models))

    logs = {name: model["log"] for name, model in models.items() if model["log"]}
    if logs:
        # CPU time is not lengthened by other programs, but says nothing about a GPU's work.
        on_cpu = all(model["device"] == "cpu" for model in models.values())
        clock, unit = ("cpu_seconds", "CPU minutes") if on_cpu else ("seconds", "minutes")
        minutes = {name: [row[clock] / 60 for row in log] for name, log in logs.items()}
        draw_training_time(minutes, folder / "training-time.svg", unit=unit)
        text += "\n![Training time by epoch](training-time.svg)\n"

    bins = next(iter(models.values()))["by_length"]
    labels = [row["tokens"] for row in bins]
    curves = {name: [row["s_bleu"] for row in model["by_length"]] for name, model in models.items()}
    draw_score_by_length(labels, curves, folder / "score-by-length.svg")
    rows = [["Model", *labels, "r"], ["(examples)", *(f"{row['examples']:,}" for row in bins), ""]]
    for name, curve in curves.items():
        r = models[name]["correlation"]
        rows.append([f"`{name}`", *(f"{v:.2f}" for v in curve), "" if r is None else f"{r:.3f}"])
    text += _LENGTH.format(table=_table(rows))

    write_whole(folder / "report.json", json.dumps(report, indent=2) + "\n")
    write_whole(folder / "report.md", text)


def _score_cell(estimate: Estimate) -> str:
    return f"{estimate}" + (f" p={estimate.p_value:.3f}" if estimate.p_value else "")


def _lead_cell(estimate: Estimate) -> str:
    return f"{estimate.lead:+.2f} [{estimate.lead_low:+.2f}, {estimate.lead_high:+.2f}]"


def _score_table(models: dict[str, Any], cell: Callable[[Estimate], str]) -> str:
    rows = [["Model", *(TITLES[name] for name in next(iter(models.values()))["scores"])]]
    for name, model in models.items():
        rows.append([f"`{name}`", *(cell(Estimate(**e)) for e in model["scores"].values())])
    return _table(rows)


def _training_table(models: dict[str, Any]) -> str:
    rows = [["Model", "Seed", "Epoch chosen", "Steps", "Seconds", "CPU seconds", "Cut short"]]
    for name, model in models.items():
        cut = ", ".join(f"`{column}` {share:.1%}" for column, share in model["cut"].items())
        for run in model["runs"]:
            chosen = f"{run['chosen_epoch']} of {run['epochs']}" if run["epochs"] else ""
            amounts = (run[key] for key in ("steps", "seconds", "cpu_seconds"))
            spent = ("" if amount is None else f"{amount:,.0f}" for amount in amounts)
            rows.append([f"`{name}`", str(run["seed"]), chosen, *spent, cut])
    return _table(rows)


def _table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
