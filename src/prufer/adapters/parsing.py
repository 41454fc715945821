"""`parse`, `parse_batch` and `parse_functions`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, Unpack, cast

import numpy as np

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
from prufer.errors import OptionError, ParseError, PruferError, counted
from prufer.languages import Language, LanguageLike, claimants, find_language, language_of
from prufer.trees import Tree
from prufer.workers import chunked, map_chunks, worker_count

Unit = Literal["auto", "file", "function"]
OnError = Literal["raise", "report"]
_UNITS, _ON_ERROR = ("auto", "file", "function"), ("raise", "report")
_DEFAULTS = ParseSettings()
_Item = tuple[str | bytes, Language]
_CHUNK = 1_000_000  # bytes of source that are built at once, which bounds the working memory


def parse(
    source: str | bytes,
    language: LanguageLike,
    *,
    unit: Unit = "auto",
    **options: Unpack[ParseOptions],
) -> Tree:
    """Give the syntax tree of a source.

    source:
        The code, as text or as the bytes of a file.
    language:
        A language's name, such as ``"java"``, or any `tree_sitter.Language`.
    unit:
        ``"file"`` roots the tree at the grammar's own root, and ``"function"`` at the one function
        that the source is. ``"auto"`` takes the second where it can.
    parser:
        ``"tree-sitter"``, or ``"javalang"`` for the paper's tree of Java 8.
    spans:
        Keep each node's place in the source, in characters, as ``tree.spans``.
    fields:
        Keep each node's role in its parent, such as ``"name"``, as ``tree.fields``.
    concrete:
        Keep every token, comment and run of white space, so that ``tree.to_text()`` is the source.
    placeholders:
        Turn literals into ``<NUM>``, ``<STR>`` and ``<BOOL>``.
    keep_errors:
        Give a tree with ERROR nodes for a source that has syntax errors.
    encoding:
        The encoding of a source that is given as bytes. By default it is detected.
    max_bytes, timeout:
        The limits on a source's size and on the time to parse it: 16 MB, and 10 s plus 2 s per MB.

    It raises `ParseError` for a syntax error, `EncodingError` for a source that is not text,
    `LimitError` past a limit, and `OptionError` for an unknown language or option value.

    >>> parse("def one(): return 1", "python").kinds[0]
    'function_definition'
    >>> parse("x = 1  # one", "python", concrete=True).to_text()
    'x = 1  # one'
    """
    check_choice("unit", unit, _UNITS)
    settings = ParseSettings(**options) if options else _DEFAULTS
    builder = builder_for(find_language(language), settings)
    builder.add_source(Source(source, settings), unit)
    return Tree.of(builder.trees())


def parse_batch(
    sources: Iterable[str | bytes],
    language: LanguageLike | Iterable[LanguageLike],
    *,
    unit: Unit = "auto",
    workers: int | None = 1,
    on_error: OnError = "raise",
    columns: Sequence[str] = (),
    **options: Unpack[ParseOptions],
) -> Parsed:
    """Give a forest whose tree ``i`` is what `parse` gives for ``sources[i]``.

    language:
        One language for all sources, or a list with the language of each.
    workers:
        The number of processes, or None for all cores. Less than 1 MB is parsed in this one.
    on_error:
        ``"raise"`` stops at a bad source and names its index. ``"report"`` puts a lone ERROR node
        in its place, and its error in ``forest.errors``.
    columns:
        Any of ``"tokens"`` and ``"api"``, to be had from ``forest.column(name)``.

    The other options, and the errors, are those of `parse`.

    >>> [tree.kinds[0] for tree in parse_batch(["x = 1", "func f() {}"], ["python", "go"])]
    ['module', 'function_declaration']
    """
    check_choice("unit", unit, _UNITS)
    check_choice("on_error", on_error, _ON_ERROR)
    settings, workers = ParseSettings(columns=tuple(columns), **options), worker_count(workers)
    items = _with_languages(sources, language, settings)
    size = sum([len(source) for source, _ in items])
    if workers > 1 and not all(record.can_be_pickled for record in {item[1] for item in items}):
        workers = 1
    share = max(size // (6 * workers), _CHUNK // 10) if workers > 1 else size + 1
    results = map_chunks(
        partial(_parse_chunk, unit=unit, settings=settings),
        chunked(items, lambda item: len(item[0]), min(_CHUNK, share)),
        workers,
        size=size,
        isolate=False,
        on_crash=partial(_crashed, settings),
    )
    parts, done = [], 0
    for chunk, part in results:
        if on_error == "raise" and part.errors:
            raise part.errors[min(part.errors)].within(f"source {done + min(part.errors)}")
        parts.append(part)
        done += len(chunk)
    return Parsed.joined(parts, settings.columns)


def parse_functions(
    source: str | bytes,
    language: LanguageLike,
    *,
    on_error: OnError = "raise",
    **options: Unpack[ParseOptions],
) -> Functions:
    """Give a forest of all functions in a source, nested ones too, with `names` and `lines`.

    With ``on_error="report"``, a function that does not parse is left out, and its error is in
    ``forest.errors``. The other options, and the errors, are those of `parse`.

    >>> found = parse_functions("class A { A() {}\\n int f() { return 1; } }", "java")
    >>> found.names, found.lines
    (['A', 'f'], [(1, 1), (2, 2)])
    """
    check_choice("on_error", on_error, _ON_ERROR)
    settings = ParseSettings(**options) if options else _DEFAULTS
    builder = builder_for(record := find_language(language), settings)
    names, lines, errors = add_functions(builder, Source(source, settings), record)
    if on_error == "raise" and errors:
        raise errors[0]
    functions = Functions.of(builder.trees()._replace(names=names, lines=lines))
    functions.errors = errors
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


def _with_languages(
    sources: Iterable[str | bytes],
    language: LanguageLike | Iterable[LanguageLike],
    settings: ParseSettings,
) -> list[_Item]:
    """Check a batch's sources, and pair each with the record of its language."""
    if isinstance(sources, str | bytes):
        raise OptionError("parse_batch takes a list of sources; parse takes one")
    sources = list(sources)
    for i, source in enumerate(sources):
        if not isinstance(source, (str, bytes)):
            raise OptionError(f"source {i} is a {type(source).__name__}, not str or bytes")
    if isinstance(language, str | bytes) or not isinstance(language, Iterable):
        check_language(record := find_language(language), settings)
        return [(source, record) for source in sources]
    records = list(map(find_language, language))
    if len(records) != len(sources):
        given = f"{counted(len(sources), 'source')} and {counted(len(records), 'language')}"
        raise OptionError(f"there are {given}; give one language, or one for each source")
    for record in dict.fromkeys(records):
        check_language(record, settings)
    return list(zip(sources, records, strict=True))


def _parse_chunk(items: list[_Item], unit: str, settings: ParseSettings) -> Parsed:
    """Parse sources in this process, a language at a time, and report the bad ones."""
    by_language: dict[int, list[int]] = defaultdict(list)
    for i, (_, language) in enumerate(items):
        by_language[id(language)].append(i)
    parts = []
    for indices in by_language.values():
        builder, errors = builder_for(items[indices[0]][1], settings), {}
        for number, i in enumerate(indices):
            try:
                builder.add_source(Source(items[i][0], settings), unit)
            except OptionError:
                raise
            except PruferError as error:
                errors[number] = error.with_traceback(None)
                builder.add_failure()
        parts.append(Parsed.built(builder, errors))
    if len(parts) == 1:
        return parts[0]
    order = np.argsort(np.concatenate(list(by_language.values())))
    return cast(Parsed, Parsed.joined(parts, settings.columns)[order.tolist()])


def _crashed(settings: ParseSettings, item: _Item, error: PruferError) -> Parsed:
    builder = builder_for(item[1], settings)
    builder.add_failure()
    return Parsed.built(builder, {0: error})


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
