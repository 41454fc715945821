import numpy as np
import pytest
from building import command, method, write

from prufer.corpus.shares import deal


def dealt(groups, seed=0):
    """Deal groups that are given as their rows by language, and count by language and split."""
    pairs = [
        (i, k) for i, group in enumerate(groups) for k, n in enumerate(group) for _ in range(n)
    ]
    numbers, languages = np.array(pairs, np.int32).T
    splits = deal(numbers, languages, (0.1, 0.1), seed)
    assert len(set(zip(numbers, splits, strict=True))) == len(groups)
    return np.array([np.bincount(splits[languages == k], minlength=3) for k in set(languages)])


@pytest.mark.parametrize("seed", range(3))
def test_each_language_with_enough_groups_comes_near_its_shares(seed):
    groups = [(400, 0, 0)] * 3 + [(0, 3, 0)] * 30 + [(0, 0, 5)] * 20
    assert dealt(groups, seed).tolist() == [[1200, 0, 0], [72, 9, 9], [80, 10, 10]]


@pytest.mark.parametrize("seed", range(3))
def test_so_does_a_language_that_only_shares_the_groups_of_others(seed):
    draw = np.random.default_rng(seed)
    groups = [(draw.integers(20, 60), draw.integers(9) * (i % 2), 0) for i in range(60)]
    groups += [(draw.integers(3), 0, draw.integers(3, 9)) for _ in range(40)]
    counts = dealt(groups, seed)
    assert np.allclose(counts / counts.sum(axis=1, keepdims=True), [0.8, 0.1, 0.1], atol=0.025)


def test_three_groups_fill_three_splits_whatever_their_languages():
    assert dealt([(5, 0, 0), (0, 5, 0), (0, 0, 5)]).sum(axis=0).tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("seed", "held_out"),
    [(0, [[0, 2, 22, 24, 27], [14, 21, 23]]), (7, [[0, 7, 14, 18, 22], [1, 2, 6, 15, 23]])],
)
def test_one_language_keeps_the_groups_that_a_seed_gave_in_the_first_release(seed, held_out):
    groups = np.repeat(np.arange(30), np.arange(30) ** 2 % 37 + 1)
    splits = deal(groups, np.zeros_like(groups), (0.1, 0.1), seed)
    assert [np.unique(groups[splits == split]).tolist() for split in (1, 2)] == held_out


def test_a_folder_for_each_language_is_no_project_and_the_counts_are_shown():
    for top in range(10):
        for folder in range(10):
            ending = ["java", "c", "cpp", "cs", "js"][top // 2]
            code = method(f"m{top}x{folder}").replace(
                "int", "function" if ending == "js" else "int"
            )
            write(f"in/{top}/{folder}/a.{ending}", code)
    said = command("in", "-o", "out").stderr
    assert "in: 80 train, 10 validation, 10 test (split by directory)" in said
    assert said.count(": 16 train, 2 validation, 2 test") == 5
