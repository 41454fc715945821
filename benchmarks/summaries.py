"""Random rows of a project's dataset, each beside its source, for a reader to judge.

    python benchmarks/summaries.py LANGUAGE PROJECT... [--rows 50] [--seed 0]

A row is right if its summary is the sentence that a reader of the source would pick. The source is
shown from the start of the comments above the function to a few lines into it.
"""

import argparse
import random
import tempfile
from pathlib import Path

from prufer.corpus import Column, build_dataset
from prufer.files import to_text

MOST_LINES_ABOVE, LINES_INSIDE = 200, 12


def surroundings(row):
    """Give the lines from the last blank line above a function to a few lines into it."""
    lines = to_text(Path(row["path"]).read_bytes(), None).replace("\r\n", "\n").split("\n")
    start = first = row["start_line"] - 1
    while first > max(start - MOST_LINES_ABOVE, 0) and (lines[first - 1].strip() or first == start):
        first -= 1
    return lines[first : min(start + LINES_INSIDE, row["end_line"])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--rows", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sources = {"train": [project.resolve() for project in options.projects]}
        columns = [Column("tokens", "tokens")]
        dataset = build_dataset(
            [], Path(folder, "data"), splits=sources, columns=columns, workers=1
        )
        table = dataset.read("train", ["path", "language", "start_line", "end_line", "summary"])
        rows = [row for row in table.to_pylist() if row["language"] == options.language]
    drawn = random.Random(options.seed).sample(rows, min(options.rows, len(rows)))
    print(f"{len(drawn)} of {len(rows):,} rows")
    for number, row in enumerate(drawn, 1):
        print(f"\n{number}. {row['path']}:{row['start_line']}\n=> {row['summary']}")
        print(*(f"    {line}" for line in surroundings(row)), sep="\n")
