"""Reading a built dataset."""

import hashlib
import json
import math
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from prufer.adapters.settings import check_choice
from prufer.corpus.derivation import Derivation, Task
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import SPLITS
from prufer.corpus.versions import changes, installed_versions
from prufer.errors import FormatError, OptionError
from prufer.files import PathLike, check_version, read_json, unpacking, written_whole
from prufer.inputs.skips import Skip
from prufer.languages import LANGUAGES
from prufer.rows.columns import Column
from prufer.rows.formats import with_plain_tokens
from prufer.schemes import Sequences
from prufer.workers import map_chunks

R = TypeVar("R")

FORMAT, FORMAT_VERSION = "prufer-dataset", 1
MANIFEST, SKIPPED = "manifest.json", "skipped.jsonl"
TOKENS_TYPE = pa.list_(pa.string())
_TEXTS = frozenset({"language", "code", "summary", "group"})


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

        Raises what `read` raises, and a `PruferError` that names the row if one cannot be encoded,
        or if the code must be parsed and the installed versions no longer read it as it is stored.
        """
        check_choice("split", split, SPLITS)
        uncut, length = _uncut(column)
        for stored in self.columns:
            stored_uncut, stored_length = _uncut(stored)
            if stored_uncut == uncut and stored_length >= length:
                tokens = self.read(split, [stored.name])[0]
                return tokens if stored_length == length else _cut(tokens, int(length))
        versions = installed_versions(LANGUAGES, self.recipe.parser)
        key = json.dumps([self._fingerprint, versions, split, column.scheme, column.options])
        cache = self.path / ".cache" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.parquet"
        with suppress(FormatError):
            tokens = _read_parquet(cache, ["tokens"])[0]
            self._warn_of_versions()
            return tokens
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
        self, split: str, columns: Sequence[Column], task: Task[R], *, workers: int | None = None
    ) -> Iterator[tuple[int, R]]:
        """Give what ``task`` makes of any ``columns`` of a split's rows, a few rows at a time.

        ``task`` runs in a worker, and takes the rows' ``columns`` by name and their summaries. Each
        of its results comes after the number of rows that it stands for. Raises as `column` does.
        """
        settings = self.recipe.settings(max_bytes=self._max_bytes)
        changed = changes(self.versions, self.recipe.parser)
        derivation = Derivation(columns, self.columns, settings, changed)
        table, done = self.read(split, derivation.fields), 0
        work, size = partial(derivation.run, task), table["code"].nbytes
        results = map_chunks(work, derivation.chunks(table), workers, size=size, isolate=False)
        for (rows,), (made, errors) in results:
            if errors:
                raise errors[min(errors)].within(f"{self.path / split}, row {done + min(errors)}")
            yield len(rows), made[0]
            done += len(rows)
        if derivation.derived:
            self._warn_of_versions()

    def _warn_of_versions(self) -> None:
        if changed := changes(self.versions, self.recipe.parser):
            warnings.warn(
                f"{self.path} was built with {changed}, so a column that is derived now may differ "
                "from one that was derived then. Build the dataset again to make all its columns "
                "with the same versions",
                stacklevel=1,  # one place, so that Python shows it once for a dataset
            )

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
