"""A dataset as the lines of text that DeepCom's and code2seq's code read.

Line ``i`` of every file of a split is that split's row ``i``.
"""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np
import regex

from prufer.corpus.dataset import Dataset
from prufer.corpus.splits import SPLITS
from prufer.corpus.stats import SUMMARY, over_rows
from prufer.errors import OptionError
from prufer.files import PathLike
from prufer.rows.columns import Column, check_names
from prufer.schemes import Sequences

NOTHING = "<NONE>"
"""Stands for an empty token or line, which the readers would miscount."""
DEEPCOM_COLUMNS = (
    Column("code", "tokens", {"subtokens": True}),
    Column("sbt", "sbt", {"labels": "kind"}),
)
_DEEPCOM_MARKS = ("<S>", "</S>", "<UNK>", "<KEEP>", "<DEL>", "<INS>", "<SUB>", NOTHING)
_DEEPCOM_SPLITS = dict(zip(SPLITS, ("train", "valid", "test"), strict=True))
_CODE2SEQ_SPLITS = dict(zip(SPLITS, ("train", "val", "test"), strict=True))
_MARKS = frozenset({*_DEEPCOM_MARKS, "<PAD>"})
_UNSAFE = regex.compile(r"[,|%\p{Z}\p{Cc}\p{Cf}]+")
# `paths` joins words and kinds with bars. A bar with no letter or digit beside it is an operator's.
_JOINT = re.compile(r"(?<=[^\W_])\||\|(?=[^\W_])")


def escape(token: str) -> str:
    r"""Percent-encode what a reader would split at, or take for one of its own marks.

    >>> [escape(token) for token in ("a, b", "||", "größe\u2028", "<UNK>", "")]
    ['a%2C%20b', '%7C%7C', 'größe%E2%80%A8', '%3CUNK%3E', '<NONE>']
    """
    if token in _MARKS:
        return quote(token)
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), token) or NOTHING


def to_deepcom(
    dataset: Dataset,
    output: PathLike,
    columns: Sequence[Column] = DEEPCOM_COLUMNS,
    *,
    vocabulary_size: int = 30_000,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write ``SPLIT/SPLIT.token.NAME`` and ``vocab.NAME`` for each column and for ``nl``."""
    check_names(columns, ["nl", SUMMARY])
    endings = {column.name: column.name for column in columns} | {SUMMARY: "nl"}
    if odd := [name for name in endings if not re.fullmatch(r"[\w-]+", name)]:
        raise OptionError(f"{odd[0]!r} cannot end a file's name; use letters, digits, _ and -")
    if vocabulary_size < len(_DEEPCOM_MARKS):
        raise OptionError(f"a vocabulary needs room for DeepCom's {len(_DEEPCOM_MARKS)} marks")
    files = {
        (split, name): f"{theirs}/{theirs}.token.{ending}"
        for split, theirs in _DEEPCOM_SPLITS.items()
        for name, ending in endings.items()
    }
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with _folder_written_whole(output) as folder:
        for file in files.values():
            _append(folder / file, [])
        for split, made in over_rows(dataset, SPLITS, columns, _deepcom_lines, workers, progress):
            for name, (lines, found) in made.items():
                _append(folder / files[split, name], lines)
                if split == "train":
                    counts[name].update(found)
        for name, ending in endings.items():
            common = sorted(counts[name].keys() - _MARKS, key=lambda t: (-counts[name][t], t))
            _append(folder / f"vocab.{ending}", [*_DEEPCOM_MARKS, *common][:vocabulary_size])


def to_code2seq(
    dataset: Dataset,
    output: PathLike,
    *,
    sample: int = 200,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write ``SPLIT.raw.txt``: a target and at most ``sample`` path contexts on each line."""
    columns = [Column("paths", "paths", {"subtokens": True, "sample": sample})]
    with _folder_written_whole(output) as folder:
        files = {split: folder / f"{theirs}.raw.txt" for split, theirs in _CODE2SEQ_SPLITS.items()}
        for file in files.values():
            _append(file, [])
        for split, lines in over_rows(dataset, SPLITS, columns, _code2seq_lines, workers, progress):
            _append(files[split], lines)


def _deepcom_lines(batches: dict[str, Sequences]) -> dict[str, tuple[list[str], dict[str, int]]]:
    """Give each column's lines, and how often each token stands in them."""
    made = {}
    for name, batch in batches.items():
        words = list(map(escape, batch.vocabulary))
        lines = [" ".join(tokens) or NOTHING for tokens in _spelled(batch, words)]
        counts = zip(words, np.bincount(batch.ids, minlength=len(words)).tolist(), strict=True)
        made[name] = lines, {word: count for word, count in counts if count}
    return made


def _code2seq_lines(batches: dict[str, Sequences]) -> list[str]:
    summaries, paths = batches[SUMMARY], batches["paths"]
    targets = _spelled(summaries, list(map(escape, summaries.vocabulary)))
    spell = functools.cache(escape)  # there are many paths, but few kinds
    words = ["|".join(map(spell, _JOINT.split(token))) for token in paths.vocabulary]
    lines = []
    for target, tokens in zip(targets, _spelled(paths, words), strict=True):
        tokens = tokens or [NOTHING] * 3
        contexts = map(",".join, zip(tokens[::3], tokens[1::3], tokens[2::3], strict=True))
        lines.append(" ".join(["|".join(target) or NOTHING, *contexts]))
    return lines


def _spelled(batch: Sequences, words: list[str]) -> Iterator[list[str]]:
    tokens = np.array(words, object).take(batch.ids).tolist()
    return (tokens[start:end] for start, end in pairwise(batch.offsets.tolist()))


def _append(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)


@contextmanager
def _folder_written_whole(path: PathLike) -> Iterator[Path]:
    """Give a temporary folder that becomes ``path`` when the block ends without error."""
    target = Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise OptionError(f"{path} is in use; name a new or empty folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", f".{target.name}.", target.parent) as temporary:
        folder = Path(temporary, "export")  # the temporary folder itself is private to its owner
        folder.mkdir()
        yield folder
        folder.replace(target)
