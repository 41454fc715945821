"""Whole files to `lossless` ids in each language, as a multiple of a bare parse on one core.

    python benchmarks/files.py go=/usr/share/go/src/net python=/usr/lib/python3.11

It also checks that each file's concrete sequence gives its text back.
"""

import argparse
import time
from functools import partial

import tree_sitter
from timing import best_times, each, sources_in

import prufer
from prufer.files import to_text
from prufer.languages import find_language

OPTIONS = ({}, {"spans": True}, {"fields": True}, {"concrete": True})


def ids(sources, language, **options):
    forest = prufer.parse_batch(sources, language, unit="file", keep_errors=True, **options)
    return prufer.encode_batch(forest)


def count_returned(sources, language):
    sequences = zip(sources, ids(sources, language, concrete=True), strict=True)
    return sum(
        prufer.decode(tokens).to_text() == to_text(data, keep_bom=True)
        for data, tokens in sequences
    )


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs="+", metavar="LANGUAGE=FOLDER")
    options.add_argument("--megabytes", type=float, default=0.5, help="to time of each folder")
    options.add_argument("--rounds", type=int, default=15)
    arguments = options.parse_args()
    print("| Language | Project | Plain | `spans` | `fields` | `concrete` | Files that come back |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, folder in (argument.split("=") for argument in arguments.folders):
        language = find_language(name)
        sources = sources_in(folder, language, arguments.megabytes * 1e6)
        bare = each(tree_sitter.Parser(language.load()).parse, sources)
        jobs = [partial(ids, sources, language, **chosen) for chosen in OPTIONS]
        floor, *times = best_times(bare, *jobs, rounds=arguments.rounds, clock=time.process_time)
        every = sources_in(folder, language, float("inf"))
        cells = [name, folder.rstrip("/").rpartition("/")[2], *(f"{t / floor:.2f}×" for t in times)]
        print(
            "|",
            " | ".join(cells),
            f"| {count_returned(every, language):,} of {len(every):,} |",
            flush=True,
        )
