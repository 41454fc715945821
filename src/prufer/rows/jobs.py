"""`prufer.encode_files`, and the part of it that ``prufer encode`` shares."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from prufer.adapters.settings import ParseSettings
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike
from prufer.inputs.reading import Progress
from prufer.inputs.skips import OnSkip, SkipCounts, by_reason
from prufer.inputs.tables import VERSION_KEY
from prufer.languages import LanguageLike
from prufer.rows.columns import Column, IdsColumn, check_names, load_tokenizer
from prufer.rows.formats import (
    CONCRETE,
    IDS,
    TOKENIZER,
    IdLists,
    Place,
    arrow_table,
    unchanged,
    with_plain_tokens,
)
from prufer.rows.pipeline import Finish, Pipeline, Rows
from prufer.schemes.catalogue import find_scheme

if TYPE_CHECKING:
    import pyarrow as pa

    from prufer.schemes.bpe.tokenizer import Tokenizer

R = TypeVar("R")


def encode_files(
    paths: PathLike | Iterable[PathLike],
    schemes: str | Sequence[str] | None = None,
    *,
    on_skip: OnSkip | None = None,
    **options: Any,
) -> Iterator["pa.RecordBatch"]:
    """Give the token rows of files, folders and archives as ``prufer encode`` does, in batches.

    Each pyarrow batch has the fields ``path``, ``language``, ``name``, ``start_line`` and
    ``end_line``, and a list of strings for each scheme. Files are read as batches are taken.

    schemes:
        Each is ``[NAME=]SCHEME[,OPTION=VALUE]...``, such as ``"sbt"`` or ``"ast=sbt,labels=kind"``.
        The default is ``"lossless"``, or none if there is a tokenizer.
    tokenizer:
        A `Tokenizer` or the path of one. It adds the fields ``ids`` and ``tokenizer``, which is its
        fingerprint.
    on_skip:
        Is called with the ``path``, ``line``, ``reason`` and ``detail``, as one named tuple, of
        each input that fails or is passed over. Without it, failures end in one warning that counts
        them, or in a `PruferError` if a file in ``paths`` itself failed.
    unit:
        ``"file"`` gives a row for each file, and ``"function"`` one for each function.
    language:
        That of the files in ``paths``, and the only one to take from folders. By default each
        file's ending decides.
    labels, subtokens, max_length:
        As in `prufer.encode`, for every scheme.
    parser, concrete, placeholders, keep_errors, encoding, max_bytes, timeout:
        As in `prufer.parse`.
    workers, gitignore, progress:
        The number of processes, by default all cores; whether to leave out what git ignores; and a
        function to call with the bytes that are done and their total.

    A wrong option raises `OptionError` at once.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "one.py").write_text("def one(): return 1")
    ...     (batch,) = encode_files(folder, ["syntactic-leaves"], unit="function")
    >>> batch["name"].to_pylist()
    ['one']
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    counts = SkipCounts()
    parts = encoded_rows(paths, schemes, unchanged, on_skip or counts, **options)

    def batches() -> Iterator["pa.RecordBatch"]:
        fruitful: set[str] = set()
        for rows in parts:
            fruitful |= rows.paths
            yield from with_plain_tokens(arrow_table(*rows.data)).to_batches()
        if failures := counts.failures(paths, spared(fruitful, options)):
            raise PruferError(str(failures[0]))
        if first := next(iter(counts.first.values()), None):
            message = f"Skipped {by_reason(counts.skipped)}; on_skip gets each. The first: {first}"
            warnings.warn(message, stacklevel=2)

    return batches()


def encoded_rows(
    paths: Iterable[PathLike],
    schemes: str | Sequence[str] | None,
    finish: Finish[R],
    on_skip: OnSkip,
    *,
    unit: str = "file",
    language: LanguageLike | None = None,
    tokenizer: "Tokenizer | PathLike | None" = None,
    labels: str = "text",
    subtokens: bool = False,
    max_length: int | None = None,
    workers: int | None = None,
    gitignore: bool = True,
    progress: Progress | None = None,
    **parsing: Any,
) -> Iterator[Rows[R]]:
    """Check the options of `encode_files`, and give its rows as ``finish`` makes them."""
    if schemes is None:
        schemes = "lossless" if tokenizer is None else []
    texts = [schemes] if isinstance(schemes, str) else dict.fromkeys(schemes)
    shared = {"labels": labels, "subtokens": subtokens, "max_length": max_length}
    columns = [Column.from_text(text, **shared) for text in texts]
    for column in columns:
        find_scheme(column.scheme)
    if not columns and (
        tokenizer is None or (labels, subtokens, max_length) != ("text", False, None)
    ):
        raise OptionError("name a scheme; labels, subtokens and max_length apply to schemes only")
    settings = ParseSettings(**parsing)
    marks: dict[str, Any] = {CONCRETE: True} if settings.concrete else {}
    if tokenizer is not None:
        tokenizer = load_tokenizer(tokenizer)
        columns.append(IdsColumn(IDS, "lossless", tokenizer=tokenizer))
        marks[TOKENIZER] = tokenizer.fingerprint
    check_names(columns, [*Place._fields, VERSION_KEY, *marks])
    pipeline = Pipeline(
        settings=settings, unit=unit, language=language, workers=workers, gitignore=gitignore
    )
    return pipeline.rows(paths, columns, partial(_marked, finish, marks), on_skip, progress)


def _marked(
    finish: Finish[R], marks: Mapping[str, Any], places: list[Place], batches: Mapping[str, Any]
) -> R:
    """Finish rows, with the fields that tell `decode` how they were made."""
    fields = {**batches, **{name: [value] * len(places) for name, value in marks.items()}}
    if TOKENIZER in marks:
        fields[IDS] = IdLists(batches[IDS].ids, batches[IDS].offsets)
    return finish(places, fields)


def spared(fruitful: set[str], options: Mapping[str, Any]) -> set[str]:
    """Give the files whose skips are no failure: a function that does not parse costs only itself.

    ``fruitful`` holds the files that gave a row.
    """
    return fruitful if options.get("unit") == "function" else set()
