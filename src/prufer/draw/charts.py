"""Saving a matplotlib chart, and the histograms of `prufer stats`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from prufer.errors import OptionError
from prufer.files import PathLike, printable, written_whole
from prufer.jit import Longs

_BINS = 40


def chart_format(path: PathLike) -> str:
    """Give the format that a chart's ending stands for."""
    ending = Path(path).suffix.lower()
    if ending not in (".svg", ".png"):
        raise OptionError(f"{path}: a chart's name must end in .svg or .png")
    return ending[1:]


def save_chart(figure: Figure, path: PathLike) -> None:
    """Write a chart whole. Text stays text, and the same data give the same bytes."""
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "prufer"}
    with matplotlib.rc_context(style), written_whole(path) as partial:
        figure.savefig(partial, format=chart_format(path), dpi=150, metadata={"Date": None})


def histograms(lengths: Mapping[str, Longs], limits: Mapping[str, int]) -> Figure:
    """Draw a panel for each name, from 0 to three times its limit. The last bar takes the rest."""
    across = min(len(lengths), 4 if len(lengths) > 6 else 3)
    down = -(-len(lengths) // across)
    figure = Figure(figsize=(9, 0.4 + 2.1 * down), layout="constrained")
    for place, (name, values) in enumerate(lengths.items(), 1):
        limit, axes = limits[name], figure.add_subplot(down, across, place)
        step = max(1, round(3 * limit / _BINS))  # a whole number, so that bars cover equal ranges
        starts = np.arange(0, 3 * limit + 1, step)
        bins = np.minimum(values // step, len(starts) - 1)
        shares = np.bincount(bins, minlength=len(starts)) / len(values)
        colours = ["#3b82f6"] * (len(starts) - 1) + ["#f59e0b"]
        axes.bar(starts, shares, 0.85 * step, align="edge", color=colours)
        axes.axvline(limit, color="#59636e", linestyle=":", linewidth=1)
        facts = f"median {np.median(values):,g}\n{np.mean(values < limit):.0%} under {limit:,}"
        axes.text(1, 1, facts, transform=axes.transAxes, ha="right", va="top", size=8)
        axes.set_title(printable(name), loc="left", size=10, weight="bold", parse_math=False)
        ticks = [0, limit, 2 * limit]
        axes.set_xticks([*ticks, starts[-1]], [*map(str, ticks), f"{starts[-1]}+"])
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.margins(y=0.25)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Length in tokens", size=9)
    figure.supylabel("Share of rows", size=9)
    return figure
