"""Train the tagger and write its weights into the package.

    python benchmarks/names/train.py SCANL_FOLDER [--cross-validate]

The folder holds training_data.csv and unseen_testing_data.csv from SCANL/datasets. The second is
read only to keep its names out. Cross-validation holds out a fifth of the training projects in
turn, and writes nothing. Choose features, labels and settings by it, never by the test sets.
"""

import argparse
import gzip
import random
import re
from itertools import dropwhile
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
from crf import fit
from labelled import HERE, Example, held_out, training_sets

from prufer.names import split
from prufer.names.declared_types import kind_of
from prufer.names.features import features_of, setting_of
from prufer.names.lexicon import CLOSED_CLASS
from prufer.names.tagger import FORMAT, TAGS, Tagger

OUTPUT = HERE.parents[1] / "src/prufer/names/data/tagger.json.gz"
CREDIT = (
    "Trained in part on identifiers labelled by Newman, AlSuhaibani, Decker, Peruma and "
    "colleagues (github.com/SCANL/datasets), CC BY 4.0, and in part on model-labelled ones."
)
PUBLIC_WORTH = 2.0  # people's labels count for more than ours
MADE_WORTH = 0.3  # at full worth, the names of `with_preambles` put PRE on ordinary first words
RUNS = 3  # their weights are averaged, which evens out the luck of each one's order
EPOCHS = 4
MOST_KEYS = 80_000  # the tagger is faster while its table fits the processor's cache
FOLDS = 5
MOST_USES = {"function": 8, "class": 4}  # of one preamble in one role; others get 1


def with_preambles(examples: list[Example], unseen: set[str]) -> list[Example]:
    """Put harvested preambles before labelled names, whose own words keep their tags.

    The projects in ``unseen`` give no preamble. Half of the names had a preamble before, since
    such names have a style of their own, as in `git_commit_free`.
    """
    pools: dict[tuple[str, bool], list[Example]] = {}
    for e in examples:
        has_one = e.tags[0] == "PRE"
        pairs = zip(e.words, e.tags, strict=True)
        rest = [*dropwhile(lambda pair: pair[1] in ("PRE", "D"), pairs)]
        if rest:
            bare = e._replace(words=[word for word, _ in rest], tags=[tag for _, tag in rest])
            pools.setdefault((e.role, has_one), []).append(bare)
    choose, made = random.Random(0).choice, []
    for line in (HERE / "preambles.tsv").read_text().splitlines()[1:]:
        project, role, preamble, case, count = line.split("\t")
        # A spelling that few names have is likelier a modifier that equals the preamble.
        uses = 0 if project in unseen else min(int(count) // 2, MOST_USES.get(role, 1))
        for i in range(uses):
            if pool := pools.get((role, i % 2 == 1)):
                e = choose(pool)
                # `split` cuts some preambles in pieces, and people do not.
                front = split(preamble) if i % 3 == 2 else [preamble]
                words = [word.title() if case == "capital" else word.lower() for word in e.words]
                tags = ["D" if word.isdigit() else "PRE" for word in front]
                made.append(e._replace(words=front + words, tags=tags + e.tags))
    return made


def with_verbs_last(examples: list[Example]) -> list[Example]:
    """Turn labelled names such as `freeConfig` into `config_free`, as C libraries have them."""
    return [
        e._replace(words=[w.lower() for w in e.words[1:] + e.words[:1]], tags=[*e.tags[1:], "V"])
        for e in examples
        if e.role == "function"
        and re.fullmatch("V( NM)* N", " ".join(e.tags))
        and e.words[0].lower() not in {"get", "set", *CLOSED_CLASS}
    ]


def train(public: list[Example], ours: list[Example], unseen: set[str]) -> str:
    """Give a model as JSON. ``unseen`` holds the projects that must not lend their preambles."""
    ours = ours + with_verbs_last(public + ours)
    made = with_preambles(public + ours, unseen)
    examples = public + ours + made
    worth = np.repeat([PUBLIC_WORTH, 1, MADE_WORTH], [len(public), len(ours), len(made)])
    # Callers may leave the type out, so each name comes with and without it in alternate epochs.
    settings = [setting_of(e.role, kind_of(e.type)) for e in examples]
    settings += [setting_of(e.role, "unknown") for e in examples]
    keys, *starts = features_of([e.words for e in examples] * 2, settings)
    numbered = pa.array(keys).dictionary_encode()
    features, known = numbered.indices.to_numpy(), numbered.dictionary.to_numpy()
    tags = np.array([TAGS.index(tag) for e in examples * 2 for tag in e.tags])
    rng, count, runs = np.random.default_rng(0), len(examples), []
    for _ in range(RUNS):
        untyped = (rng.integers(2, size=count) + np.arange(EPOCHS)[:, None]) % 2
        order = rng.permuted(np.arange(count) + count * untyped, axis=1).ravel()
        runs.append(fit(features, *starts, tags, np.tile(worth, 2), order))
    weights, transitions = (
        np.rint(100 * sum(part) / RUNS).astype(int) for part in zip(*runs, strict=True)
    )
    kept = np.argsort(-abs(weights).max(axis=1), kind="stable")[:MOST_KEYS]
    kept = kept[known[kept].argsort()]
    stored = {"format": FORMAT, "credit": CREDIT, "transitions": transitions}
    stored |= {"keys": known[kept], "weights": weights[kept]}
    return orjson.dumps(stored, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def tagged_right(tagger: Tagger, examples: list[Example], *, typed: bool = True) -> list[bool]:
    settings = [setting_of(e.role, kind_of(e.type if typed else None)) for e in examples]
    tagged = tagger.tag([e.words for e in examples], settings)
    return [tags == e.tags for tags, e in zip(tagged, examples, strict=True)]


def cross_validate(public: list[Example], ours: list[Example], unseen: set[str]) -> None:
    """Print the share of whole names that are right when their project is left out of training."""
    # SCANL's projects come first, so that each fold has as many of them.
    projects = [*dict.fromkeys(e.project.lower() for e in sorted(public) + sorted(ours))]
    results: dict[str, list[tuple[bool, bool]]] = {}
    for fold in range(FOLDS):
        held = set(projects[fold::FOLDS])
        kept = ([e for e in part if e.project.lower() not in held] for part in (public, ours))
        tagger = Tagger(train(*kept, unseen | held))
        for title, part in [("People's labels", public), ("Model-labelled", ours)]:
            every = [e for e in part if e.project.lower() in held]
            some = [e for e in every if e.has_function_word]
            for row, examples in [(title, every), (f"{title}, function words or digits", some)]:
                both = (tagged_right(tagger, examples, typed=typed) for typed in (True, False))
                results.setdefault(row, []).extend(zip(*both, strict=True))
    for row, right in results.items():
        typed, untyped = np.mean(right, axis=0)
        print(f"{row:44}{len(right):6,} names, {typed:.1%} with types, {untyped:.1%} without")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scanl", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    public, ours = training_sets(options.scanl)
    print(f"{len(public):,} names labelled by people, {len(ours):,} model-labelled")
    unseen = {example.project for example in held_out()}
    if options.cross_validate:
        cross_validate(public, ours, unseen)
    else:
        OUTPUT.write_bytes(gzip.compress(train(public, ours, unseen).encode(), mtime=0))


if __name__ == "__main__":
    main()
