"""Reading a built dataset."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from prufer.adapters.settings import ParseSettings, check_choice
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import SPLITS
from prufer.errors import FormatError, OptionError, PruferError
from prufer.files import PathLike, check_version, read_json, unpacking, written_whole
from prufer.inputs.skips import Skip
from prufer.rows.batch import encode_codes
from prufer.rows.columns import Column
from prufer.rows.formats import with_plain_tokens
from prufer.schemes import Sequences
from prufer.workers import SMALL_JOB, CrashError, chunked, run, run_here, worker_count

R = TypeVar("R")

FORMAT, FORMAT_VERSION = "prufer-dataset", 1
MANIFEST, SKIPPED = "manifest.json", "skipped.jsonl"
TOKENS_TYPE = pa.list_(pa.string())
_TEXTS = frozenset({"language", "code", "summary", "group"})


class Dataset:
    """A folder that `build_dataset` made."""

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
            self._files = {
                s: [self.path / s / Path(f).name for f in splits[s]["files"]] for s in SPLITS
            }
            self._max_bytes = int(settings["max_bytes"])
            self._fingerprint = str(self.manifest["fingerprint"])

    def __repr__(self) -> str:
        sizes = ", ".join(f"{rows:,} {split}" for split, rows in self.sizes.items())
        return f"<Dataset {str(self.path)!r}: {sizes}>"

    def read(self, split: str, names: Sequence[str] | None = None) -> pa.Table:
        """Give the stored fields of a split: all, or those named."""
        check_choice("split", split, SPLITS)
        names = list(self.fields if names is None else names)
        for name in names:
            if name not in self.fields:
                raise OptionError(
                    f"{self.path} has no field {name!r}, only {', '.join(self.fields)}"
                )
        tables = [_read_parquet(path, names) for path in self._files[split]]
        if sum(map(len, tables)) != self.sizes[split]:
            raise FormatError(f"{self.path / split} does not hold the rows that {MANIFEST} counts")
        if tables:
            return pa.concat_tables(tables)
        lists = {"api_published", *(column.name for column in self.columns)}
        types = dict.fromkeys(lists, TOKENS_TYPE) | dict.fromkeys(
            ("start_line", "end_line"), pa.int32()
        )
        return pa.schema([(name, types.get(name, pa.string())) for name in names]).empty_table()

    def column(self, split: str, column: Column, *, workers: int | None = None) -> pa.ChunkedArray:
        """Give token lists: a stored column's, or else derived from the code and then cached."""
        for stored in self.columns:
            if (stored.scheme, stored.options) == (column.scheme, column.options):
                return self.read(split, [stored.name])[0]
        check_choice("split", split, SPLITS)
        key = json.dumps([self._fingerprint, split, column.scheme, column.options])
        cache = self.path / ".cache" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.parquet"
        with suppress(FormatError):
            return _read_parquet(cache, ["tokens"])[0]
        parts = self.map(split, [replace(column, name="tokens")], _as_table, workers=workers)
        arrays = [with_plain_tokens(table)[0].combine_chunks() for _, table in parts]
        tokens = pa.chunked_array(arrays, TOKENS_TYPE)
        with suppress(OSError):  # a read-only dataset is derived again each time
            cache.parent.mkdir(exist_ok=True)
            with written_whole(cache) as temporary, temporary.open("wb") as sink:
                pq.write_table(pa.table({"tokens": tokens}), sink, compression="zstd")
        return tokens

    def skips(self) -> Iterator[Skip]:
        """Give each place that was left out."""
        with (self.path / SKIPPED).open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    yield Skip(**orjson.loads(line))
                except (ValueError, TypeError):
                    raise FormatError(f"{self.path / SKIPPED}: line {number} is damaged") from None

    def map(
        self,
        split: str,
        columns: Sequence[Column],
        task: Callable[[dict[str, Sequences], list[str]], R],
        *,
        workers: int | None = None,
    ) -> Iterator[tuple[int, R]]:
        """Encode a split's code anew, some rows at a time, and give what ``task`` makes of them.

        It takes their columns and summaries, in a worker. Each result comes with its count of rows.
        """
        table, count, done = (
            self.read(split, ["language", "code", "summary"]),
            worker_count(workers),
            0,
        )
        rows = (row for batch in table.to_batches(1000) for row in batch.to_pylist())
        quadratic = any(column.is_quadratic for column in columns)
        chunks = chunked(rows, lambda row: _bulk(len(row["code"]), quadratic), SMALL_JOB // 2)
        work = partial(_work, self.recipe.settings(max_bytes=self._max_bytes), columns, task)
        pooled = count > 1 and table.nbytes > 2 * SMALL_JOB
        for chunk, result in run(work, chunks, count) if pooled else run_here(work, chunks):
            made, errors = ([], {0: result}) if isinstance(result, CrashError) else result
            if errors:
                raise errors[min(errors)].within(f"{self.path / split}, row {done + min(errors)}")
            yield len(chunk), made[0]
            done += len(chunk)


def _bulk(size: int, quadratic: bool) -> int:
    # An array literal's context nears (size / 2)² tokens. This keeps a chunk's to some 50 million.
    return size + quadratic * size**2 // 400


def _work(
    settings: ParseSettings,
    columns: Sequence[Column],
    task: Callable[[dict[str, Sequences], list[str]], R],
    rows: list[dict[str, str]],
) -> tuple[list[R], dict[int, PruferError]]:
    codes = [(row["language"], row["code"]) for row in rows]
    batches, _, errors, _ = encode_codes(codes, columns, settings)
    return [] if errors else [task(batches, [row["summary"] for row in rows])], errors


def _as_table(batches: dict[str, Sequences], _: list[str]) -> pa.Table:
    return pa.table({name: batch.to_arrow() for name, batch in batches.items()})


def _read_parquet(path: Path, names: list[str]) -> pa.Table:
    try:
        with path.open("rb") as stream:
            table = pq.ParquetFile(stream, page_checksum_verification=True).read(names)
        table = table.select(names).replace_schema_metadata()
    except (OSError, KeyError, pa.ArrowException) as error:
        raise FormatError(f"{path} cannot be read: {error}") from None
    for name in _TEXTS.intersection(names):
        if table[name].null_count or table[name].type not in (pa.string(), pa.large_string()):
            raise FormatError(f"{path} is damaged: {name} must be text in every row")
    return table
