"""A finished run at work on new code."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from prufer.corpus import Column, Dataset, function_rows, source_rows
from prufer.errors import PruferError
from prufer.files import PathLike
from prufer.metrics import detokenize
from prufer.models.devices import choose_device
from prufer.models.leaves import Leaves
from prufer.models.network import Network
from prufer.models.numbering import Tokens, numbered
from prufer.models.reading import PUBLISHED_API
from prufer.models.retrieval import Index
from prufer.models.run import WEIGHTS, Run
from prufer.models.search import Progress, predict
from prufer.models.tensors import read_tensors
from prufer.schemes import Vocabulary

_SENTENCE_ENDS = tuple(".?!。？！")


class Summarizer:
    """A finished run, loaded to summarise code. Source is parsed as the run's dataset was.

    Args:
        run: The folder that `train` filled.
        device: A PyTorch device such as ``"cuda:1"``. By default a GPU, if there is one.
        beam: The width of the search. By default, the run's.

    Raises:
        FormatError: A file of the run is missing, damaged or changed.
        PruferError: The run is not finished.

    >>> from pathlib import Path
    >>> from prufer.corpus import build_dataset
    >>> from prufer.models import train
    >>> _ = Path("kiln.py").write_text('def heat(): "Gives the heat."; return 900')
    >>> data = build_dataset("kiln.py", "data", workers=1).path
    >>> summarizer = Summarizer(train(data, "run", model="retrieval").folder)
    >>> summarizer.summarize(["def heat(self): return self.heat"], "python")
    ['Gives the heat.']
    """

    def __init__(
        self, run: PathLike, *, device: str | None = None, beam: int | None = None
    ) -> None:
        self.run = Run.load(run)
        if not self.run.finished:
            raise PruferError(f"{run} is not finished; repeat its training command to resume it")
        self.run.check_files()
        self.settings = self.run.settings
        if beam is not None:
            self.settings = dataclasses.replace(self.settings, beam=beam)
        self._fields = any(isinstance(column, Leaves) for column in self.run.preset.inputs)
        self.network: Network | None = None
        encoder = self.run.preset.encoder
        if self.run.retrieves:
            self.index = Index.load(self.run.folder)
        if encoder:
            self.vocabularies = [Vocabulary.load(path) for path in self.run.vocabulary_paths]
            self.network = Network(encoder, [len(v) for v in self.vocabularies], self.settings)
            self.network.load(read_tensors(self.run.folder / WEIGHTS)[0], self.run.folder / WEIGHTS)
            self.network.to(choose_device(device))

    def summarize(self, sources: Sequence[str], language: str) -> list[str]:
        """Give a summary for each of ``sources``, which are single functions in ``language``.

        A source that does not parse raises `ParseError`, with its place in the list.
        """
        recipe, columns = self.run.recipe, self._columns()
        return self._sentences(source_rows(sources, language, recipe, columns, fields=self._fields))

    def summarize_files(
        self, paths: Sequence[PathLike], **options: Any
    ) -> Iterator[dict[str, Any]]:
        """Give a row for each function in these files, folders and archives.

        A row has ``path``, ``language``, ``name``, ``start_line``, ``end_line`` and ``summary``.
        ``options`` are those of `prufer.corpus.function_rows`, such as ``workers`` and ``on_skip``.
        """
        columns = self._columns()
        for table in function_rows(paths, self.run.recipe, columns, fields=self._fields, **options):
            places = table.select(["path", "language", "name", "start_line", "end_line"])
            yield from places.append_column("summary", [self._sentences(table)]).to_pylist()

    def predict(self, dataset: Dataset, split: str, progress: Progress | None = None) -> list[str]:
        """Give the summaries of a dataset's split as they are scored: tokens joined by spaces."""
        inputs = [
            i.read(dataset, split, self.settings, self.run.recipe) for i in self.run.preset.inputs
        ]
        return [" ".join(words) for words in self._words(inputs, progress)]

    def _columns(self) -> list[Column]:
        if any(column.scheme == PUBLISHED_API for column in self.run.preset.inputs):
            raise PruferError(
                f"{self.run.folder} was trained on {PUBLISHED_API}, whose types were resolved by "
                "its publishers and cannot be derived from source; train without published_api"
            )
        return [column.column(self.settings) for column in self.run.preset.inputs]

    def _sentences(self, table: pa.Table) -> list[str]:
        if not len(table):
            return []
        inputs = [i.tokens(table[i.name], self.settings) for i in self.run.preset.inputs]
        if self.run.recipe.target == "name":
            return [" ".join(words) for words in self._words(inputs)]
        sentences = map(detokenize, self._words(inputs))
        return [text if text.endswith(_SENTENCE_ENDS) else text + "." for text in sentences]

    def _words(self, inputs: list[Tokens], progress: Progress | None = None) -> list[list[str]]:
        if not self.network:
            return [self.index.summaries[row].split() for row, _ in self.index.nearest(inputs[0])]
        if self.settings.exemplar:
            inputs[-1] = self.index.exemplars(inputs[-1], self.settings.summary_length)
        examples = numbered(inputs, None, self.vocabularies)
        return predict(self.network, examples, self.settings, progress)
