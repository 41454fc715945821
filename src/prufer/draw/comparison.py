"""The two figures of a comparison of models: the paper's Figures 3 and 4."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from prufer.draw.charts import save_chart

_MARKERS = "osD^vPX<>*h"  # so that lines can be told apart without their colours


def draw_training_time(times: Mapping[str, Sequence[float]], path: Path, *, unit: str) -> None:
    """Draw the time that each model had spent by the end of each epoch."""
    lines = {name: (range(len(spent) + 1), [0, *spent]) for name, spent in times.items()}
    figure = _lines(lines, "Epochs", f"Training time ({unit})")
    figure.axes[0].xaxis.set_major_locator(MaxNLocator(integer=True))
    save_chart(figure, path)


def draw_score_by_length(
    lengths: Sequence[str], scores: Mapping[str, Sequence[float]], path: Path
) -> None:
    """Draw each model's mean score for each named range of lengths."""
    lines = {name: (range(len(lengths)), means) for name, means in scores.items()}
    figure = _lines(lines, "Code tokens", "S-BLEU")
    figure.axes[0].set_xticks(range(len(lengths)), lengths)
    save_chart(figure, path)


def _lines(lines: Mapping[str, tuple[range, Sequence[float]]], across: str, up: str) -> Figure:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for place, (name, (xs, ys)) in enumerate(lines.items()):
        style = "-" if place < 10 else "--"  # matplotlib has ten colours
        axes.plot(xs, ys, style, marker=_MARKERS[place % len(_MARKERS)], markersize=4, label=name)
    axes.set(xlabel=across, ylabel=up, ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
