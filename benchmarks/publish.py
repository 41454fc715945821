"""Put a run of `speed.py` into docs/benchmarks.md, and draw the README's chart."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from prufer.draw.charts import save_chart

DOCS = Path(__file__).parents[1] / "docs"
CHARTED = {
    "methods →": "Java methods to ids\nagainst javalang + networkx",
    "`sbt` ids of": "SBT of parsed trees\nagainst plain Python",
    "`lossless` ids of": "Lossless Prüfer of parsed trees\nagainst plain Python",
    "encode, 1 × 1,000,000": "Prüfer code of a million nodes\nagainst igraph",
    "encode, 100 nodes, 5,000": "Prüfer codes of small trees\nagainst igraph",
}


def publish(lines):
    page = DOCS / "benchmarks.md"
    table = "\n".join(["<!-- speed -->", *lines, "<!-- /speed -->"])
    text = re.sub(r"(?s)<!-- speed -->.*<!-- /speed -->", lambda _: table, page.read_text("utf-8"))
    page.write_text(text, "utf-8")

    rows = [next(line for line in lines if key in line) for key in CHARTED]
    ratios = [float(re.search(r"([\d.]+)× faster", row)[1]) for row in rows]
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.add_subplot()
    bars = axes.barh(list(CHARTED.values()), ratios, 0.6, color="#3b82f6")
    axes.bar_label(bars, [f"{ratio:.1f}× faster" for ratio in ratios], padding=5, weight="bold")
    axes.set(xlim=(0, 1.2 * max(ratios)), xticks=[])
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=9)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    save_chart(figure, DOCS / "img/speed.svg")
