"""Functions as examples: their place, their code and their summary."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from prufer.adapters.hints import other_parser
from prufer.adapters.parsing import check_language
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.builder import SitterBuilder
from prufer.adapters.sitter.docs import doc_comment
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function, errors_outside, functions_in, has_body
from prufer.adapters.sitter.stripping import code_of, masked, without_docs
from prufer.adapters.source import Source
from prufer.corpus.filters import Filters
from prufer.corpus.recipe import Recipe
from prufer.corpus.summaries import summary_of
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike
from prufer.inputs.skips import PASSED_OVER, OnSkip, Skip
from prufer.inputs.sources import InputFile
from prufer.languages import Language, find_language
from prufer.rows.batch import Batch, encode_codes
from prufer.rows.columns import Column
from prufer.rows.formats import Place, arrow_table, unchanged, with_plain_tokens
from prufer.rows.pipeline import Pipeline
from prufer.subtokens import split

if TYPE_CHECKING:
    import pyarrow as pa

MASK = "METHOD_NAME"


class Example(NamedTuple):
    """One function, ready to be encoded."""

    place: Place
    code: str
    summary: str = ""
    project: str = ""
    directory: str = ""
    split: str | None = None
    """The split that its source gives it."""
    api_published: list[str] | None = None
    origin: str | None = None
    """Its id, or its file and line, in a published dataset."""
    published: Place | None = None
    """The place that a published dataset states. Skips name `place`, which is its record's."""

    @property
    def file(self) -> str:
        """Its source file. A published row that names none stands alone."""
        if self.published:
            return f"{self.directory}/{self.published.path.rpartition('/')[2]}"
        return self.directory if self.origin else self.place.path

    def skipped(self, reason: str, detail: str = "") -> Skip:
        """Say that this example is left out."""
        return Skip(self.place.path, self.place.start_line, reason, detail)

    def failed(self, error: PruferError) -> Skip:
        """Say that this example's code cannot be encoded."""
        return self.skipped(error.reason, f"in the code at line {self.place.start_line}: {error}")


def name_as_summary(name: str) -> str:
    """Give a name's words, or nothing for an operator, which cannot be masked."""
    plain = name.replace("$", "").lstrip("~#").rstrip("?!=").isidentifier()
    return " ".join(split(name)).lower() if plain else ""


def add_examples(
    recipe: Recipe,
    filters: Filters | None,
    batch: Batch,
    file: InputFile,
    source: Source,
    language: Language,
) -> list[Example | Skip]:
    """Give each function of a file as an example or a skip, and add the examples' trees to a batch.

    With the `filters` of a dataset, each example has a summary. Without them, none is looked for.
    If the file as a whole raises a `PruferError`, no tree has been added.
    """
    settings = batch.settings
    document = Document.read(source, language, settings)
    functions = functions_in(document)
    faults = [] if settings.keep_errors else errors_outside(document, functions)
    found: list[Example | Skip] = [Skip.of(file.path, error) for error in faults]
    judged = list(
        zip(functions, _examples(document, functions, file, recipe, filters), strict=True)
    )
    examples = [(function, one) for function, one in judged if isinstance(one, Example)]
    builder = batch.builder(language) if examples else None
    # A dataset's tokens are those of its `code`. Where that is a clean file's own text, and the
    # grammar reads it alike anywhere, the file's tree saves parsing each function a second time.
    if (
        isinstance(builder, SitterBuilder)
        and language.docs.same_tree_alone
        and not (document.root.has_error or document.hidden)
        and all(one.code.encode() == document.data[slice(*f.span)] for f, one in examples)
    ):
        for function, _ in examples:
            builder.add_function(document, function)
        return found + [one for _, one in judged]
    return found + [_added(batch, one, language) for _, one in judged]


def _added(batch: Batch, example: Example | Skip, language: Language) -> Example | Skip:
    """Add the tree of an example's code to a batch, or say why it has none."""
    if isinstance(example, Example):
        try:
            batch.add_code(example.code, language)
        except PruferError as error:
            return example.failed(error)
    return example


def _examples(
    document: Document,
    functions: list[Function],
    file: InputFile,
    recipe: Recipe,
    filters: Filters | None,
) -> Iterator[Example | Skip]:
    """Give an example or a skip for each of these functions."""
    language, settings, path = document.language, document.settings, file.path
    docs, by_name, lack = language.docs, recipe.target == "name", f"no {recipe.target}"
    # javalang judges each function's text for itself.
    strict = not settings.keep_errors and settings.parser == "tree-sitter"
    hint = partial(other_parser, language, settings)
    directory = path.rpartition("/")[0] or "."
    tests: list[tuple[int, int]] = []
    if filters and not filters.keep_tests and docs.inline_tests:
        tests += docs.inline_tests(document.data, document.root)
    for function in functions:
        start_line, end_line = document.lines(*function.span)
        if tests and _lies_in(tests, function.node.start_byte):
            yield Skip(path, start_line, "inline test")
            continue
        if strict and (error := document.error_in(function.parts, hint)):
            yield Skip.of(path, error)
            continue
        summary = documented = ""
        if filters and by_name:
            summary = name_as_summary(function.name)
        elif filters and (doc := doc_comment(document, function)):
            summary = documented = summary_of(doc, docs, name=function.name) or ""
        if filters and not summary:
            yield Skip(path, start_line, lack)
        elif filters and filters.require_body and _lacks_body(document, function):
            yield Skip(path, start_line, "no body")
        else:
            code = code_of(document, function, documented)
            if by_name:
                code = masked(code, function.name, MASK, language, settings)
            place = Place(path, language.name, function.name, start_line, end_line)
            yield Example(place, code, summary, file.project, directory)


def _lacks_body(document: Document, function: Function) -> bool:
    is_stub = document.language.docs.is_stub
    return not has_body(document, function) or bool(is_stub and is_stub(function.node))


def _lies_in(spans: list[tuple[int, int]], offset: int) -> bool:
    """Say whether an offset lies in one of these spans, which are in order and do not overlap."""
    before = bisect_right(spans, offset, key=lambda span: span[0])
    return before > 0 and offset < spans[before - 1][1]


def add_published(
    recipe: Recipe, filters: Filters, batch: Batch, example: Example
) -> Example | Skip:
    """Treat a row of a published dataset like a function from a file, as `add_examples` does."""
    settings = batch.settings
    language, name = find_language(str(example.place.language)), example.place.name
    check_language(language, settings)
    source = Source(example.code, settings)
    if filters.require_body:
        document = Document.read(source, language, settings)
        if any(_lacks_body(document, function) for function in functions_in(document)[:1]):
            return example.skipped("no body")
    code, name = _prepared(source, language, recipe, settings, name, example.summary)
    summary = name_as_summary(name or "") if recipe.target == "name" else example.summary
    if not summary.strip():
        return example.skipped(f"no {recipe.target}")
    example = example._replace(place=example.place._replace(name=name), code=code, summary=summary)
    return _added(batch, example, language)


def _prepared(
    source: Source,
    language: Language,
    recipe: Recipe,
    settings: ParseSettings,
    name: str | None = None,
    summary: str = "",
) -> tuple[str, str | None]:
    """Give the code and the name of a function that comes as text."""
    code = without_docs(source, language, settings, summary)
    if recipe.target == "name":
        if name is None and (functions := functions_in(Document.read(source, language, settings))):
            name = functions[0].name
        code = masked(code, name or "", MASK, language, settings)
    return code, name


def function_rows(
    paths: Iterable[PathLike],
    recipe: Recipe,
    columns: Sequence[Column],
    *,
    language: str | None = None,
    workers: int | None = None,
    gitignore: bool = True,
    on_skip: OnSkip | None = None,
    **reading: Any,
) -> Iterator["pa.Table"]:
    """Give tables of the place and the columns of every function, treated as a dataset's are.

    Parameters
    ----------
    paths
        Source files, folders and archives.
    recipe, columns
        Those of the dataset or the trained model that the rows are for.
    language
        The language of the files, if their endings do not tell.
    workers
        The number of processes. By default there is one for each core.
    gitignore
        Whether to pass over the files that git ignores.
    on_skip
        Is called with each file or function that cannot be read.
    **reading
        Any of `prufer.parse`'s ``encoding``, ``max_bytes`` and ``timeout``.

    Raises
    ------
    PruferError
        If something cannot be read and there is no `on_skip`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("kiln.py").write_text("def fire(): stoke()")
    >>> [table] = function_rows(["kiln.py"], Recipe(), [Column("api", "api")])
    >>> table.select(["name", "api"]).to_pylist()
    [{'name': 'fire', 'api': ['stoke']}]
    """
    pipeline = Pipeline(
        settings=recipe.settings(**reading),
        unit=partial(_add_functions, recipe),
        language=language,
        workers=workers,
        gitignore=gitignore,
    )
    for rows in pipeline.rows(paths, columns, unchanged, on_skip or _raise):
        yield with_plain_tokens(arrow_table(*rows.data))


def source_rows(
    sources: Iterable[str | bytes],
    language: str,
    recipe: Recipe,
    columns: Sequence[Column],
    **reading: Any,
) -> "pa.Table":
    """Give a table of the columns of functions that come as text, a row each.

    Parameters
    ----------
    sources
        The text of each function. Its doc is cut out, as it is in a dataset.
    language
        The name of their language.
    recipe, columns
        Those of the dataset or the trained model that the rows are for.
    **reading
        As for `function_rows`.

    Raises
    ------
    PruferError
        If a source cannot be encoded. The message gives its index.

    Examples
    --------
    >>> columns = [Column("api", "api")]
    >>> source_rows(["def f(): f(g())"], "python", Recipe(target="name"), columns).to_pylist()
    [{'api': ['METHOD_NAME', 'g']}]
    """
    import pyarrow as pa

    if isinstance(sources, str | bytes):
        raise OptionError("pass a list of sources, not one")
    record, settings = find_language(language), recipe.settings(**reading)
    codes = [(record, _prepared(Source(s, settings), record, recipe, settings)[0]) for s in sources]
    batches, _, errors, _ = encode_codes(codes, columns, settings)
    if errors:
        raise errors[min(errors)].within(f"source {min(errors)}")
    return with_plain_tokens(pa.table({name: batch.to_arrow() for name, batch in batches.items()}))


def _add_functions(
    recipe: Recipe, batch: Batch, file: InputFile, source: Source, language: Language
) -> Iterator[Place | Skip]:
    for one in add_examples(recipe, None, batch, file, source, language):
        yield one.place if isinstance(one, Example) else one


def _raise(skip: Skip) -> None:
    if skip.reason not in PASSED_OVER:
        raise PruferError(str(skip))
