"""The first two tasks of a build. They run alike in a pool and on a cluster.

`Stager.stage` turns a chunk of input into a *part*: a file of finished rows that have no split yet.
It is named by its content, the settings and the software's versions, so that a build which was cut
short finds it again. `near_copies` then searches all parts.
"""

import functools
import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from prufer.adapters.settings import ParseSettings
from prufer.corpus.copies import NearCopies, fingerprints, sketched, structures, text_hashes
from prufer.corpus.examples import Example, add_examples, add_published
from prufer.corpus.filters import Filters
from prufer.corpus.items import Item
from prufer.corpus.recipe import Recipe
from prufer.corpus.splits import GIVEN, NEAR_COPY, TEST, VALIDATION
from prufer.corpus.versions import changes
from prufer.errors import PruferError
from prufer.files import write_whole, written_whole
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile
from prufer.jit import Ints, Longs
from prufer.rows.batch import Batch
from prufer.rows.columns import SHAPE, Column
from prufer.rows.formats import arrow_table, json_line

_NAMES = ["language", "_source", "_project", "_directory", "_file"]
_NUMBERS = ["_split", "_fingerprint", "_structure", "_text"]
RESERVED = [*_NAMES[1:], *_NUMBERS, "_grams", "_sketch", "_path", "_line", "_tokens", SHAPE.name]
"""The names of a part's own columns, which a dataset's columns cannot take."""
IMPORTED = ["origin", "api_published"]
"""The fields that a dataset has only if a published source fills them."""


class Part(NamedTuple):
    """All that a worker sends back about a part."""

    path: Path
    keys: pa.Table
    """What `prufer.corpus.splits.plan` needs to know of each row."""
    skipped: Counter[str]
    imported: list[str]


@dataclass(frozen=True)
class Stager:
    """The settings of a build, and the folder that the workers share."""

    folder: Path
    signature: str
    """All settings, as text."""
    versions: tuple[tuple[str, str], ...]
    recipe: Recipe
    columns: Sequence[Column]
    filters: Filters
    settings: ParseSettings
    language: str | None

    def stage(self, items: list[Item]) -> Part:
        """Make the part for these items, unless it is there already."""
        _check_versions(self.versions, self.recipe.parser)
        contents = [self._read(item.content) for item in items]
        digest = hashlib.sha256(ascii((self.signature, self.versions)).encode())
        for (one, *rest), content in zip(items, contents, strict=True):
            named = (one.path, one.inner, one.project) if isinstance(one, InputFile) else one
            data = content if isinstance(content, bytes) else repr(content).encode()
            digest.update(ascii((named, rest, len(data))).encode())
            digest.update(data)
        path = self.folder / f"{digest.hexdigest()[:32]}.arrow"
        with suppress(OSError, pa.ArrowException):  # it is new, or a crash of the system cut it
            return _part(path)
        self._write(path, items, contents)
        return _part(path)

    def crashed(self, item: Item, error: PruferError) -> Part:
        """Make the part for an item that kills its worker."""
        return self.stage([Item(_skip_of(item.content, error))])

    def _read(self, item: InputFile | Example | Skip) -> bytes | Skip | None:
        if not isinstance(item, InputFile):
            return None
        try:
            return item.read(self.settings.max_bytes)
        except (PruferError, OSError) as error:
            return Skip.of(item.path, error)

    def _examples(
        self, batch: Batch, item: InputFile | Example | Skip, content: bytes | Skip | None
    ) -> list[Example | Skip]:
        try:
            if isinstance(item, Example):
                return [add_published(self.recipe, self.filters, batch, item)]
            if isinstance(item, Skip):
                return [item]
            if isinstance(content, Skip):
                return [content]
            source, language = item.source(self.language, self.settings, content)
            if item.inner and (
                reason := self.filters.against_file(item.inner, source.data, language)
            ):
                return [Skip(item.path, None, reason)]
            return add_examples(self.recipe, self.filters, batch, item, source, language)
        except PruferError as error:
            return [_skip_of(item, error)]

    def _write(self, path: Path, items: list[Item], contents: list[bytes | Skip | None]) -> None:
        table, skips = self._rows(items, contents)
        counts = Counter(skip.reason for skip in skips)
        table = table.replace_schema_metadata({"skipped": json.dumps(counts)})
        write_whole(path.with_suffix(".skipped"), skip_lines(skips))
        with (
            written_whole(path) as partial,
            pa.OSFile(str(partial), "wb") as sink,
            pa.ipc.new_file(sink, table.schema) as writer,
        ):
            writer.write_table(table)

    def _rows(
        self, items: list[Item], contents: list[bytes | Skip | None]
    ) -> tuple[pa.Table, list[Skip]]:
        # Near copies are found by the plain tokens, whether or not the dataset stores them.
        plain = (c for c in self.columns if c.scheme == "tokens" and not c.options)
        tokens = next(plain, Column("_tokens", "tokens"))
        columns = list(dict.fromkeys([*self.columns, tokens, SHAPE]))
        batch = Batch(self.settings, columns)
        found = [
            self._examples(batch, i.content, data) for i, data in zip(items, contents, strict=True)
        ]
        skips = [one for ones in found for one in ones if isinstance(one, Skip)]
        pairs = [
            (item, one)
            for item, ones in zip(items, found, strict=True)
            for one in ones
            if isinstance(one, Example)
        ]
        encoded = batch.trees().encode(columns)
        skips += [pairs[i][1].failed(error) for i, error in encoded.errors.items()]
        items, examples = [pairs[i][0] for i in encoded.kept], [pairs[i][1] for i in encoded.kept]
        shapes, passed = encoded.batches.pop(SHAPE.name), []
        for example, length in zip(examples, shapes.lengths.tolist(), strict=True):
            reason = self.filters.against_lengths(length, len(example.summary.split()))
            passed.append(reason is None)
            if reason:
                skips.append(example.skipped(reason))
        texts = {
            name: pa.array([getattr(e, name.lstrip("_")) for e in examples], pa.string())
            for name in ("code", "summary", "origin", "_project", "_directory", "_file")
        }
        grams, sketches = sketched(encoded.batches[tokens.name])
        others = {
            "api_published": pa.array([e.api_published for e in examples], pa.list_(pa.string())),
            "_path": pa.array([e.place.path for e in examples], pa.string()),
            "_line": pa.array([e.place.start_line for e in examples], pa.int32()),
            "_source": pa.array([item.source for item in items], pa.string()),
            "_split": pa.array([GIVEN[item.split] for item in items], pa.int32()),
            "_fingerprint": pa.array(fingerprints(shapes)),
            "_structure": pa.array(structures(encoded.trees)),
            "_text": pa.array(text_hashes(e.code for e in examples)),
            "_grams": grams,
            "_sketch": sketches,
        }
        places = [e.published or e.place for e in examples]
        table = arrow_table(places, texts | encoded.batches | others)
        return table if all(passed) else table.filter(pa.array(passed)), skips


@functools.cache
def _check_versions(versions: tuple[tuple[str, str], ...], parser: str) -> None:
    if changed := changes(dict(versions), parser):
        raise PruferError(f"a worker has other versions than this command, which has {changed}")


def _part(path: Path) -> Part:
    path.with_suffix(".skipped").stat()  # a part is whole only with its list of skips
    table = open_part(path)
    # Both calls copy, so that the mapped file is let go.
    keys = {name: table[name].dictionary_encode() for name in _NAMES}
    keys |= {name: table[name].take(np.arange(len(table))) for name in _NUMBERS}
    skipped = Counter(json.loads(table.schema.metadata[b"skipped"]))
    imported = [name for name in IMPORTED if table[name].null_count < len(table)]
    return Part(path, pa.table(keys), skipped, imported)


class Search(NamedTuple):
    """A search for near copies in all parts."""

    parts: list[Path]
    fates: Ints
    exact: Longs
    """The rows that are already known to equal a row of an earlier split."""
    keep: bool
    """Whether near copies stay in their split, where later rows may resemble them in turn."""


def near_copies(searches: list[Search]) -> list[int]:
    """Give the validation and test rows that are near copies of a row in an earlier split."""
    ((parts, fates, exact, keep),) = searches
    table = pa.concat_tables(open_part(path).select(["_grams", "_sketch"]) for path in parts)
    search, fates, found = NearCopies(table["_grams"], table["_sketch"]), fates.copy(), []
    for split in (VALIDATION, TEST):
        later = fates == split
        later[exact] = False
        found += search.among(later, fates < split)
        if not keep:
            fates[found] = NEAR_COPY
    return found


def _skip_of(item: InputFile | Example | Skip, error: PruferError) -> Skip:
    """Describe the error that cost an item."""
    if isinstance(item, Example):
        return item.failed(error)
    return Skip.of(item.path, error)


def skip_lines(skips: list[Skip]) -> bytes:
    """Give skips as JSON Lines."""
    return b"".join(json_line(skip._asdict()) for skip in skips)


def open_part(path: Path) -> pa.Table:
    """Map a part into memory, which reads only the columns that are used."""
    with pa.memory_map(str(path)) as file:  # the mapping lasts as long as the table
        return pa.ipc.open_file(file).read_all()
