"""Train the tagger with python-crfsuite and write its weights into the package.

    python benchmarks/names/train.py SCANL_FOLDER [--cross-validate]

The folder holds training_data.csv and unseen_testing_data.csv from SCANL/datasets. The second is
read only to keep its names out. Cross-validation holds out SCANL's training projects in turn.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import orjson
import pycrfsuite
from labelled import HERE, Example, training_sets

from prufer.names import features
from prufer.names.declared_types import kind_of
from prufer.names.tagger import FORMAT, TAGS, Tagger

OUTPUT = HERE.parents[1] / "src/prufer/names/data/tagger.json.gz"
CREDIT = (
    "Trained in part on identifiers labelled by Newman, AlSuhaibani, Decker, Peruma and "
    "colleagues (github.com/SCANL/datasets), CC BY 4.0, and in part on model-labelled ones."
)
SETTINGS = {"c1": 0.05, "c2": 2.0, "max_iterations": 100, "feature.possible_transitions": True}
PUBLIC_WEIGHT = 2  # people's labels count for more than ours
FOLDS = 5


def train(public: list[Example], ours: list[Example]) -> str:
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for example in public * PUBLIC_WEIGHT + ours:
        for kind in (kind_of(example.type), "unknown"):  # callers may leave the type out
            trainer.append(features.expanded(example.words, example.role, kind), example.tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        model = pycrfsuite.Tagger()
        model.open(f"{folder}/model")
        learned = model.info()
    weights: dict[str, list[int]] = {}
    for (feature, tag), weight in sorted(learned.state_features.items()):
        if rounded := round(100 * weight):
            weights.setdefault(feature, [0] * len(TAGS))[TAGS.index(tag)] = rounded
    transitions = [[round(100 * learned.transitions.get((a, b), 0)) for b in TAGS] for a in TAGS]
    stored = {"format": FORMAT, "credit": CREDIT, "transitions": transitions, "weights": weights}
    return orjson.dumps(stored).decode()


def cross_validate(public: list[Example], ours: list[Example]) -> None:
    projects = sorted({example.project for example in public})
    typed = untyped = 0
    for fold in range(FOLDS):
        held = {project.lower() for project in projects[fold::FOLDS]}
        kept = ([e for e in part if e.project.lower() not in held] for part in (public, ours))
        tagger = Tagger(train(*kept))
        for e in public:
            if e.project.lower() in held:
                typed += tagger.tag(e.words, e.role, e.type) == e.tags
                untyped += tagger.tag(e.words, e.role, None) == e.tags
    print(f"{typed / len(public):.1%} right with types, {untyped / len(public):.1%} without")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scanl", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    public, ours = training_sets(options.scanl)
    print(f"{len(public):,} names labelled by people, {len(ours):,} model-labelled")
    if options.cross_validate:
        cross_validate(public, ours)
    else:
        OUTPUT.write_bytes(gzip.compress(train(public, ours).encode(), mtime=0))


if __name__ == "__main__":
    main()
