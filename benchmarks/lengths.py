"""Length and speed of the Prüfer schemes against SBT and BFS, on the functions of any folder.

python benchmarks/lengths.py FOLDER
"""

import sys
from functools import partial

import numpy as np
from timing import best_times

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.inputs.sources import find_files, source_endings

SCHEMES = ("syntactic", "syntactic-leaves", "lossless", "sbt", "xsbt", "bfs")


def functions_in(paths):
    for file in find_files(paths, source_endings(None), on_skip=lambda skip: None):
        try:
            source, language = file.source(None, ParseSettings())
            yield prufer.parse_functions(source.text, language, on_error="report")
        except prufer.PruferError as error:
            print(f"{file.path}: {error}", file=sys.stderr)


if __name__ == "__main__":
    forest = prufer.Forest(functions_in(sys.argv[1:]))
    if not forest:
        sys.exit("No function was found.")
    jobs = [partial(prufer.encode_batch, forest, scheme) for scheme in SCHEMES]
    times, lengths = best_times(*jobs), [job().lengths for job in jobs]
    sbt = SCHEMES.index("sbt")
    print(f"{len(forest):,} functions, {len(forest.parents):,} nodes\n")
    print("| Scheme | Mean length | Median | Length / SBT | Time / SBT |\n|---|---|---|---|---|")
    for scheme, seconds, length in zip(SCHEMES, times, lengths, strict=True):
        share, speed = length.sum() / lengths[sbt].sum(), seconds / times[sbt]
        mean, median = length.mean(), np.median(length)
        print(f"| `{scheme}` | {mean:.1f} | {median:.0f} | {share:.2f} | {speed:.2f} |")
