"""`build_dataset`: from raw code or published data to Parquet splits."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from prufer.adapters.parsing import check_language
from prufer.adapters.settings import check_choice
from prufer.corpus.dataset import FORMAT, FORMAT_VERSION, Dataset
from prufer.corpus.filters import Filters
from prufer.corpus.folder import Folder
from prufer.corpus.items import Inputs, Paths, size_of
from prufer.corpus.published import Importer
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import DROPPED, SPLITS, Plan, plan
from prufer.corpus.staging import IMPORTED, KEYS, Part, Shard, Stager, skip_of, write_shards
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike
from prufer.inputs.skips import Skip, by_reason
from prufer.languages import LANGUAGES, find_language
from prufer.rows.columns import SHAPE, Column, check_names
from prufer.rows.formats import Place
from prufer.workers import CrashError, chunked, run, worker_count

DEFAULT_COLUMNS = (
    Column("tokens", "tokens"),
    Column("api", "api"),
    Column("lossless", "lossless"),
    Column("syntactic-leaves", "syntactic-leaves"),
    Column("context", "context", {"max_length": 500}),
)
_FIELDS = [*Place._fields, "code", "summary", "group"]
_PART_BYTES = 2_000_000
_ITEM_BYTES = 300  # what any item costs besides its size
_SHARD_ROWS = 10_000


def build_dataset(
    sources: Paths,
    output: PathLike,
    *,
    splits: Mapping[str, Paths] | None = None,
    columns: Sequence[Column] = DEFAULT_COLUMNS,
    recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
    filters: Filters = Filters(),  # noqa: B008
    language: str | None = None,
    code_column: str | None = None,
    summary_column: str | None = None,
    group_by: str = "auto",
    hold_out: float = 0.0,
    seed: int = 0,
    gitignore: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
    **reading: Any,
) -> Dataset:
    """Build a summarisation dataset in the folder ``output``, or go on with one that was cut short.

    sources:
        Folders, zip archives, source files and published datasets. Rows that have no split of
        their own are split 8:1:1 by group.
    splits:
        Further sources, by the split that all their rows go to.
    hold_out:
        The share of the given training rows to move to validation.
    group_by:
        ``"project"``, ``"directory"``, ``"file"``, or ``"auto"``: the first if there are enough
        projects, else the second.
    workers, executor:
        The size of the process pool, or any executor and how many tasks it can run at once.
    progress:
        Called with the bytes that are done and their total.
    reading:
        Any of `prufer.parse`'s ``encoding``, ``max_bytes`` and ``timeout``.
    """
    check_choice("group_by", group_by, ("auto", "project", "directory", "file"))
    check_names(columns, [*_FIELDS, *IMPORTED, *KEYS, SHAPE.name])
    if not 0 <= hold_out < 1 or not 0 <= seed < 2**32:
        raise OptionError("hold_out must be from 0 to below 1, and seed from 0 to below 2**32")
    workers, parsing = worker_count(workers), recipe.settings(**reading)
    if language:
        check_language(find_language(language), parsing, functions=True)
    importer = Importer(code_column, summary_column, language, parsing.encoding)
    settings = {
        "recipe": recipe.to_json(),
        "columns": [column.to_json() for column in columns],
        "filters": asdict(filters),
        **asdict(importer),
        "group_by": group_by,
        "hold_out": hold_out,
        "seed": seed,
        "gitignore": gitignore,
        "max_bytes": parsing.max_bytes,
        "timeout": parsing.timeout,
    }
    folder = Folder(Path(output), settings)
    inputs = Inputs([(None, sources), *(splits or {}).items()], importer, folder.path, gitignore)
    folder.work.mkdir(parents=True, exist_ok=True)
    signature = json.dumps([settings, _versions(LANGUAGES, recipe.parser)])
    stager = Stager(folder.work, signature, recipe, columns, filters, parsing, language)

    parts, done = [], 0
    chunks = chunked(inputs, lambda item: size_of(item) + _ITEM_BYTES, _PART_BYTES)
    for chunk, part in run(stager.stage, chunks, workers, executor):
        if isinstance(part, CrashError):
            part = stager.stage([(skip_of(chunk[0][0], part), None)])
        parts.append(part)
        if progress:
            progress(min(done := done + sum(map(size_of, chunk)), inputs.size), inputs.size)
    skip_lists = [folder.work / f"{part.name}.skipped" for part in parts]
    fingerprint = hashlib.sha256("".join(part.name for part in parts).encode()).hexdigest()[:32]
    if folder.finished:
        folder.discard()
        if folder.finished.manifest["fingerprint"] != fingerprint:
            raise folder.taken("a dataset of other sources")
        return folder.finished
    skipped = sum((part.skipped for part in parts), Counter[str]())
    if not any(len(part.keys) for part in parts):
        why = _why_nothing(skip_lists, skipped, inputs)
        folder.discard()
        raise PruferError(f"no example was found: {why}")

    keys = pa.concat_tables(part.keys for part in parts)
    decided = plan(keys, filters, group_by, hold_out, seed)
    imported = [name for name in IMPORTED if any(name in part.imported for part in parts)]
    fields = [*_FIELDS, *imported, *(column.name for column in columns)]
    shards = _shards(folder.work, parts, decided, fields)
    for _, result in run(write_shards, ([shard] for shard in shards), workers, executor):
        if isinstance(result, CrashError):
            raise PruferError("workers keep dying while they write; the same command resumes")
    dropped = Counter({why: int(np.sum(decided.fates == fate)) for fate, why in DROPPED.items()})
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "fingerprint": fingerprint,
        "settings": settings,
        "versions": _versions({name for part in parts for name in part.languages}, recipe.parser),
        "fields": fields,
        "found": len(keys) + skipped.total(),
        "written": len(keys) - dropped.total(),
        "skipped": dict(sorted((skipped + dropped).items())),
        "passed_over": dict(sorted(inputs.passed_over.items())),
        "grouped_by": decided.group_by,
        "overlap": decided.overlap,
        "splits": {name: _split_entry(i, decided, shards) for i, name in enumerate(SPLITS)},
    }
    folder.publish(manifest, [*skip_lists, *(shard.path("dropped") for shard in shards)])
    return Dataset(output)


def _shards(work: Path, parts: list[Part], decided: Plan, fields: list[str]) -> list[Shard]:
    ends = np.cumsum([len(part.keys) for part in parts])
    pieces = zip([part.name for part in parts], np.split(decided.fates, ends[:-1]), strict=True)
    return [
        Shard(work, f"part-{number:05}.parquet", chunk, decided.group_by, fields)
        for number, chunk in enumerate(chunked(pieces, lambda piece: len(piece[1]), _SHARD_ROWS))
    ]


def _split_entry(split: int, decided: Plan, shards: list[Shard]) -> dict[str, Any]:
    groups = decided.groups[decided.fates == split]
    files = [shard.name for shard in shards if any(split in fates for _, fates in shard.parts)]
    return {"rows": len(groups), "groups": len(np.unique(groups)), "files": files}


def _versions(languages: Iterable[str], parser: str) -> dict[str, str]:
    grammars = (
        LANGUAGES[name].grammar.partition(":")[0] for name in languages if name in LANGUAGES
    )
    packages = {"prufer-trees", "tree-sitter", parser, *(g.replace("_", "-") for g in grammars)}
    return {package: version(package) for package in sorted(packages)}


def _why_nothing(skip_lists: list[Path], skipped: Counter[str], inputs: Inputs) -> str:
    if skipped:
        lines = next(filter(None, (path.read_bytes() for path in skip_lists)))
        first = Skip(**orjson.loads(lines.partition(b"\n")[0]))
        return f"skipped {by_reason(skipped)}. The first: {first}"
    if inputs.size or not inputs.passed_over:
        return "the sources hold no function, method or constructor"
    return f"there is no source file or dataset; passed over {by_reason(inputs.passed_over)}"
