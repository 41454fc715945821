"""Score the splitter and the tagger on their test sets, and time the tagger.

    python benchmarks/names/evaluate.py FOLDER

The folder holds SCANL's training_data.csv and unseen_testing_data.csv, and intt.tsv.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from labelled import HERE, Example, read_ours, read_scanl

from prufer import subtokens
from prufer.names import evaluation, paper, split, tag


def show(title: str, right: list[bool]) -> None:
    print(f"{title:58}{sum(right):6,} of {len(right):6,}  {sum(right) / len(right):.1%}")


def tagged_right(examples: list[Example]) -> list[bool]:
    return [tag(e.words, role=e.role, type=e.type) == e.tags for e in examples]


def names_a_second(tagger: Callable[[Example], object], examples: list[Example]) -> float:
    tagger(examples[0])  # loads the model
    start = time.process_time()
    for example in examples:
        tagger(example)
    return len(examples) / (time.process_time() - start)


def time_tagger() -> None:
    """Each name comes once, and the tagger's caches start empty."""
    examples, hanta = read_ours("training.tsv"), paper.Pipeline()
    ours = names_a_second(lambda e: tag(e.words, role=e.role, type=e.type), examples)
    peer = names_a_second(lambda e: hanta.tag([word.lower() for word in e.words]), examples[:1000])
    print(
        f"Names tagged a second: {ours:,.0f}, which is {ours / peer:.1f} times HanTa's {peer:,.0f}"
    )


def score_tagger(folder: Path) -> None:
    test = read_scanl(folder / "unseen_testing_data.csv")
    show("Tags, SCANL's test set (it has no types)", tagged_right(test))
    closed = [e for e in test if {"P", "DT", "CJ", "D"} & set(e.tags)]
    show("  those with function words or digits", tagged_right(closed))
    show(
        "Tags, function words or digits, held out (model-labelled)",
        tagged_right(read_ours("held_out.tsv")),
    )


def score_splitter(title: str, path: Path) -> None:
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    for method, function in [("", split), (", by the fixed rules alone", subtokens.split)]:
        right = [",".join(function(name)).lower() == words.lower() for name, words in rows]
        show(f"Splits, {title}{method}", right)


def score_templates(folder: Path) -> None:
    fields = [e for e in read_scanl(folder / "training_data.csv") if e.role == "field"]
    names = [evaluation.Labelled([word.lower() for word in e.words], e.tags) for e in fields]
    for tagger in paper.TAGGERS:
        print(f"\nThe paper's templates with {tagger}, on SCANL's field names")
        print(evaluation.evaluate(names, paper.Pipeline(tagger=tagger)))


def main() -> None:
    folder = Path(sys.argv[1])
    time_tagger()
    score_tagger(folder)
    score_splitter("intt.tsv", folder / "intt.tsv")
    score_splitter("development set", HERE / "splits.tsv")
    score_templates(folder)


if __name__ == "__main__":
    main()
