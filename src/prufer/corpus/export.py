"""A dataset as the lines of text that DeepCom's and code2seq's code read.

Line ``i`` of every file of a split is that split's row ``i``.
"""

import functools
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import numpy as np
import regex

from prufer.corpus.dataset import Dataset
from prufer.corpus.splits import SPLITS
from prufer.corpus.stats import SUMMARY, over_rows
from prufer.errors import OptionError
from prufer.files import PathLike, locked
from prufer.rows.columns import Column, check_names
from prufer.schemes import Sequences
from prufer.schemes.paths import split_parts

NOTHING = "<NONE>"
"""Is written for an empty token or line, which the other tools would miscount."""
DEEPCOM_COLUMNS = (
    Column("code", "tokens", {"subtokens": True}),
    Column("sbt", "sbt", {"labels": "kind"}),
)
_DEEPCOM_MARKS = ("<S>", "</S>", "<UNK>", "<KEEP>", "<DEL>", "<INS>", "<SUB>", NOTHING)
_DEEPCOM_SPLITS = dict(zip(SPLITS, ("train", "valid", "test"), strict=True))
_CODE2SEQ_SPLITS = dict(zip(SPLITS, ("train", "val", "test"), strict=True))
_MARKS = frozenset({*_DEEPCOM_MARKS, "<PAD>"})
_UNSAFE = regex.compile(r"[,|%\p{Z}\p{Cc}\p{Cf}]+")


def escape(token: str) -> str:
    r"""Give a token with what the other tools would split it at, or take for a mark, encoded.

    `urllib.parse.unquote` undoes this, except for the empty token.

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
    """Write a dataset into the new or empty folder ``output``, in the layout that DeepCom reads.

    Each of ``columns``, and the summaries under the name ``nl``, get a ``SPLIT/SPLIT.token.NAME``
    for each split, and a ``vocab.NAME`` of at most ``vocabulary_size`` lines. ``workers`` is the
    number of processes, and ``progress`` is called with the rows that are done and their total.

    Raises `OptionError` if ``output`` holds anything, and what `Dataset.column` raises.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("Kiln.java").write_text("/** Gives the heat. */ int maxHeat() { return 900; }")
    >>> to_deepcom(build_dataset("Kiln.java", "data"), "deepcom")
    >>> Path("deepcom/train/train.token.code").read_text()
    'int max heat ( ) { return 900 ; }\\n'
    """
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
    sample: int = 1000,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write a dataset into the new or empty folder ``output``, as code2seq's extractors would.

    Each split gets a ``SPLIT.raw.txt``, whose lines hold a target and at most ``sample`` path
    contexts. code2seq keeps up to 1,000 of a training row's, and draws 200 of them anew each time
    that it reads the row. The other arguments and the errors are those of `to_deepcom`.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("Kiln.java").write_text("/** Gives the heat. */ int maxHeat() { return 900; }")
    >>> to_code2seq(build_dataset("Kiln.java", "data"), "code2seq")
    >>> Path("code2seq/train.raw.txt").read_text().split()[:2]
    ['gives|the|heat|.', 'int,int|integral_type|method_declaration|identifier,max|heat']
    """
    columns = [Column("paths", "paths", {"subtokens": True, "sample": sample, "escape": True})]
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
    words = ["|".join(map(spell, split_parts(token))) for token in paths.vocabulary]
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
    folder = target.with_name(f".{target.name}.partial") / "export"
    with locked(folder.parent):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed export left
        folder.mkdir()
        try:
            yield folder
            if target.exists():
                target.rmdir()  # Windows cannot rename a folder onto another, even an empty one
            folder.rename(target)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # it is gone already, unless a killed export made it
        folder.parent.rmdir()
