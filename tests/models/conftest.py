import itertools
import random

import pytest
import torch

from prufer.corpus import build_dataset
from prufer.models import Settings

NOUNS = ["heat", "glaze", "door", "shelf", "cone", "vent"]
FILLERS = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]
FORMS = {
    "Gives the {noun}.": "int get{Noun}(int {x}) {{ return {noun} + {y}; }}",
    "Sets the {noun} anew.": "void set{Noun}(int {x}) {{ {noun} = {y}; }}",
    "Tells if the {noun} is open.": "boolean is{Noun}(int {x}) {{ return {noun}.open({y}); }}",
}


def java_class(methods):
    """Give a class with a documented method for each (summary, noun, filler, filler)."""
    members = (
        f"/** {summary} */\n{FORMS[summary]}".format(noun=noun, Noun=noun.title(), x=x, y=y)
        for summary, noun, x, y in methods
    )
    return "class Kiln {\n" + "\n".join(members) + "\n}\n"


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Build a dataset in which a summary follows from the method's form and its noun."""

    def build(nouns=NOUNS, **options):
        folder = tmp_path_factory.mktemp("task")
        methods = list(itertools.product(FORMS, nouns, FILLERS, FILLERS))
        random.Random(0).shuffle(methods)
        parts = {"train": methods[:256], "validation": methods[256:288], "test": methods[288:320]}
        for split, part in parts.items():
            (folder / f"{split}.java").write_text(java_class(part))
        splits = {split: folder / f"{split}.java" for split in parts}
        return build_dataset([], folder / "dataset", splits=splits, workers=1, **options)

    return build


@pytest.fixture(scope="session")
def dataset(build):
    return build()


@pytest.fixture(scope="session")
def small():
    def small(**changes):
        sizes = {"width": 32, "attention": 16, "layers": 1, "batch_size": 16, "summary_length": 10}
        return Settings(**sizes | {"epochs": 8, "learning_rate": 0.02, "patience": 0} | changes)

    return small


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """Networks this small only lose by threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
