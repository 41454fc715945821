"""Reading a built dataset."""

import hashlib
import json
import math
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from prufer.adapters.settings import ParseSettings, check_choice
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import SPLITS
from prufer.corpus.versions import changes, installed_versions
from prufer.errors import FormatError, OptionError, PruferError
from prufer.files import PathLike, check_version, read_json, unpacking, written_whole
from prufer.inputs.skips import Skip
from prufer.languages import LANGUAGES
from prufer.rows.batch import Trees, encode_codes
from prufer.rows.columns import Column
from prufer.rows.formats import with_plain_tokens
from prufer.schemes import Sequences
from prufer.schemes.lossless import decode_batch
from prufer.workers import chunked, map_chunks

R = TypeVar("R")

FORMAT, FORMAT_VERSION = "prufer-dataset", 1
MANIFEST, SKIPPED = "manifest.json", "skipped.jsonl"
TOKENS_TYPE = pa.list_(pa.string())
_TEXTS = frozenset({"language", "code", "summary", "group"})
_CHUNK_BYTES = 500_000


class Dataset:
    """The dataset in the folder ``path``, which `build_dataset` or ``prufer dataset`` made.

    sizes:
        The number of rows in ``"train"``, ``"validation"`` and ``"test"``.
    fields, columns:
        The names of all stored fields, and the `Column` of each that holds tokens.
    recipe, versions:
        How the code was parsed, and by which versions of prufer and the parsers.
    manifest:
        All of ``manifest.json``: the settings and every count.

    Raises `FormatError` if the folder is no whole dataset, or comes from a later release.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("Kiln.java").write_text("/** Gives the heat. */ int heat() { return 900; }")
    >>> _ = build_dataset("Kiln.java", "data")
    >>> dataset = Dataset("data")
    >>> dataset
    <Dataset 'data': 1 train, 0 validation, 0 test>
    >>> dataset.read("train", ["summary"]).to_pylist(), list(dataset.skips())
    ([{'summary': 'Gives the heat.'}], [])
    >>> dataset.column("train", Column("start", "tokens", {"max_length": 2})).to_pylist()
    [['int', 'heat']]
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if not (self.path / MANIFEST).is_file():
            raise FormatError(
                f"{path} is not a whole dataset: it has no {MANIFEST}. "
                "`prufer dataset` builds one, and resumes one that was cut short"
            )
        self.manifest: dict[str, Any] = read_json(self.path / MANIFEST)
        check_version(self.manifest, FORMAT, FORMAT_VERSION, self.path / MANIFEST)
        with unpacking(self.path / MANIFEST):
            settings, splits = self.manifest["settings"], self.manifest["splits"]
            self.recipe = Recipe.from_json(settings["recipe"])
            self.columns = [Column.from_json(column) for column in settings["columns"]]
            self.fields: list[str] = list(self.manifest["fields"])
            self.sizes: dict[str, int] = {split: int(splits[split]["rows"]) for split in SPLITS}
            self.versions: dict[str, str] = dict(self.manifest["versions"])
            self._files = {
                s: [self.path / s / Path(f).name for f in splits[s]["files"]] for s in SPLITS
            }
            self._skipped = sum(self.manifest["skipped"].values())
            self._max_bytes = int(settings["max_bytes"])
            self._fingerprint = str(self.manifest["fingerprint"])

    def __repr__(self) -> str:
        sizes = ", ".join(f"{rows:,} {split}" for split, rows in self.sizes.items())
        return f"<Dataset {str(self.path)!r}: {sizes}>"

    def read(self, split: str, names: Sequence[str] | None = None) -> pa.Table:
        """Give the rows of ``split`` as an Arrow table, with all stored fields or only ``names``.

        Raises `OptionError` for an unknown split or field, and `FormatError` for a damaged file.
        """
        check_choice("split", split, SPLITS)
        names = list(self.fields if names is None else names)
        for name in names:
            if name not in self.fields:
                raise OptionError(
                    f"{self.path} has no field {name!r}, only {', '.join(self.fields)}"
                )
        if tables := list(self._shards(split, names)):
            return pa.concat_tables(tables)
        lists = {"api_published", *(column.name for column in self.columns)}
        types = dict.fromkeys(lists, TOKENS_TYPE) | dict.fromkeys(
            ("start_line", "end_line"), pa.int32()
        )
        return pa.schema([(name, types.get(name, pa.string())) for name in names]).empty_table()

    def column(self, split: str, column: Column, *, workers: int | None = None) -> pa.ChunkedArray:
        """Give the token list of each row of ``split``, under any scheme and options.

        A stored column serves if it is the same, or the same but longer. Any other is derived on
        ``workers`` processes, from the stored `lossless` trees or else from the code, and is cached
        for the installed versions. If other versions built the dataset, a warning says so.

        Raises what `read` raises, and a `PruferError` that names the row if one cannot be encoded.
        """
        check_choice("split", split, SPLITS)
        uncut, length = _uncut(column)
        for stored in self.columns:
            stored_uncut, stored_length = _uncut(stored)
            if stored_uncut == uncut and stored_length >= length:
                tokens = self.read(split, [stored.name])[0]
                return tokens if stored_length == length else _cut(tokens, int(length))
        if changed := changes(self.versions, self.recipe.parser):
            warnings.warn(
                f"{self.path} was built with {changed}, so a column that is derived now may differ "
                "from one that was derived then. Build the dataset again to make all its columns "
                "with the same versions",
                stacklevel=2,
            )
        versions = installed_versions(LANGUAGES, self.recipe.parser)
        key = json.dumps([self._fingerprint, versions, split, column.scheme, column.options])
        cache = self.path / ".cache" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.parquet"
        with suppress(FormatError):
            return _read_parquet(cache, ["tokens"])[0]
        parts = self.map(split, [replace(column, name="tokens")], _as_table, workers=workers)
        arrays = [with_plain_tokens(table)[0].combine_chunks() for _, table in parts]
        tokens = pa.chunked_array(arrays, TOKENS_TYPE)
        with suppress(OSError):  # a read-only dataset is derived again each time
            cache.parent.mkdir(exist_ok=True)
            with written_whole(cache) as temporary, temporary.open("wb") as sink:
                table = pa.table({"tokens": tokens})
                pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
        return tokens

    def skips(self) -> Iterator[Skip]:
        """Give the ``path``, ``line``, ``reason`` and ``detail`` of each place that was left out.

        Raises `FormatError` if the list is missing or damaged.
        """
        path, number = self.path / SKIPPED, 0
        with suppress(FileNotFoundError), path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    yield Skip(**orjson.loads(line))
                except (ValueError, TypeError):
                    raise FormatError(f"{path}: line {number} is damaged") from None
        if number != self._skipped or not path.exists():
            raise FormatError(f"{path} is missing, or lacks skips that {MANIFEST} counts")

    def check(self) -> None:
        """Read every file, and raise `FormatError` if one is missing, cut short or altered."""
        for split in SPLITS:
            for name in self.fields:  # one at a time, to need little memory
                deque(self._shards(split, [name]), 0)
        deque(self.skips(), 0)

    def map(
        self,
        split: str,
        columns: Sequence[Column],
        task: Callable[[dict[str, Sequences], list[str]], R],
        *,
        workers: int | None = None,
    ) -> Iterator[tuple[int, R]]:
        """Encode a split's rows anew, a few at a time, and give what ``task`` makes of them.

        ``task`` runs in a worker, and takes the rows' ``columns`` by name and their summaries. Each
        of its results comes after the number of rows that it stands for. Raises as `column` does.
        """
        # The stored trees serve if there are some, and if no column needs the source's own tokens.
        lossless = [stored.name for stored in self.columns if stored.scheme == "lossless"]
        fields = ["code", "language"] if any(c.is_flat for c in columns) else lossless[:1]
        table, done = self.read(split, [*(fields or ["code", "language"]), "summary"]), 0
        chunks = _chunks(table, any(column.is_quadratic for column in columns))
        work = partial(_work, self.recipe.settings(max_bytes=self._max_bytes), columns, task)
        results = map_chunks(work, chunks, workers, size=table.nbytes, isolate=False)
        for (rows,), (made, errors) in results:
            if errors:
                raise errors[min(errors)].within(f"{self.path / split}, row {done + min(errors)}")
            yield len(rows), made[0]
            done += len(rows)

    def _shards(self, split: str, names: list[str]) -> Iterator[pa.Table]:
        rows = 0
        for path in self._files[split]:
            table = _read_parquet(path, names)
            rows += len(table)
            yield table
        if rows != self.sizes[split]:
            raise FormatError(f"{self.path / split} does not hold the rows that {MANIFEST} counts")


def _uncut(column: Column) -> tuple[Column, float]:
    """Give a column without its name and its ``max_length``, and that length."""
    options = dict(column.options)
    length = options.pop("max_length", math.inf)
    return Column("", column.scheme, options), length


def _cut(tokens: pa.ChunkedArray, length: int) -> pa.ChunkedArray:
    return pc.list_slice(tokens, 0, length).cast(TOKENS_TYPE)


def _chunks(table: pa.Table, quadratic: bool) -> Iterator[list[pa.RecordBatch]]:
    """Cut a table whose first field is code or `lossless` tokens into pieces of similar work."""
    for batch in table.to_batches():
        is_code = "code" in batch.column_names
        lengths = pc.binary_length(batch[0]) if is_code else pc.list_value_length(batch[0])
        sizes = lengths.to_numpy().astype(np.int64) * (1 if is_code else 2)
        # The `context` of an array literal has nearly (size / 2)² tokens. Weighing rows like this
        # keeps that of a chunk to about 50 million.
        weights = (sizes + quadratic * sizes**2 // 400).tolist()
        for rows in chunked(range(len(batch)), weights.__getitem__, _CHUNK_BYTES):
            yield [batch.take(rows)]


def _work(
    settings: ParseSettings,
    columns: Sequence[Column],
    task: Callable[[dict[str, Sequences], list[str]], R],
    chunk: list[pa.RecordBatch],
) -> tuple[list[R], dict[int, PruferError]]:
    (rows,) = chunk
    if "code" in rows.column_names:
        codes = list(zip(rows["language"].to_pylist(), rows["code"].to_pylist(), strict=True))
        encoded = encode_codes(codes, columns, settings)
    else:
        encoded = Trees(decode_batch(Sequences.from_tokens(rows[0])), {}).encode(columns)
    if encoded.errors:
        return [], encoded.errors
    return [task(encoded.batches, rows["summary"].to_pylist())], {}


def _as_table(batches: dict[str, Sequences], _: list[str]) -> pa.Table:
    return pa.table({name: batch.to_arrow() for name, batch in batches.items()})


def _read_parquet(path: Path, names: list[str]) -> pa.Table:
    try:
        with path.open("rb") as stream:
            table = pq.ParquetFile(stream, page_checksum_verification=True).read(names)
        table = table.select(names).replace_schema_metadata()
    except (OSError, KeyError, pa.ArrowException) as error:
        raise FormatError(
            f"{path} cannot be read ({error}); the command that built the dataset repairs it"
        ) from None
    for name in _TEXTS.intersection(names):
        if table[name].null_count or table[name].type not in (pa.string(), pa.large_string()):
            raise FormatError(f"{path} is damaged: {name} must be text in every row")
    return table
