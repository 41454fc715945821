"""`parse`, `parse_batch` and `parse_functions`."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, Unpack

from prufer.adapters import javalang
from prufer.adapters.builder import Builder
from prufer.adapters.hints import other_parser
from prufer.adapters.results import Functions, Parsed
from prufer.adapters.settings import ParseOptions, ParseSettings, check_choice
from prufer.adapters.sitter.builder import SitterBuilder
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import errors_outside, functions_in
from prufer.adapters.sitter.guard import parse_guarded
from prufer.adapters.source import Source
from prufer.errors import OptionError, ParseError, PruferError
from prufer.languages import Language, LanguageLike, claimants, find_language, language_of
from prufer.trees import Tree
from prufer.workers import SMALL_JOB, CrashError, chunked, run, run_here, worker_count

Unit = Literal["auto", "file", "function"]
OnError = Literal["raise", "report"]
_UNITS, _ON_ERROR = ("auto", "file", "function"), ("raise", "report")
_DEFAULTS = ParseSettings()
_CHUNK = 8_000_000  # bytes of source that are built at once, which bounds the working memory


def parse(
    source: str | bytes,
    language: LanguageLike,
    *,
    unit: Unit = "auto",
    **options: Unpack[ParseOptions],
) -> Tree:
    """Give the syntax tree of a source, in a language by name or in any `tree_sitter.Language`.

    unit:
        ``"file"`` roots the tree at the grammar's own root, and ``"function"`` at the one function
        that the source is. ``"auto"`` takes the second where it can.
    parser:
        ``"tree-sitter"``, or ``"javalang"`` for the paper's tree of Java 8.
    spans:
        Keep each node's place in the source, in characters, as ``tree.spans``.
    placeholders:
        Turn literals into ``<NUM>``, ``<STR>`` and ``<BOOL>``.
    keep_errors:
        Give a tree with ERROR nodes instead of raising `ParseError`.
    encoding:
        That of a source given as bytes; by default it is detected.
    max_bytes, timeout:
        The limits past which `LimitError` is raised: 16 MB, and 10 s plus 2 s per MB.

    >>> parse("def one(): return 1", "python").kinds[0]
    'function_definition'
    """
    check_choice("unit", unit, _UNITS)
    settings = ParseSettings(**options) if options else _DEFAULTS
    builder = builder_for(find_language(language), settings)
    builder.add_source(Source(source, settings), unit)
    return Tree.of(builder.trees())


def parse_batch(
    sources: Iterable[str | bytes],
    language: LanguageLike,
    *,
    unit: Unit = "auto",
    workers: int | None = 1,
    on_error: OnError = "raise",
    columns: Sequence[str] = (),
    **options: Unpack[ParseOptions],
) -> Parsed:
    """Give a forest whose tree ``i`` is ``parse(sources[i])``.

    workers:
        The number of processes, None for all cores. Less than 1 MB is parsed in this one.
    on_error:
        ``"raise"`` stops at a bad source and names its index. ``"report"`` puts a lone ERROR node
        in its place, and its error in ``forest.errors``.
    columns:
        Any of ``"tokens"`` and ``"api"``, to be had from ``forest.column(name)``.
    """
    check_choice("unit", unit, _UNITS)
    check_choice("on_error", on_error, _ON_ERROR)
    if isinstance(sources, str | bytes):
        raise OptionError("parse_batch takes a list of sources; parse takes one")
    sources, workers = list(sources), worker_count(workers)
    for i, source in enumerate(sources):
        if not isinstance(source, str | bytes):
            raise OptionError(f"source {i} is a {type(source).__name__}, not str or bytes")
    settings, size = ParseSettings(columns=tuple(columns), **options), sum(map(len, sources))
    record = find_language(language)
    pooled = workers > 1 and size > SMALL_JOB and record.can_be_pickled
    task = partial(parse_chunk, language=record, unit=unit, settings=settings)
    chunks = chunked(sources, len, min(_CHUNK, size // (6 * workers)) if pooled else _CHUNK)
    results = run(task, chunks, workers) if pooled else run_here(task, chunks)
    parts, done = [], 0
    for chunk, part in results:
        if isinstance(part, CrashError):
            builder = builder_for(record, settings)
            builder.add_failure()
            part = Parsed.built(builder, {0: part})
        if on_error == "raise" and part.errors:
            i, error = next(iter(part.errors.items()))
            raise error.within(f"source {done + i}")
        parts.append(part)
        done += len(chunk)
    return Parsed.joined(parts or [parse_chunk([], record, unit, settings)])


def parse_functions(
    source: str | bytes,
    language: LanguageLike,
    *,
    on_error: OnError = "raise",
    **options: Unpack[ParseOptions],
) -> Functions:
    """Give a forest of all functions in a source, nested ones too, with their names and lines.

    With ``on_error="report"``, a function that does not parse costs that function alone, and its
    error is in ``forest.errors``.

    >>> parse_functions("class A { A() {}\\n int f() { return 1; } }", "java").names
    ['A', 'f']
    """
    check_choice("on_error", on_error, _ON_ERROR)
    settings = ParseSettings(**options)
    builder = builder_for(record := find_language(language), settings)
    names, lines, errors = add_functions(builder, Source(source, settings), record)
    functions = Functions.of(builder.trees())
    functions.names, functions.lines, functions.errors = names, lines, errors
    if on_error == "raise" and functions.errors:
        raise functions.errors[0]
    return functions


def check_language(language: Language, settings: ParseSettings, *, functions: bool = False) -> None:
    """Refuse a language that the parser cannot read, or whose functions are needed but unknown."""
    if settings.parser == "javalang" and language.name != javalang.LANGUAGE:
        raise OptionError(f"javalang reads Java only, not {language.name}")
    if functions and not language.functions:
        raise OptionError(f"the functions of {language.name} are not known; read whole files")


def builder_for(language: Language, settings: ParseSettings) -> Builder:
    """Give an empty builder of the parser that the settings name."""
    hint = partial(other_parser, language, settings)
    if settings.parser == "tree-sitter":
        return SitterBuilder(language, settings, hint)
    check_language(language, settings)
    from prufer.adapters.combined import CombinedBuilder

    return CombinedBuilder(settings, hint)


def parse_chunk(
    sources: list[str | bytes], language: LanguageLike, unit: str, settings: ParseSettings
) -> Parsed:
    """Parse sources in this process, and report the bad ones."""
    builder = builder_for(find_language(language), settings)
    errors = {}
    for i, source in enumerate(sources):
        try:
            builder.add_source(Source(source, settings), unit)
        except OptionError:
            raise
        except PruferError as error:
            errors[i] = error.with_traceback(None)
            builder.add_failure()
    return Parsed.built(builder, errors)


def add_functions(
    builder: Builder, source: Source, language: Language
) -> tuple[list[str], list[tuple[int, int]], list[PruferError]]:
    """Add each function of a source. Give their names and lines, and the others' errors."""
    settings = builder.settings
    check_language(language, settings, functions=True)
    document = Document.read(source, language, settings)
    functions = functions_in(document)
    errors: list[PruferError] = []
    if not settings.keep_errors:
        errors += errors_outside(document, functions)
    names, lines = [], []
    for function in functions:
        try:
            builder.add_function(document, function)
        except PruferError as error:
            errors.append(error.with_traceback(None))
        else:
            names.append(function.name)
            lines.append(document.lines(*function.span))
    return names, lines, sorted(errors, key=lambda e: e.line if isinstance(e, ParseError) else 0)


def language_by_content(
    path: str, source: Source, language: Language, settings: ParseSettings
) -> Language:
    """Give the language of a file whose ending stands for `language`, but may be another's."""

    def parses_as(name: str) -> bool:
        return not parse_guarded(find_language(name), settings, source.data).root_node.has_error

    for other in claimants(path) if language == language_of(path) else ():
        if other.claim and other.claim.holds(source.text, parses_as):
            return other
    return language
