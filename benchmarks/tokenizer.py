"""The tables of docs/tokenizer.md: the Tokenizer against the schemes and BPEs of the source.

    python benchmarks/tokenizer.py LANGUAGE --train PATH... --test PATH... [--speed]

A PATH is a folder or an archive. It needs `tokenizers` 0.23, the last release with trainers.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np
import tree_sitter
from timing import TABLE, best_times, each, faster, near
from tokenizers import ByteLevelBPETokenizer

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.inputs.sources import find_files, source_endings
from prufer.languages import find_language
from prufer.schemes.bpe.learning import learn
from prufer.schemes.bpe.merges import Merges
from prufer.trees.strings import to_utf8

os.environ |= {"TOKENIZERS_PARALLELISM": "false", "RAYON_NUM_THREADS": "1"}
SIZE = 16_000
FIT_ALONE = """
import prufer, re, sys
prufer.Tokenizer.fit(prufer.Forest.load(sys.argv[1]))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


class Functions(NamedTuple):
    trees: prufer.Forest
    concrete: prufer.Forest
    sources: list[str]


def functions_in(paths, language, most, longest=sys.maxsize):
    """Give distinct functions without comments, from files in a random order.

    Two functions are distinct if they differ in more than white space.
    """
    files = list(find_files(paths, source_endings(language), lambda skip: None))
    random.Random(0).shuffle(files)
    seen, parts = set(), []
    for file in files:
        try:
            source, record = file.source(language, ParseSettings())
            parse = partial(prufer.parse_functions, source.text, record, on_error="report")
            trees, concrete = parse(), parse(concrete=True)
        except prufer.PruferError:
            continue
        comments = concrete.find(*(kind for kind in concrete.strings if "comment" in kind))
        commented = set(concrete.offsets.searchsorted(comments, "right") - 1)
        keys, kept = concrete.prune(concrete.find("space")).to_text(), []
        for i, (key, text) in enumerate(zip(keys, concrete.to_text(), strict=True)):
            if len(text) <= longest and i not in commented and key not in seen:
                seen.add(key)
                kept.append(i)
        parts.append((trees[kept], concrete[kept]))
        if len(seen) >= most:
            break
    trees, concrete = (prufer.Forest(forests)[:most] for forests in zip(*parts, strict=True))
    return Functions(trees, concrete, concrete.to_text())


def fit_source_bpe(sources):
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(sources, SIZE, min_frequency=0, show_progress=False)
    return bpe._tokenizer


def across_words(training):
    """Fit the Tokenizer's own merges on the bytes of sources, and give their encoder."""

    def as_symbols(sources):
        data, ends = to_utf8(sources)
        return data.astype(np.int32), ends

    merges = Merges(learn(*as_symbols(training), 256, SIZE - 256, None), 256)
    return lambda sources: merges.apply(*as_symbols(sources))


def minified(functions):
    """Keep white space between tokens only where it parts two words, and then as one space."""
    marked = dict.fromkeys(functions.concrete.find("space").tolist(), "\0")
    texts = functions.concrete.replace(texts=marked).to_text()
    return [re.sub(r"\b\0\b", " ", text).replace("\0", "") for text in texts]


def as_rows(result):
    if isinstance(result, list):
        return [tuple(encoding.ids) for encoding in result]
    ids, ends = (result.ids, result.offsets) if isinstance(result, prufer.Sequences) else result
    return [tuple(row.tolist()) for row in np.split(ids, ends[1:-1])]


def length_table(train, test, tokenizer, bpe):
    concrete = prufer.Tokenizer.fit(train.concrete, SIZE)
    assert tokenizer.decode_batch(tokenizer.encode_batch(test.trees)) == test.trees
    assert concrete.decode_batch(concrete.encode_batch(test.concrete)).to_text() == test.sources
    jobs = {
        "Source, byte-level BPE": partial(bpe.encode_batch_fast, test.sources),
        "Source, BPE across words": partial(across_words(train.sources), test.sources),
        "Minified source, BPE across words": partial(across_words(minified(train)), minified(test)),
    }
    for scheme in ("syntactic-leaves", "sbt", "xsbt", "bfs", "lossless"):
        jobs[f"`{scheme}`"] = partial(prufer.encode_batch, test.trees, scheme)
    jobs["Tokenizer"] = partial(tokenizer.encode_batch, test.trees)
    jobs["Tokenizer, concrete trees"] = partial(concrete.encode_batch, test.concrete)
    print(f"{len(train.trees):,} functions to fit on, and {len(test.trees):,} to measure\n")
    print("| Sequence | Mean length | Time, µs | Alike |\n|---|--:|--:|--:|")
    for (name, job), seconds in zip(
        jobs.items(), best_times(*jobs.values(), rounds=3), strict=True
    ):
        rows = as_rows(job())
        alike = sum(count for count in Counter(rows).values() if count > 1) / len(rows)
        length = sum(map(len, rows)) / len(rows)
        print(f"| {name} | {length:.1f} | {seconds / len(rows) * 1e6:.1f} | {alike:.2%} |")


def speed_table(train, test, tokenizer, bpe, language):
    print(*TABLE, sep="\n")
    ours = partial(tokenizer.encode_batch, test.trees)
    theirs = partial(bpe.encode_batch_fast, test.sources)
    faster("`encode_batch` of a parsed forest", "`tokenizers` on the source", ours, theirs)
    bare = tree_sitter.Parser(find_language(language).load()).parse
    near(
        "Source → ids",
        "a bare tree-sitter parse",
        lambda: tokenizer.encode_batch(
            prufer.parse_batch(test.sources, language, on_error="report")
        ),
        each(bare, [source.encode() for source in test.sources]),
    )
    ours, theirs = (
        partial(prufer.Tokenizer.fit, train.trees),
        partial(fit_source_bpe, train.sources),
    )
    near(
        f"`fit` on {len(train.trees):,} functions", "`tokenizers`' trainer", ours, theirs, rounds=2
    )

    readers = []
    for tree in test.trees[:30]:
        readers.append(tokenizer.reader())
        for id in tokenizer.encode(tree):
            readers.append(readers[-1].copy())
            readers[-1].push(id)
    logits = np.random.default_rng(0).normal(size=SIZE).astype(np.float32)

    def softmax(_):
        weights = np.exp(logits - logits.max())
        return weights / weights.sum()

    ours = each(lambda reader: reader.mask(), readers)
    near(f"{len(readers):,} masks", "a float32 NumPy softmax each", ours, each(softmax, readers))
    with tempfile.TemporaryDirectory() as folder:
        train.trees.save(path := f"{folder}/trees.arrow")
        peak = int(subprocess.check_output([sys.executable, "-c", FIT_ALONE, path]))
    print(f"\nA process that only fits peaks at {peak * 1024 / 1e6:,.0f} MB.")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("language")
    options.add_argument("--train", nargs="+", required=True)
    options.add_argument("--test", nargs="+", required=True, help="other projects")
    options.add_argument("--speed", action="store_true", help="print times in place of lengths")
    arguments = options.parse_args()
    # `fit` cuts generated tables short by itself. Leaving them out gives the others the same help.
    train = functions_in(arguments.train, arguments.language, 60_000, longest=3000)
    test = functions_in(arguments.test, arguments.language, 20_000)
    fitted = prufer.Tokenizer.fit(train.trees, SIZE), fit_source_bpe(train.sources)
    if arguments.speed:
        speed_table(train, test, *fitted, arguments.language)
    else:
        length_table(train, test, *fitted)
