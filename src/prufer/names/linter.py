"""Checking sources and files against the rules."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.errors import OptionError, PruferError
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile, map_files, source_endings
from prufer.languages import Language, find_language, language_of
from prufer.names import rules
from prufer.names.fields import CHECKED, find_fields, query_of
from prufer.names.findings import RULES, Field, Finding, Judgement
from prufer.workers import CrashError

Judge = Callable[[Field], Judgement | None]
"""Applies rules to a field, or gives None to leave it out."""

_SILENCER = re.compile(r"prufer: *ignore\b(?: *\[([^\]\n]*)\])?")
_COMMONEST = 10


@dataclass
class Result:
    """What checking some files gave."""

    findings: list[Finding] = field(default_factory=list)
    patterns: Counter[tuple[str, ...]] = field(default_factory=Counter)
    """How many fields had each sequence of tags, if that was asked for."""
    fields: int = 0
    left_out: int = 0
    paths: list[str] = field(default_factory=list)
    partly_parsed: list[str] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)

    def add(self, other: "Result") -> None:
        self.findings += other.findings
        self.patterns.update(other.patterns)
        self.fields += other.fields
        self.left_out += other.left_out
        self.paths += other.paths
        self.partly_parsed += other.partly_parsed
        self.skips += other.skips

    def summary(self, selected: Iterable[int]) -> str:
        """Give the commonest tag patterns and each rule's share of the fields."""

        def row(count: int, title: str) -> str:
            return f"{count:9,} {count / max(self.fields, 1):6.1%}  {title}"

        by_rule = Counter(finding.rule for finding in self.findings)
        lines = [row(self.fields, "Fields"), "", "Commonest tag patterns"]
        lines += [
            row(count, " ".join(tags)) for tags, count in self.patterns.most_common(_COMMONEST)
        ]
        lines += ["", "Fields that break a rule"]
        lines += [row(by_rule[rule], f"{rule}. {RULES[rule]}") for rule in sorted(selected)]
        lines.append(row(len({finding.field for finding in self.findings}), "Any of these"))
        return "\n".join(lines)


def _silenced(text: str) -> dict[int, set[str]]:
    """Give, by line, the rules that a comment silences."""
    silenced = {}
    for number, line in enumerate(text.split("\n") if "prufer:" in text else (), 1):
        if (match := _SILENCER.search(line)) and re.search(r"//|/\*", line[: match.start()]):
            silenced[number] = set(re.findall(r"\d+", match[1] or str([*RULES])))
    return silenced


@dataclass(frozen=True, kw_only=True)
class Linter:
    """Which rules to apply, and how to read files."""

    judge: Judge = rules.judge
    select: Collection[int] = tuple(RULES)
    allow: Collection[str] = ()
    count_patterns: bool = False
    language: str | None = None
    settings: ParseSettings = field(default_factory=ParseSettings)

    def __post_init__(self) -> None:
        if not set(self.select) <= set(RULES):
            raise OptionError(f"the rules are numbered 1 to 4, not {[*self.select]}")
        if self.language:
            query_of(find_language(self.language))

    def reads(self, name: str) -> bool:
        """Say whether a file that is met in a folder is one to check."""
        if self.language:
            return source_endings(self.language)(name)
        language = language_of(name)
        return language is not None and language.name in CHECKED

    def check(self, source: Source, language: Language, path: str = "") -> Result:
        fields, parsed = find_fields(source, language, self.settings, path)
        result = Result(paths=[path], partly_parsed=[] if parsed else [path])
        silenced = _silenced(source.text)
        for judgement in map(self.judge, fields):
            if judgement is None:
                result.left_out += 1
                continue
            result.fields += 1
            if self.count_patterns:
                result.patterns[judgement.tags()] += 1
            result.findings += [
                finding
                for finding in judgement.findings
                if finding.rule in self.select
                and str(finding.rule) not in silenced.get(finding.field.line, ())
                and not any(fnmatchcase(finding.field.name, pattern) for pattern in self.allow)
            ]
        return result

    def run(self, files: list[InputFile], workers: int | None) -> Iterator[tuple[int, Result]]:
        """Give the results in order, a few files at a time, each with its number of files."""
        for chunk, result in map_files(self._of_files, files, workers):
            if isinstance(result, CrashError):
                result = Result(skips=[Skip.of(chunk[0].path, result)])
            yield len(chunk), result

    def _of_files(self, files: list[InputFile]) -> Result:
        result = Result()
        for file in files:
            try:
                result.add(self.check(*file.source(self.language, self.settings), file.path))
            except (PruferError, OSError) as error:
                result.skips.append(Skip.of(file.path, error))
        return result


def check(
    source: str | bytes,
    language: str,
    *,
    select: Collection[int] = tuple(RULES),
    judge: Judge = rules.judge,
) -> list[Finding]:
    """Check the names of a source's fields. ``judge=paper.Pipeline()`` gives the paper's rules.

    >>> (finding,) = check("class Kiln { boolean deleted; }", "java")
    >>> finding.rule, finding.field.name, finding.suggestion
    (4, 'deleted', 'isDeleted')
    """
    linter = Linter(judge=judge, select=select)
    return linter.check(Source(source, linter.settings), find_language(language)).findings
