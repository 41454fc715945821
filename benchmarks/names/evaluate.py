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
from prufer.names import evaluation, paper, split, tag, tag_batch, traits
from prufer.names.declared_types import kind_of


def show(title: str, right: list[bool]) -> None:
    print(f"{title:58}{sum(right):6,} of {len(right):6,}  {sum(right) / len(right):.1%}")


def batch_of(examples: list[Example]) -> list[list[str]]:
    roles, types = [e.role for e in examples], [e.type for e in examples]
    return tag_batch([e.words for e in examples], role=roles, type=types)


def tagged_right(examples: list[Example]) -> list[bool]:
    return [tags == e.tags for tags, e in zip(batch_of(examples), examples, strict=True)]


def time_tagger() -> None:
    """Take the best of five turns. Each name comes once, and no word or type is remembered."""
    examples, hanta = read_ours("training.tsv"), paper.Pipeline()
    taggers: dict[str, tuple[Callable[[list[Example]], object], list[Example]]] = {
        "tag_batch": (batch_of, examples),
        "tag": (lambda es: [tag(e.words, role=e.role, type=e.type) for e in es], examples),
        "HanTa": (
            lambda es: [hanta.tag([w.lower() for w in e.words]) for e in es],
            examples[:1000],
        ),
    }
    best = dict.fromkeys(taggers, 0.0)
    for _ in range(5):
        for title, (tagger, names) in taggers.items():
            for function in [*vars(traits).values(), kind_of]:
                if hasattr(function, "cache_clear") and function is not traits.lexicon:
                    function.cache_clear()
            start = time.process_time()
            tagger(names)
            best[title] = max(best[title], len(names) / (time.process_time() - start))
    for title, rate in best.items():
        print(f"Names a second, {title:10}{rate:10,.0f}{rate / best['HanTa']:6.1f} times HanTa")


def score_tagger(folder: Path) -> None:
    test = read_scanl(folder / "unseen_testing_data.csv")
    show("Tags, SCANL's test set (it has no types)", tagged_right(test))
    closed = [e for e in test if e.has_function_word]
    show("  those with function words or digits", tagged_right(closed))
    show("Model-labelled: function words or digits", tagged_right(read_ours("held_out.tsv")))
    functions = read_ours("held_out_functions.tsv")
    show("Model-labelled: functions of libraries", tagged_right(functions))
    prefixed = [e for e in functions if e.tags[0] == "PRE"]
    show("  preambles found by their look", [tags[0] == "PRE" for tags in batch_of(prefixed)])
    ending = [e for e in functions if e.tags[-1] == "V"]
    show("  verbs found at the end", [tags[-1] == "V" for tags in batch_of(ending)])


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
