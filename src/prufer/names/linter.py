"""Checking sources and files against the naming rules."""

import os
import re
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike, check_output
from prufer.inputs.reading import Progress, map_files
from prufer.inputs.skips import OTHER_TYPE, PASSED_OVER, OnSkip, Skip, skipping
from prufer.inputs.sources import InputFile, find_files, source_endings
from prufer.languages import Language, LanguageLike, find_language, language_of
from prufer.names import rules
from prufer.names.baseline import Baseline
from prufer.names.captures import query_of
from prufer.names.config import find_config, read_config
from prufer.names.fields import find_fields
from prufer.names.findings import Field, Finding, Judge
from prufer.names.paths import Exclusions, relative
from prufer.names.preambles import FirstWords, normal
from prufer.names.reports import Report
from prufer.names.rules import RULES

__all__ = ["Field", "Finding", "Linter", "Report", "check"]

_SILENCER = re.compile(r"prufer: *ignore\b(?: *\[([^\]\n]*)\])?")


class _Reading(NamedTuple):
    """What a worker finds in one file. The rules wait until the project's preambles are known."""

    path: str
    fields: list[Field]
    is_whole: bool
    silenced: dict[int, set[str]]
    first_words: FirstWords


def _silenced(text: str, language: Language) -> dict[int, set[str]]:
    """Give, by line, the rules that a comment silences."""
    silenced = {}
    marks = language.habits.comment_marks.split()
    for number, line in enumerate(text.split("\n") if "prufer:" in text else (), 1):
        if (match := _SILENCER.search(line)) and any(m in line[: match.start()] for m in marks):
            silenced[number] = set(re.findall(r"\d+", match[1] or str([*RULES])))
    return silenced


def _read(source: Source, language: Language, settings: ParseSettings, path: str) -> _Reading:
    fields, is_whole = find_fields(source, language, settings, path)
    silenced = _silenced(source.text, language)
    return _Reading(path, fields, is_whole, silenced, FirstWords.of(source.text))


def _read_files(
    language: str | None, settings: ParseSettings, files: list[InputFile], on_skip: OnSkip
) -> list[_Reading]:
    readings = []
    for file in files:
        with skipping(file.path, on_skip):
            readings.append(_read(*file.source(language, settings), settings, file.path))
    return readings


def _has_query(name: str) -> bool:
    language = language_of(name)
    return language is not None and language.habits.package is not None


@dataclass(frozen=True, kw_only=True)
class Linter:
    """The naming rules with a project's settings. `from_config` reads these from pyproject.toml.

    Args:
        select: The numbers of the rules to apply.
        allow: Names that no rule reports, with ``*`` and ``?`` as in a shell.
        exclude: Files not to check, as patterns of a .gitignore file in ``root``.
        root: The folder that ``exclude`` starts from.
        preambles: The project's prefixes, such as ``git``, besides those found in the code.
        baseline: A file that lists the findings to hide.
        judge: What applies the rules. `prufer.names.paper.Pipeline` gives the paper's version.

    Raises:
        OptionError: For an unknown rule, a bad pattern, or one string in place of a list.

    >>> linter = Linter(select=[2, 4], allow=["debug*"])
    >>> [f.field.name for f in linter.check("class A { boolean debugged, deleted; }", "java")]
    ['deleted']
    """

    select: Collection[int] = tuple(RULES)
    allow: Collection[str] = ()
    exclude: Collection[str] = ()
    root: PathLike = "."
    preambles: Collection[str] = ()
    baseline: PathLike | None = None
    judge: Judge = rules.judge

    def __post_init__(self) -> None:
        for option in ("select", "allow", "exclude", "preambles"):
            if isinstance(value := getattr(self, option), str | int):
                raise OptionError(f"{option} is a list: use [{value!r}]")
        if not set(self.select) <= set(RULES):
            raise OptionError(f"the rules are numbered 1 to {len(RULES)}, not {[*self.select]}")
        Exclusions(self.exclude)  # a bad pattern is refused now

    @classmethod
    def from_config(
        cls, path: PathLike | None = None, *, ignore: Collection[int] = (), **settings: Any
    ) -> "Linter":
        """Make a linter from the table ``[tool.prufer.names]``, as the command does.

        Args:
            path: A TOML file. The default is the nearest pyproject.toml with that table, from the
                working folder upwards. If there is none, the linter has its default settings.
            ignore: Rules not to apply, whatever the file and ``select`` say.
            settings: Arguments of `Linter`. Any that is not None replaces the file's setting.

        Raises:
            OptionError: If the file is not TOML, or has an unknown or a wrong setting.

        >>> Linter.from_config(select=[1, 2, 3], ignore=[2]).select
        (1, 3)
        """
        linter = cls()
        if file := Path(path) if path else find_config():
            table = read_config(file)
            table["select"] = set(table.get("select", RULES)) - set(table.pop("ignore", ()))
            table["baseline"] = file.parent / table["baseline"] if table.get("baseline") else None
            try:
                linter = cls(**table, root=file.parent)
            except OptionError as error:
                raise error.within(str(file)) from None
        linter = replace(linter, **{key: v for key, v in settings.items() if v is not None})
        return replace(linter, select=tuple(sorted(set(linter.select) - set(ignore))))

    def check(self, source: str | bytes, language: LanguageLike) -> list[Finding]:
        """Give the findings in one source, in order. It has no path, so no baseline applies.

        Raises `OptionError` for a language whose fields are not known, `EncodingError` for bytes
        that are not text, and `LimitError` for a source that is too large or too deeply nested.
        A syntax error raises nothing: the fields that can still be read are checked.

        >>> [f.suggestion for f in Linter().check("struct Bin { bool deleted; };", "c")]
        ['is_deleted']
        """
        settings = ParseSettings()
        reading = _read(Source(source, settings), find_language(language), settings, "")
        return self._judged([reading]).findings

    def check_files(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        language: str | None = None,
        sources_only: bool = False,
        update_baseline: bool = False,
        workers: int | None = None,
        gitignore: bool = True,
        on_skip: OnSkip = lambda skip: None,
        progress: Progress | None = None,
        **reading: Any,
    ) -> Report:
        """Check files, folders and archives, as ``prufer names`` does.

        Args:
            paths: One path or several. ``-`` is standard input.
            language: The language of all the files. By default, each file's ending gives it.
            sources_only: Whether to pass over a file in ``paths`` that has an ending of another
                type, as those in a folder are. By default it counts as a file that failed.
            update_baseline: Whether to write these findings to the baseline, which hides them.
            workers: How many processes read a large job. The default is one for each core.
            gitignore: Whether to pass over the files in a folder that git ignores.
            on_skip: Is called at once with each `Skip` that the report will list.
            progress: Is called with the number of bytes that are done and their total.
            reading: ``encoding``, ``max_bytes`` and ``timeout``, as for `prufer.parse`.

        Returns:
            A `Report`. A file that cannot be read costs only itself, and is among its ``skips``.

        Raises:
            PruferError: If no file could be checked, or the baseline is missing or damaged.
            OptionError: For a wrong argument, or a baseline that would be written over an input.

        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = pathlib.Path(folder, "bin.go").write_text("type Bin struct { Recycle int }")
        ...     report = Linter().check_files(folder)
        >>> report.fields, [finding.suggestion for finding in report.findings]
        (1, ['RecycledCount'])
        """
        paths = [paths] if isinstance(paths, str | os.PathLike) else [*paths]
        settings = ParseSettings(**reading)
        if language:
            query_of(find_language(language))
        wanted = source_endings(language) if language else _has_query
        if update_baseline:
            if not self.baseline:
                raise OptionError("--update-baseline needs --baseline, or the setting 'baseline'")
            check_output(self.baseline, paths, wanted)
        known = Baseline(Path(self.baseline), may_be_new=update_baseline) if self.baseline else None
        skips: list[Skip] = []

        def skip(item: Skip) -> None:
            skips.append(item)
            on_skip(item)

        found = list(find_files(paths, wanted, skip, gitignore=gitignore))
        excluded = Exclusions(self.exclude)
        files = []
        for file in found:
            if sources_only and not (file.is_stream or wanted(file.path)):
                skip(Skip(file.path, None, OTHER_TYPE))
            elif relative(file.path, self.root) not in excluded:
                files.append(file)
        task = partial(_read_files, language, settings)
        readings = [*chain.from_iterable(map_files(task, files, workers, skip, progress))]
        # pre-commit may hand over nothing but files that are excluded or of other types.
        if not readings and (files or not found):
            causes = [f" ({item})" for item in skips if item.reason not in PASSED_OVER]
            raise PruferError("no source file could be checked" + "".join(causes[:1]))
        report = self._judged(readings)
        report.skips = skips
        if known:
            if update_baseline:
                known.update(report.findings, report.paths, self.select)
            report.findings, report.hidden = known.sift(report.findings)
        return report

    def _judged(self, readings: list[_Reading]) -> Report:
        report, first_words = Report(rules=self.select), FirstWords()
        for reading in readings:
            first_words.add(reading.first_words)
        given, shared = frozenset(map(normal, self.preambles)), first_words.preambles()
        for reading in readings:
            # A file's own preambles always count, so that checking it alone finds nothing new.
            found = shared | reading.first_words.preambles()
            report.preambles |= found
            self._judge_file(reading, given | found, report)
        return report

    def _judge_file(self, reading: _Reading, preambles: Set[str], report: Report) -> None:
        report.paths.append(reading.path)
        if not reading.is_whole:
            report.partly_parsed.append(reading.path)
        for field in reading.fields:
            judgement = self.judge(replace(field, preambles=preambles) if preambles else field)
            if judgement is None:
                report.left_out += 1
                continue
            report.judgements.append(judgement)
            report.findings += [
                finding
                for finding in judgement.findings
                if finding.rule in self.select
                and str(finding.rule) not in reading.silenced.get(field.line, ())
                and not any(fnmatchcase(field.name, pattern) for pattern in self.allow)
            ]


def check(
    source: str | bytes,
    language: LanguageLike,
    *,
    select: Collection[int] = tuple(RULES),
    judge: Judge = rules.judge,
) -> list[Finding]:
    """Check the names of one source's fields, with no settings but these.

    Args:
        source: The text of a file.
        language: Its language's name or record.
        select: The numbers of the rules to apply.
        judge: What applies the rules. `prufer.names.paper.Pipeline` gives the paper's version.

    Returns:
        The findings, in the source's order. The errors are those of `Linter.check`.

    >>> (finding,) = check("class Kiln { boolean deleted; }", "java")
    >>> finding.rule, finding.field.name, finding.suggestion
    (4, 'deleted', 'isDeleted')
    """
    return Linter(select=select, judge=judge).check(source, language)
