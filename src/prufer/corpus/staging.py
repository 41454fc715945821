"""The two tasks that build a dataset. They run alike in a pool and on a cluster.

`Stager.stage` turns a chunk of input into a staged part, named by its content and the settings, so
that a build which was cut short finds it again. `write_shards` sorts parts into the splits.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prufer.adapters.parsing import check_language
from prufer.adapters.settings import ParseSettings
from prufer.corpus.examples import Example, encode_examples, examples_in, name_as_summary, prepared
from prufer.corpus.filters import Filters
from prufer.corpus.items import Item
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import DROPPED, SPLITS, UNSPLIT
from prufer.errors import PruferError
from prufer.files import write_whole, written_whole
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile
from prufer.jit import Ints
from prufer.languages import find_language
from prufer.rows.columns import SHAPE, Column
from prufer.rows.formats import arrow_table, json_line, parquet_writer

KEYS = ["_fingerprint", "_project", "_directory", "_file", "_split"]
IMPORTED = ["origin", "api_published"]
"""Fields that a dataset has only if a published source fills them."""


class Part(NamedTuple):
    """All that comes back from a worker."""

    name: str
    keys: pa.Table
    """The `KEYS` of each row."""
    skipped: Counter[str]
    languages: list[str]
    imported: list[str]


@dataclass(frozen=True)
class Stager:
    """The settings of a build, and the folder that the workers share."""

    folder: Path
    signature: str
    recipe: Recipe
    columns: Sequence[Column]
    filters: Filters
    settings: ParseSettings
    language: str | None

    def stage(self, items: list[Item]) -> Part:
        """Make the part for these items, unless it is there."""
        contents = [self._read(item) for item, _ in items]
        digest = hashlib.sha256(self.signature.encode())
        for (item, split), content in zip(items, contents, strict=True):
            named = (item.path, item.inner, item.project) if isinstance(item, InputFile) else item
            data = content if isinstance(content, bytes) else repr(content).encode()
            digest.update(ascii((named, split, len(data))).encode())
            digest.update(data)
        path = self.folder / f"{digest.hexdigest()[:32]}.arrow"
        if not path.exists():
            found: list[Example | Skip] = []
            for (item, split), content in zip(items, contents, strict=True):
                for one in self._examples(item, content):
                    found.append(
                        one._replace(split=split) if split and isinstance(one, Example) else one
                    )
            self._write(path, found)
        table = _open(path)
        skipped = Counter(json.loads(table.schema.metadata[b"skipped"]))
        keys = table.select(KEYS).replace_schema_metadata()
        languages = pc.unique(table["language"]).to_pylist()
        imported = [name for name in IMPORTED if table[name].null_count < len(table)]
        # `take` makes a copy, so that the mapped file is let go.
        return Part(path.stem, keys.take(np.arange(len(keys))), skipped, languages, imported)

    def _read(self, item: InputFile | Example | Skip) -> bytes | Skip | None:
        if not isinstance(item, InputFile):
            return None
        try:
            return item.read(self.settings.max_bytes)
        except (PruferError, OSError) as error:
            return Skip.of(item.path, error)

    def _examples(
        self, item: InputFile | Example | Skip, content: bytes | Skip | None
    ) -> list[Example | Skip]:
        try:
            if isinstance(item, Example):
                return [self._published(item)]
            if isinstance(item, Skip):
                return [item]
            if isinstance(content, Skip):
                return [content]
            source, language = item.source(self.language, self.settings, content)
            if item.inner and (
                reason := self.filters.against_file(item.inner, source.data, language)
            ):
                return [Skip(item.path, None, reason)]
            return list(
                examples_in(item, source, language, self.recipe, self.settings, labelled=True)
            )
        except PruferError as error:
            return [skip_of(item, error)]

    def _published(self, example: Example) -> Example | Skip:
        language = find_language(str(example.place.language))
        check_language(language, self.settings)
        code, name = prepared(
            example.code, language, example.place.name, self.recipe, self.settings
        )
        by_name = self.recipe.target == "name"
        summary = name_as_summary(name or "") if by_name else example.summary
        if not summary.strip():
            return example.skipped("no name" if by_name else "no summary")
        return example._replace(place=example.place._replace(name=name), code=code, summary=summary)

    def _write(self, path: Path, found: list[Example | Skip]) -> None:
        skips = [one for one in found if isinstance(one, Skip)]
        examples = [one for one in found if isinstance(one, Example)]
        columns = [*self.columns, SHAPE]
        batches, kept, _, _ = encode_examples(examples, columns, self.settings, skips.append)
        examples, shapes = [examples[i] for i in kept], batches.pop(SHAPE.name)
        fingerprints, passed = [], []
        for example, shape in zip(examples, shapes, strict=True):
            text = "\0".join([str(example.place.language), *shape])
            fingerprints.append(hashlib.blake2b(text.encode(), digest_size=16).digest())
            reason = self.filters.against_lengths(len(shape), len(example.summary.split()))
            passed.append(reason is None)
            if reason:
                skips.append(example.skipped(reason))
        texts = {
            name: pa.array([getattr(e, name.lstrip("_")) for e in examples], pa.string())
            for name in ("code", "summary", "origin", "_project", "_directory", "_file")
        }
        splits = [SPLITS.index(e.split) if e.split else UNSPLIT for e in examples]
        others = {
            "api_published": pa.array([e.api_published for e in examples], pa.list_(pa.string())),
            "_fingerprint": pa.array(fingerprints, pa.binary(16)),
            "_path": pa.array([e.place.path for e in examples], pa.string()),
            "_line": pa.array([e.place.start_line for e in examples], pa.int32()),
            "_split": pa.array(splits, pa.int32()),
        }
        table = arrow_table([e.published or e.place for e in examples], texts | batches | others)
        table = table if all(passed) else table.filter(pa.array(passed))
        counts = Counter(skip.reason for skip in skips)
        table = table.replace_schema_metadata({"skipped": json.dumps(counts)})
        write_whole(path.with_suffix(".skipped"), skip_lines(skips))
        with written_whole(path) as partial, pa.ipc.new_file(str(partial), table.schema) as writer:
            writer.write_table(table)


class Shard(NamedTuple):
    """The parts that go into one file of each split, and each of their rows' fates."""

    folder: Path
    name: str
    parts: list[tuple[str, Ints]]
    group_by: str
    fields: list[str]

    def path(self, fate: str) -> Path:
        """Give the file of a split's rows, or with "dropped" the list of the others."""
        return self.folder / f"{fate}-{self.name}"


def write_shards(shards: list[Shard]) -> None:
    """Write a file for each split that gets rows, and list the rows that are dropped."""
    for shard in shards:
        dropped = []
        with ExitStack() as stack:
            writers = {}
            for name, fates in shard.parts:
                table = _open(shard.folder / f"{name}.arrow").replace_schema_metadata()
                table = table.append_column("group", table[f"_{shard.group_by}"])
                for fate in np.unique(fates).tolist():
                    rows = table if (fates == fate).all() else table.filter(pa.array(fates == fate))
                    if fate in DROPPED:
                        places = zip(
                            rows["_path"].to_pylist(), rows["_line"].to_pylist(), strict=True
                        )
                        dropped += [Skip(path, line, DROPPED[fate]) for path, line in places]
                        continue
                    rows = rows.select(shard.fields)
                    if fate not in writers:
                        path = shard.path(SPLITS[fate])
                        writers[fate] = stack.enter_context(parquet_writer(path, rows.schema))
                    writers[fate].write_table(_without_unused_tokens(rows))
        write_whole(shard.path("dropped"), skip_lines(dropped))


def skip_of(item: InputFile | Example | Skip, error: PruferError) -> Skip:
    """Describe the error that cost an item."""
    if isinstance(item, Example):
        return item.failed(error)
    return Skip.of(item.path, error)


def skip_lines(skips: list[Skip]) -> bytes:
    """Give skips as JSON Lines."""
    return b"".join(json_line(skip._asdict()) for skip in skips)


def _open(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def _without_unused_tokens(table: pa.Table) -> pa.Table:
    """Parquet stores a whole dictionary, which would carry one split's words into the others."""
    for i, field in enumerate(table.schema):
        if pa.types.is_large_list(field.type):
            lists = table[i].combine_chunks()
            ids, words = lists.values.indices.to_numpy(), lists.values.dictionary
            used = np.zeros(len(words), np.bool_)
            used[ids] = True
            new_ids = (used.cumsum(dtype=np.int32) - 1).take(ids)
            tokens = pa.DictionaryArray.from_arrays(new_ids, words.filter(used), safe=False)
            table = table.set_column(i, field, pa.LargeListArray.from_arrays(lists.offsets, tokens))
    return table
