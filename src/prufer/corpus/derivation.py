"""Making the columns that a dataset does not store, from those that it does or from its code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prufer.adapters.settings import ParseSettings
from prufer.errors import PruferError
from prufer.rows.batch import Trees, encode_codes
from prufer.rows.columns import Column
from prufer.schemes import Sequences
from prufer.schemes.lossless import decode_batch
from prufer.workers import chunked

R = TypeVar("R")

Task = Callable[[dict[str, Sequences], list[str]], R]
"""Takes the columns of some rows by name, and their summaries."""

_CHUNK_BYTES = 500_000


class Derivation:
    """Where each wanted column comes from: a stored one, the stored trees, or else the code.

    `changed` says how the installed versions differ from the dataset's, if they do. Code that is
    parsed must then give the stored columns again, which shows that it is still read as it was.
    """

    def __init__(
        self,
        wanted: Sequence[Column],
        stored: Sequence[Column],
        settings: ParseSettings,
        changed: str,
    ) -> None:
        self._wanted, self._settings, self._changed = wanted, settings, changed
        fields = {replace(column, name=""): column.name for column in stored}
        self._copied = {c.name: name for c in wanted if (name := fields.get(replace(c, name="")))}
        self.derived = [column for column in wanted if column.name not in self._copied]
        self._trees = fields.get(Column("", "lossless"))
        self._from_trees = [c for c in self.derived if self._trees and not c.is_flat]
        self._from_code = [c for c in self.derived if c not in self._from_trees]
        # The source's own tokens vouch for a flat column, and the others for a column of the tree.
        kinds = {column.is_flat for column in self._from_code if changed}
        self._checked = {
            c.name: replace(c, name=f"\0{c.name}") for c in stored if c.is_flat in kinds
        }

    @property
    def fields(self) -> list[str]:
        """The dataset's fields that `run` reads."""
        trees = [str(self._trees)] if self._from_trees else []
        return sorted(
            {"code", "language", "summary", *self._copied.values(), *trees, *self._checked}
        )

    def chunks(self, table: pa.Table) -> Iterator[list[pa.RecordBatch]]:
        """Cut a table of `fields` into pieces of similar work."""
        quadratic = any(column.is_quadratic for column in self._wanted)
        for batch in table.to_batches():
            sizes = pc.binary_length(batch["code"]).to_numpy().astype(np.int64)
            # The `context` of an array literal has nearly (size / 2)² tokens. Weighing rows like
            # this keeps that of a chunk to about 50 million.
            weights = (sizes + quadratic * sizes**2 // 400).tolist()
            for rows in chunked(range(len(batch)), weights.__getitem__, _CHUNK_BYTES):
                yield [batch.take(rows)]

    def run(
        self, task: Task[R], chunk: list[pa.RecordBatch]
    ) -> tuple[list[R], dict[int, PruferError]]:
        """Give what the task makes of a chunk's rows, or else the errors of some by their index."""
        (rows,) = chunk
        made = {name: Sequences.from_tokens(rows[field]) for name, field in self._copied.items()}
        parts = []
        if self._from_trees:
            forest = decode_batch(Sequences.from_tokens(rows[self._trees]))
            parts.append(Trees(forest, {}).encode(self._from_trees))
        if self._from_code:
            codes = list(zip(rows["language"].to_pylist(), rows["code"].to_pylist(), strict=True))
            columns = [*self._from_code, *self._checked.values()]
            parts.append(encode_codes(codes, columns, self._settings))
        for part in parts:
            if part.errors:
                return [], part.errors
            made |= part.batches
        for field, column in self._checked.items():
            pairs = zip(made[column.name], rows[field].to_pylist(), strict=True)
            if differing := [i for i, (now, then) in enumerate(pairs) if now != then]:
                return [], {differing[0]: self._stale(field)}
        batches = {column.name: made[column.name] for column in self._wanted}
        return [task(batches, rows["summary"].to_pylist())], {}

    def _stale(self, field: str) -> PruferError:
        return PruferError(
            f"the dataset was built with {self._changed}, and its code no longer gives its stored "
            f"{field!r}, so a new column would not match the others. Build the dataset again"
        )
