"""Delete, double and swap single tokens of real functions, and look for changes that no tree shows.

python benchmarks/languages/collisions.py go=gin,cobra python=django,flask

A change after which a function still parses and has the same `lossless` sequence must be one of
those that docs/languages.md lists. Any other is printed, and the exit status is then 1.
"""

import random
import re
import sys
from collections import Counter
from itertools import pairwise

from counts import files_in

import prufer

FUNCTIONS, MAX_CHARACTERS = 3000, 700
TRIES = 8  # for each change of one kind of token in one kind of node, so that rare ones get a turn


# What may come and go without a trace, as patterns over a function's tokens, one a line.
SPELLINGS = {
    "a semicolon": r"^;\n",
    "a doubled or leading comma, which only the grammar accepts": r"(?<=^[,({]\n)(?:,\n)+",
    "a comma at the end of a list, or after a block": r"^,\n(?=[)\]}>{|]$)|(?<=^\}\n),\n",
}
# Changes that make no program, though a grammar reads them as if nothing had changed.
NO_PROGRAM = {
    ("csharp", "delete", ("parenthesized_expression", ")")),  # in the condition of an #if
    ("csharp", "double", ("conversion_operator_declaration", "operator")),
    ("kotlin", "delete", ("function_declaration", ".")),  # after a receiver's type
    ("kotlin", "delete", ("property_declaration", ".")),
}


def functions_in(folders, language):
    for _, text in files_in(folders, language):
        for tree in prufer.parse_functions(text, language, on_error="report", spans=True):
            if len(code := text[slice(*tree.spans[0])]) <= MAX_CHARACTERS:
                yield code


def tokens_of(code, language):
    """Give the span of each token but comments, with its kind and its parent's."""
    tree = prufer.parse(code, language, concrete=True, spans=True, unit="file", keep_errors=True)
    kinds, parents = tree.kinds, tree.parents
    return [
        (*tree.spans[node], (kinds[parents[node]], kinds[node]))
        for node, text in enumerate(tree.texts)
        if text and text.strip("\\\t\n\r ") and "comment" not in kinds[node] + kinds[parents[node]]
    ]


def changes(code, tokens):
    """Give each change with its kind, the changed code and the texts of its tokens."""
    texts = [code[start:end] for start, end, _ in tokens]
    for i, (start, end, kind) in enumerate(tokens):
        yield ("delete", kind), f"{code[:start]} {code[end:]}", texts[:i] + texts[i + 1 :]
        yield ("double", kind), f"{code[:end]} {code[start:]}", texts[: i + 1] + texts[i:]
    for i, ((start, end, kind), (second, last, other)) in enumerate(pairwise(tokens)):
        if "directive" in (kind[1], other[1]):
            continue  # a directive must start its line
        swapped = f"{code[:start]}{texts[i + 1]} {code[end:second]} {texts[i]}{code[last:]}"
        yield ("swap", kind, other), swapped, [*texts[:i], texts[i + 1], texts[i], *texts[i + 2 :]]


def is_spelling(before, after):
    forms = ["".join(f"{text}\n" for text in texts) for texts in (before, after)]
    for pattern in SPELLINGS.values():
        forms = [re.sub(pattern, "", form, flags=re.MULTILINE) for form in forms]
    return forms[0] == forms[1]


def outcomes(code, language, tried):
    """Say what became of each change of a function that still has a turn."""
    tokens, chosen = tokens_of(code, language), []
    for kind, *change in changes(code, tokens):
        if tried[kind] < TRIES and change[0] != code:
            tried[kind] += 1
            chosen.append((kind, *change))
    before = [code[start:end] for start, end, _ in tokens]
    sources = [code, *(changed for _, changed, _ in chosen)]
    forest = prufer.parse_batch(sources, language, unit="file", on_error="report")
    first, *sequences = prufer.encode_batch(forest, "lossless").to_lists()
    for i, ((kind, changed, texts), sequence) in enumerate(zip(chosen, sequences, strict=True), 1):
        if i in forest.errors:
            yield "refused"
        elif sequence != first:
            yield "differs"
        elif is_spelling(before, texts) or (language, *kind) in NO_PROGRAM:
            yield "spelling"
        else:
            print(language, *kind, repr(code), repr(changed), file=sys.stderr)
            yield "collides"


if __name__ == "__main__":
    print("| Language | Changes | Still parse | Spellings | Collisions |\n|---|--:|--:|--:|--:|")
    collisions = 0
    for language, folders in (word.split("=") for word in sys.argv[1:]):
        codes, tried, total = sorted(set(functions_in(folders, language))), Counter(), Counter()
        for code in random.Random(0).sample(codes, min(FUNCTIONS, len(codes))):
            total.update(outcomes(code, language, tried))
        counts = (
            total.total(),
            total.total() - total["refused"],
            total["spelling"],
            total["collides"],
        )
        print("|", " | ".join([language, *(f"{count:,}" for count in counts)]), "|", flush=True)
        collisions += total["collides"]
    sys.exit(bool(collisions))
