"""Train the tagger with python-crfsuite and write its weights into the package.

    python benchmarks/names/train.py SCANL_FOLDER [--cross-validate]

The folder holds training_data.csv and unseen_testing_data.csv from SCANL/datasets. The second is
read only to keep its names out. Cross-validation holds out SCANL's training projects in turn.
"""

import argparse
import gzip
import random
import re
import tempfile
from itertools import dropwhile, pairwise
from pathlib import Path

import orjson
import pycrfsuite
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
SETTINGS = {"c1": 0.05, "c2": 2.0, "max_iterations": 100, "feature.possible_transitions": True}
PUBLIC_WEIGHT = 2  # people's labels count for more than ours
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
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    ours = ours + with_verbs_last(public + ours)
    for e in public * PUBLIC_WEIGHT + ours + with_preambles(public + ours, unseen):
        for kind in (kind_of(e.type), "unknown"):  # callers may leave the type out
            keys, starts, _ = features_of([e.words], [setting_of(e.role, kind)])
            names = [*map(str, keys.tolist())]
            trainer.append([names[start:end] for start, end in pairwise(starts)], e.tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        model = pycrfsuite.Tagger()
        model.open(f"{folder}/model")
        learned = model.info()
    weights: dict[int, list[int]] = {}
    for (key, tag), weight in learned.state_features.items():
        if rounded := round(100 * weight):
            weights.setdefault(int(key), [0] * len(TAGS))[TAGS.index(tag)] = rounded
    transitions = [[round(100 * learned.transitions.get((a, b), 0)) for b in TAGS] for a in TAGS]
    stored = {"format": FORMAT, "credit": CREDIT, "transitions": transitions}
    stored |= {"keys": sorted(weights), "weights": [weights[key] for key in sorted(weights)]}
    return orjson.dumps(stored).decode()


def count_right(tagger: Tagger, examples: list[Example], *, typed: bool = True) -> int:
    settings = [setting_of(e.role, kind_of(e.type if typed else None)) for e in examples]
    tagged = tagger.tag([e.words for e in examples], settings)
    return sum(tags == e.tags for tags, e in zip(tagged, examples, strict=True))


def cross_validate(public: list[Example], ours: list[Example], unseen: set[str]) -> None:
    projects = sorted({example.project for example in public})
    typed = untyped = 0
    for fold in range(FOLDS):
        held = {project.lower() for project in projects[fold::FOLDS]}
        kept = ([e for e in part if e.project.lower() not in held] for part in (public, ours))
        tagger = Tagger(train(*kept, unseen | held))
        examples = [e for e in public if e.project.lower() in held]
        typed += count_right(tagger, examples)
        untyped += count_right(tagger, examples, typed=False)
    print(f"{typed / len(public):.1%} right with types, {untyped / len(public):.1%} without")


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
