"""A comparison's data as Markdown, JSON and two figures."""

import json
from pathlib import Path
from typing import Any

from prufer.files import write_whole
from prufer.metrics import TITLES, Estimate

_SCORES = """\
# Comparison on the {split} split

{examples:,} examples. Brackets hold 95% intervals, and p is for the difference from `{baseline}`, \
both from a paired bootstrap over {units}. Each model was trained once, so neither shows how much \
another seed would change.

{table}

Signature: `{signature}`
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
    # Only here, so that training and summarising need not load matplotlib.
    from prufer.draw.comparison import draw_score_by_length, draw_training_time

    models = report["models"]
    units = f"{report['groups']:,} groups" if report["groups"] else "examples"
    text = _SCORES.format(table=_score_table(models), units=units, **report)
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


def _score_table(models: dict[str, Any]) -> str:
    def cell(estimate: Estimate) -> str:
        return f"{estimate}" + (f" p={estimate.p_value:.3f}" if estimate.p_value else "")

    rows = [["Model", *(TITLES[name] for name in next(iter(models.values()))["scores"])]]
    for name, model in models.items():
        rows.append([f"`{name}`", *(cell(Estimate(**e)) for e in model["scores"].values())])
    return _table(rows)


def _training_table(models: dict[str, Any]) -> str:
    rows = [["Model", "Epoch chosen", "Seconds", "CPU seconds", "Cut short"]]
    for name, model in models.items():
        spent = ["", "", ""]
        if log := model["log"]:
            times = (f"{log[-1][clock]:,.0f}" for clock in ("seconds", "cpu_seconds"))
            spent = [f"{model['chosen_epoch']} of {len(log)}", *times]
        cut = ", ".join(f"`{column}` {share:.1%}" for column, share in model["cut"].items())
        rows.append([f"`{name}`", *spent, cut])
    return _table(rows)


def _table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
