import random

import numpy as np
import pyarrow as pa
import pytest
from building import build, method, rows, sizes, table, write

from prufer.corpus import Filters, creation
from prufer.corpus.copies import NearCopies, sketched
from prufer.corpus.splits import DUPLICATE, TRAIN, plan
from prufer.schemes import Sequences


def grams(tokens):
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False)) if len(tokens) >= 20 else set()


def closest(tokens, earlier):
    """The definition: the greatest Jaccard similarity to any earlier set of 3-grams."""
    own = grams(tokens)
    return max((len(own & other) / len(own | other) for other in earlier if own), default=0)


def edited(tokens, edits, draw):
    tokens = tokens[:]
    for _ in range(edits):
        tokens[draw.randrange(len(tokens))] = str(draw.random())
    return tokens


def found_among(later, earlier, chunk):
    every = earlier + later
    made = [
        sketched(Sequences.from_tokens(every[i : i + chunk])) for i in range(0, len(every), chunk)
    ]
    search = NearCopies(*map(pa.chunked_array, zip(*made, strict=True)))
    is_later = np.arange(len(every)) >= len(earlier)
    return {row - len(earlier) for row in search.among(is_later, ~is_later)}


@pytest.mark.parametrize("from_a_template", [False, True])
def test_the_search_agrees_with_an_exact_one(from_a_template):
    draw = random.Random(0)
    words = list(map(str, range(200)))
    template = draw.choices(words, k=130)
    earlier = [  # rows from one template are all about 0.75 alike, which crowds the hash tables
        edited(template, 3, draw)
        if from_a_template
        else draw.choices(words, k=draw.randint(5, 150))
        for _ in range(600)
    ]
    later = [edited(tokens, draw.randint(1, 6), draw) for tokens in earlier[:300]]
    sets = list(map(grams, earlier))
    similarity = np.array([closest(tokens, sets) for tokens in later])
    found = found_among(later, earlier, 1000)
    is_found = np.isin(np.arange(len(later)), list(found))
    assert (similarity > 0.9).sum() > 30 and (similarity < 0.8).sum() > 30
    assert not is_found[similarity < 0.8].any()
    assert is_found[similarity > 0.9].mean() >= 0.99
    assert is_found[similarity >= 0.8].mean() >= 0.95
    assert found_among(later, earlier, 70) == found


def long_method(name, last="done"):
    return method(name, "".join(f"{name}Step{i}(a{i}, b); " for i in range(12)) + f"{last}();")


@pytest.mark.parametrize("keep", [False, True])
def test_held_out_near_copies_are_left_out_and_counted(keep, monkeypatch):
    monkeypatch.setattr(creation, "_PART_BYTES", 1)  # a part for each file
    write("train/A.java", long_method("a") + long_method("a", "twin") + method("tiny", "f();"))
    write("valid/A.java", long_method("a", "fork") + long_method("b") + long_method("a"))
    write("test/A.java", long_method("b", "fork") + long_method("c") + method("tiny", "g();"))
    splits = {"train": "train", "validation": "valid", "test": "test"}
    dataset = build([], splits=splits, filters=Filters(keep_overlap=keep))
    assert dataset.manifest["near_copies"] == {"validation": 1, "test": 1}
    assert dataset.manifest["overlap"] == {"validation": 1, "test": 0}
    assert sizes(dataset) == ((3, 3, 3) if keep else (3, 1, 2))
    near = [skip[:2] for skip in dataset.skips() if skip.reason == "near copy"]
    assert near == ([] if keep else [("test/A.java", 2), ("valid/A.java", 2)])


@pytest.mark.parametrize(
    ("endings", "code"),
    [
        ("js ts tsx", "/** Adds. */ function add(a, b) { return a + b; }"),
        ("c cpp h hpp", "/** Checks. */ int has(int *p) { if (p == NULL) return 0; return 1; }"),
    ],
)
def test_related_languages_share_their_duplicates(endings, code):
    for ending in endings.split():
        write(f"in/{ending}/u.{ending}", code)
    assert build("in").manifest["skipped"] == {"duplicate": len(endings.split()) - 1}


@pytest.mark.parametrize(
    ("language", "first", "second", "like_the_first"),
    [
        (
            "python",
            "def f(a):\n  for x in a:\n    g(x)\n    h()",
            "def f(a):\n  for x in a:\n    g(x)\n  h()",
            "def f(a):\n\tfor x in a:  # all\n\n\t\tg( x )\n\t\th()",
        ),
        ("ruby", "def f\n  a b\nend", "def f\n  a\n  b\nend", "def f\n\n a  b # c\nend"),
        (
            "javascript",
            "function f(a) { return a }",
            "function f(a) { return\na }",
            "function f(a)\n{\n  return a\n}",
        ),
    ],
)
def test_layout_counts_only_where_it_changes_the_tree(language, first, second, like_the_first):
    codes = [first, second, like_the_first]
    table("train.jsonl", [{"code": code, "summary": "Does."} for code in codes])
    assert [row["code"] for row in rows(build("train.jsonl", language=language))] == codes[:2]


def test_one_text_is_one_function_however_related_grammars_cut_it():
    keys = {
        "language": ["c", "cpp", "cpp", "java", "cpp"],
        "_text": [1, 1, 2, 1, 3],
        "_fingerprint": [1, 2, 2, 1, 3],
        "_structure": [1, 2, 2, 1, 2],
        "_file": ["a"] * 5,
        "_split": np.full(5, TRAIN, np.int32),
    }
    decided = plan(pa.table(keys), Filters(), lambda *_: [], "file", 0, 0)
    assert decided.fates.tolist() == [TRAIN, DUPLICATE, DUPLICATE, TRAIN, TRAIN]
