"""Every interface, on folders in any language and at three sizes, against a bare parse.

python benchmarks/widely.py go=/usr/share/go/src/net python=/usr/lib/python3.11
"""

import sys
from functools import partial

import tree_sitter
from timing import best_times, each, sources_in

import prufer
from prufer.languages import find_language
from prufer.rows.formats import Place, json_lines

SIZES = {"tiny": 2_000, "usual": 300_000, "ten times": 3_000_000}  # bytes of source


def jobs(sources, language):
    options = {"unit": "file", "keep_errors": True}
    parse, batch = partial(prufer.parse, **options), partial(prufer.parse_batch, **options)
    forest = batch(sources, language)
    trees, sequences = list(forest), prufer.encode_batch(forest)
    places = [Place("", language, None, 1, 1)] * len(trees)
    yield "parse", each(partial(parse, language=language), sources)
    yield "parse_batch", partial(batch, sources, language)
    yield "… with spans", partial(batch, sources, language, spans=True)
    yield "… with fields", partial(batch, sources, language, fields=True)
    yield "… concrete", partial(batch, sources, language, concrete=True)
    yield "… with tokens and api", partial(batch, sources, language, columns=["tokens", "api"])
    functions = partial(prufer.parse_functions, language=language, keep_errors=True)
    yield "parse_functions", each(functions, sources)
    yield "iterating a Forest", partial(list, forest)
    yield "joining a Forest", partial(prufer.Forest, trees)
    yield "encode", each(prufer.encode, trees)
    for scheme in ("lossless", "syntactic-leaves", "sbt", "xsbt", "paths"):
        yield f"encode_batch, {scheme}", partial(prufer.encode_batch, forest, scheme)
    yield "to_lists", sequences.to_lists
    yield "to_arrow", sequences.to_arrow
    yield "JSON Lines", partial(json_lines, places, {"lossless": sequences})
    yield "Vocabulary.fit", partial(prufer.Vocabulary.fit, sequences)
    yield "decode", each(prufer.decode, sequences.to_lists())
    yield "to_dict", each(prufer.Tree.to_dict, trees)
    yield "from_dict", each(prufer.Tree.from_dict, [tree.to_dict() for tree in trees])
    yield "from_nested", each(prufer.Tree.from_nested, [tree.to_nested() for tree in trees])


def sample(files, size):
    """Take files that fit, until they add up to the size."""
    chosen = []
    for data in files:
        if 0 < len(data) <= size:
            chosen.append(data)
            size -= len(data)
    return chosen


if __name__ == "__main__":
    table, heads = {}, []
    for language, folder in (argument.split("=") for argument in sys.argv[1:]):
        record = find_language(language)
        files = sources_in(folder, record, float("inf"))
        for name, size in SIZES.items():
            sources = sample(files, size)
            names, timed = zip(*jobs(sources, language), strict=True)
            bare = each(tree_sitter.Parser(record.load()).parse, sources)
            floor, *times = best_times(bare, *timed, rounds=1 if size > 10**6 else 3)
            heads.append(f"{language}, {name}")
            for job, seconds in zip(names, times, strict=True):
                table.setdefault(job, []).append(f"{seconds / floor:.2f}")
    for cells in (["Times a bare parse", *heads], ["---"] * (len(heads) + 1)):
        print("|", " | ".join(cells), "|")
    for job, ratios in table.items():
        print("|", " | ".join([job, *ratios]), "|")
