"""`build_dataset`: from raw code or published data to Parquet splits."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import numpy as np
import orjson
import pyarrow as pa

from prufer.adapters.parsing import check_language
from prufer.adapters.settings import check_choice
from prufer.corpus import manifest
from prufer.corpus.cluster import Cluster
from prufer.corpus.dataset import Dataset
from prufer.corpus.filters import Filters
from prufer.corpus.folder import Folder
from prufer.corpus.items import Items, Paths
from prufer.corpus.published import Importer
from prufer.corpus.recipe import Recipe
from prufer.corpus.shards import Shard, write_shards
from prufer.corpus.splits import Plan, plan, stating
from prufer.corpus.staging import (
    IMPORTED,
    RESERVED,
    Part,
    Search,
    Stager,
    near_copies,
)
from prufer.corpus.stated import unsettled
from prufer.corpus.versions import installed_versions
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike, locked
from prufer.inputs.skips import Skip, by_reason
from prufer.jit import Ints, Longs
from prufer.languages import LANGUAGES, find_language
from prufer.rows.columns import Column, check_names
from prufer.rows.formats import Place
from prufer.workers import chunked, map_chunks, worker_count

T = TypeVar("T")
R = TypeVar("R")

DEFAULT_COLUMNS = (
    Column("tokens", "tokens"),
    Column("api", "api"),
    Column("lossless", "lossless"),
    Column("syntactic-leaves", "syntactic-leaves"),
    Column("context", "context", {"max_length": 500}),
)
_FIELDS = [*Place._fields, "code", "summary", "group"]
_PART_BYTES = 2_000_000
_ITEM_BYTES = 300  # handling an item takes as long as parsing this many bytes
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
    resplit: bool = False,
    seed: int = 0,
    gitignore: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **reading: Any,
) -> Dataset:
    """Build a summarisation dataset in the folder ``output``, and open it.

    The same call again resumes a build that was cut short, and repairs a damaged dataset.

    sources:
        Folders, archives, source files and published datasets. Their rows go to the splits that
        they state, or if none does, are split 8:1:1 by group.
    splits:
        Further sources, by the split that all their rows go to: ``{"test": "unseen.jsonl"}``.
    columns, recipe, filters:
        The token columns to store, how code is parsed for them, and what is left out.
    language:
        The language of rows that state none, and the only one that is read.
    code_column, summary_column:
        The columns of a table, if they have none of the usual names.
    group_by:
        What stays together in one split: ``"project"``, ``"directory"``, ``"file"``, or
        ``"auto"`` for projects if there are enough of them, and else directories.
    hold_out:
        The share of the given training rows to move to validation.
    resplit:
        Ignore the splits that ``sources`` state, and split their rows 8:1:1.
    seed:
        Decides which groups go to which split.
    gitignore:
        Whether to leave out the files that git ignores.
    workers, executor, scheduler:
        The number of processes, by default one for each core. In their place, give any executor
        and the number of tasks that it can run at once, or the address of a Dask scheduler.
    progress:
        Is called with the bytes that are done and their total.
    reading:
        Any of `prufer.parse`'s ``encoding``, ``max_bytes`` and ``timeout``.

    Raises `OptionError` for a wrong argument or if only some of the sources state a split, and
    `PruferError` if no example is found, or if ``output`` is in use or holds anything else. What
    cannot be read or parsed raises nothing: it is counted, and `Dataset.skips` names it.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source = pathlib.Path(folder, "Kiln.java")
    ...     _ = source.write_text("/** Gives the heat. */ int heat() { return 900; }")
    ...     build_dataset(source, f"{folder}/data").read("train", ["name", "summary"]).to_pylist()
    [{'name': 'heat', 'summary': 'Gives the heat.'}]
    """
    check_choice("group_by", group_by, ("auto", "project", "directory", "file"))
    check_names(columns, [*_FIELDS, *IMPORTED, *RESERVED])
    if not 0 <= hold_out < 1 or not 0 <= seed < 2**32:
        raise OptionError("hold_out must be from 0 to below 1, and seed from 0 to below 2**32")
    parsing = recipe.settings(**reading)
    if language:
        check_language(find_language(language), parsing, functions=True)
    importer = Importer(code_column, summary_column, language, parsing.encoding, resplit)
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
    with ExitStack() as stack:
        stack.enter_context(locked(output))
        folder = Folder(Path(output), settings)
        items = Items([(None, sources), *(splits or {}).items()], importer, folder.path, gitignore)
        if scheduler:
            executor = cluster = stack.enter_context(Cluster(scheduler))
            workers = workers or cluster.threads
        versions = tuple(installed_versions(LANGUAGES, recipe.parser).items())
        stager = Stager(
            folder.work, json.dumps(settings), versions, recipe, columns, filters, parsing, language
        )
        _Build(folder, items, stager, settings, worker_count(workers), executor).run(progress)
    return Dataset(output)


@dataclass(frozen=True)
class _Build:
    """One build, whose options are checked and whose folder is locked."""

    folder: Folder
    items: Items
    stager: Stager
    settings: dict[str, Any]
    workers: int
    executor: Executor | None

    def run(self, progress: Callable[[int, int], None] | None) -> None:
        self.folder.work.mkdir(exist_ok=True)
        try:
            parts = self._stage(progress)
        except OptionError:  # the next command will have other settings, and so other parts
            self.folder.discard()
            raise
        fingerprint = hashlib.sha256(
            "".join(part.path.stem for part in parts).encode()
        ).hexdigest()[:32]
        if self.folder.is_finished(fingerprint):
            self.folder.discard()
            return
        skipped = sum((part.skipped for part in parts), Counter[str]())
        skip_lists = [part.path.with_suffix(".skipped") for part in parts]
        if not (parts := [part for part in parts if len(part.keys)]):
            why = _why_nothing(skip_lists, skipped, self.items)
            self.folder.discard()
            raise PruferError(f"no example was found: {why}")

        keys = pa.concat_tables(part.keys for part in parts).combine_chunks()
        splitting = {name: self.settings[name] for name in ("group_by", "hold_out", "seed")}
        decided = plan(keys, self.stager.filters, partial(self._near_copies, parts), **splitting)
        imported = [name for name in IMPORTED if any(name in part.imported for part in parts)]
        fields = [*_FIELDS, *imported, *(column.name for column in self.stager.columns)]
        shards = self._shards(parts, decided, fields, fingerprint)
        self._run_each(write_shards, shards)
        self.folder.publish(
            manifest.heading(fingerprint, self.settings, keys, fields)
            | manifest.counts(keys, decided, skipped, self.items, shards),
            [*skip_lists, *(shard.path("dropped") for shard in shards)],
        )

    def _stage(self, progress: Callable[[int, int], None] | None) -> list[Part]:
        parts, done = [], 0
        seen: dict[bool, str] = {}  # a source that states a split, and one that does not
        chunks = chunked(self.items, lambda item: item.size + _ITEM_BYTES, _PART_BYTES)
        # Closing the results stops the workers, before the folder is cleared under them.
        with closing(self._map(self.stager.stage, chunks, self.stager.crashed)) as results:
            for chunk, part in results:
                parts.append(part)
                for source, states in stating(part.keys):
                    if source not in self.items.assigned:
                        seen.setdefault(states, source)
                if len(seen) > 1:
                    others = "others" if seen[True] == seen[False] else f"rows of {seen[False]}"
                    raise unsettled(f"rows of {seen[True]} state their split, but {others} do not")
                done += sum(item.size for item in chunk)
                if progress:
                    progress(min(done, self.items.size), self.items.size)
        return parts

    def _near_copies(self, parts: list[Part], fates: Ints, exact: Longs) -> list[int]:
        # A worker does this, since it has the kernels loaded and this process need not.
        search = Search(
            [part.path for part in parts], fates, exact, self.stager.filters.keep_overlap
        )
        return self._run_each(near_copies, [search])[0]

    def _shards(
        self, parts: list[Part], decided: Plan, fields: list[str], fingerprint: str
    ) -> list[Shard]:
        ends = np.cumsum([len(part.keys) for part in parts])
        pieces = zip([part.path for part in parts], np.split(decided.fates, ends[:-1]), strict=True)
        folder = self.folder.unpublished(fingerprint)
        folder.mkdir(exist_ok=True)
        return [
            Shard(folder, f"part-{number:05}.parquet", chunk, decided.group_by, fields)
            for number, chunk in enumerate(chunked(pieces, lambda p: len(p[1]), _SHARD_ROWS))
        ]

    def _run_each(self, task: Callable[[list[T]], R], jobs: list[T]) -> list[R]:
        def give_up(job: T, error: PruferError) -> NoReturn:
            raise PruferError(
                "workers keep dying, perhaps short of memory; the same command resumes"
            )

        return [result for _, result in self._map(task, ([job] for job in jobs), give_up)]

    def _map(
        self,
        task: Callable[[list[T]], R],
        chunks: Iterable[list[T]],
        on_crash: Callable[[T, PruferError], R],
    ) -> Generator[tuple[list[T], R]]:
        yield from map_chunks(task, chunks, self.workers, executor=self.executor, on_crash=on_crash)


def _why_nothing(skip_lists: list[Path], skipped: Counter[str], items: Items) -> str:
    if skipped:
        lines = next(filter(None, (path.read_bytes() for path in skip_lists)))
        first = Skip(**orjson.loads(lines.partition(b"\n")[0]))
        return f"skipped {by_reason(skipped)}. The first: {first}"
    if items.size or not items.passed_over:
        return "the sources hold no function, method or constructor"
    return f"there is no source file or dataset; passed over {by_reason(items.passed_over)}"
