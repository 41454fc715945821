"""Reading the labelled names: SCANL's, by people, and this folder's, which are model-labelled."""

import csv
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
CONTEXTS = dict(zip("12345", ["field", "class", "local", "function", "parameter"], strict=True))
TEST_PROJECTS = {"junit4", "okhttp", "corenlp", "bullet3", "openFrameworks"}


class Example(NamedTuple):
    project: str
    role: str
    type: str | None
    words: list[str]
    tags: list[str]

    @property
    def key(self) -> str:
        return "".join(self.words).lower()

    @property
    def has_function_word(self) -> bool:
        """Whether the name holds a preposition, a determiner, a conjunction or a digit."""
        return not {"P", "DT", "CJ", "D"}.isdisjoint(self.tags)


def read_scanl(path: Path) -> list[Example]:
    examples = []
    with path.open(newline="") as file:
        for _, group in groupby(csv.DictReader(file), lambda row: row["IDENTIFIER_CODE"]):
            rows = list(group)
            project = rows[0]["SYSTEM"].strip("{'}").split(".")[0]
            words, tags = [row["WORD"] for row in rows], [row["CORRECT_TAG"] for row in rows]
            role = CONTEXTS[rows[0]["CONTEXT"]]
            examples.append(Example(project, role, rows[0].get("TYPE"), words, tags))
    return examples


def read_ours(name: str) -> list[Example]:
    rows = [line.split("\t") for line in (HERE / name).read_text().splitlines()[1:]]
    return [Example(*row[:3], row[3].split(), row[4].split()) for row in rows]


def held_out() -> list[Example]:
    """Give the model-labelled names of the projects that are kept out of training."""
    return read_ours("held_out.tsv") + read_ours("held_out_functions.tsv")


def training_sets(scanl: Path) -> tuple[list[Example], list[Example]]:
    """Give SCANL's names and ours, less the test projects and every name of any test set."""
    tests = read_scanl(scanl / "unseen_testing_data.csv") + held_out()
    taken = {example.key for example in tests}
    public, ours = (
        [e for e in examples if e.project not in TEST_PROJECTS and e.key not in taken]
        for examples in (read_scanl(scanl / "training_data.csv"), read_ours("training.tsv"))
    )
    return public, ours
