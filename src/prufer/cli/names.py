"""``prufer names``: a linter for the names of fields."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prufer.cli import options
from prufer.cli.console import note, progress
from prufer.errors import OptionError, PruferError
from prufer.files import read_text

if TYPE_CHECKING:
    from prufer.names.config import Config
    from prufer.names.linter import Linter, Result
    from prufer.names.paper import Pipeline

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def _rules(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> set[int]:
    numbers = re.split(r"[,\s]+", ",".join(given)) if given else []
    if wrong := set(numbers) - set("1234"):
        raise click.BadParameter(f"the rules are 1, 2, 3 and 4, not {min(wrong)!r}")
    return set(map(int, numbers))


@click.command("names")
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "sarif"]), help="[default: text]"
)
@click.option(
    "--select", metavar="1,2,...", multiple=True, callback=_rules, help="Only these rules."
)
@click.option(
    "--ignore", metavar="1,2,...", multiple=True, callback=_rules, help="Not these rules."
)
@click.option("--baseline", type=_FILE, help="Hide the findings that this file lists.")
@click.option("--update-baseline", is_flag=True, help="Write today's findings to the baseline.")
@click.option("--config", type=_FILE, help="ParseSettings. [default: the nearest pyproject.toml]")
@click.option(
    "--summary", is_flag=True, help="Give the commonest tag patterns and each rule's share."
)
@click.option(
    "--paper", is_flag=True, help="Use the paper's pipeline and rules, without exceptions."
)
@click.option(
    "--template",
    type=click.Choice(["sentence", "list-item", "verb", "noun"]),
    help="With --paper. [default: list-item]",
)
@click.option(
    "--tagger",
    type=click.Choice(["hanta", "textblob"]),
    help="With --paper or --evaluate. [default: hanta]",
)
@click.option("--dictionary", type=_FILE, help="With --paper: a list of words. [default: SCOWL]")
@click.option("--evaluate", type=_FILE, help="Score the paper's templates on labelled names.")
@click.option("--verbose", "-v", is_flag=True, help="Name every file that is not read whole.")
@options.together(options.language, options.workers, options.gitignore, options.reading)
def command(
    paths: tuple[str, ...],
    form: str | None,
    select: set[int],
    ignore: set[int],
    baseline: Path | None,
    update_baseline: bool,
    config: Path | None,
    summary: bool,
    paper: bool,
    template: str | None,
    tagger: str | None,
    dictionary: Path | None,
    evaluate: Path | None,
    verbose: bool,
    language: str | None,
    workers: int | None,
    gitignore: bool,
    **reading: Any,
) -> None:
    """Check the names of fields in Java, C, C++, C#, Go, Rust and TypeScript.

    \b
    Rule 1  A field that is not boolean holds no present-tense verb (createMp4).
    Rule 2  A name is not only a verb (recycle).
    Rule 3  A name is not only an adjective (interesting).
    Rule 4  A boolean's name holds a verb such as is, has or should (deleted does not).

    A PATH is a file, a folder, a zip archive, or - for standard input. The comment
    "prufer: ignore" or "prufer: ignore[4]" silences a line. Findings give exit status 1.
    """
    if bool(paths) == bool(evaluate):
        raise click.UsageError("Give either a PATH to check or --evaluate FILE.")
    if not (paper or evaluate) and (template or tagger or dictionary):
        raise click.UsageError("--template, --tagger and --dictionary go with --paper.")
    if form and (summary or evaluate):
        raise click.UsageError("--summary and --evaluate write tables, and take no --format.")
    pipeline = _pipeline(template, tagger, dictionary) if paper or evaluate else None
    if evaluate and pipeline:
        from prufer.names import evaluation

        click.echo(evaluation.evaluate(evaluation.read_labelled(evaluate), pipeline))
        return

    from prufer.adapters.settings import ParseSettings
    from prufer.names import reports, rules
    from prufer.names.baseline import Baseline
    from prufer.names.config import read_config
    from prufer.names.linter import Linter

    project = read_config(config)
    if not (baseline := baseline or project.baseline_path) and update_baseline:
        raise OptionError("--update-baseline needs --baseline FILE, or the setting 'baseline'")
    known = Baseline(baseline, may_be_new=update_baseline) if baseline else None
    linter = Linter(
        judge=pipeline or rules.judge,
        select=(select or set(project.select) - set(project.ignore)) - ignore,
        allow=project.allow,
        count_patterns=summary,
        language=language,
        settings=ParseSettings(**reading),
    )
    result, failed = _check(paths, linter, project, workers, gitignore=gitignore, verbose=verbose)
    findings = result.findings
    if known and update_baseline:
        known.update(findings, result.paths, linter.select)
        note(f"Wrote the findings to {baseline}.")
    if summary:
        click.echo(result.summary(linter.select))
        sys.exit(int(failed))
    new = known.new_among(findings) if known else findings
    click.echo(reports.FORMATS[form or "text"](new), nl=False)
    hidden = f", and {len(findings) - len(new):,} in the baseline" if known else ""
    checked = f"Files: {len(result.paths):,}. Fields: {result.fields:,}."
    note(f"{checked} Findings: {len(new):,}{hidden}.")
    sys.exit(int(failed or bool(new)))


def _pipeline(template: str | None, tagger: str | None, dictionary: Path | None) -> "Pipeline":
    from prufer.names.paper import Pipeline

    words = frozenset(read_text(dictionary).lower().split()) if dictionary else None
    pipeline = Pipeline(template or "list-item", tagger or "hanta", words)
    pipeline.tag(["name"])  # so that a missing extra is one error, not one for each file
    return pipeline


def _check(
    paths: tuple[str, ...],
    linter: "Linter",
    project: "Config",
    workers: int | None,
    *,
    gitignore: bool,
    verbose: bool,
) -> tuple["Result", bool]:
    """Give the result, and whether a file that was named outright failed."""
    from prufer.cli.tally import Tally
    from prufer.inputs.sources import find_files, shown
    from prufer.names.linter import Result

    tally, total, done = Tally(verbose=verbose), Result(), 0
    found = list(find_files(paths, linter.reads, tally, gitignore=gitignore))
    files = [file for file in found if not project.excludes(file.path)]
    with progress("Checking") as report:
        for count, result in linter.run(files, workers):
            total.add(result)
            report(done := done + count, len(files))
    for skip in total.skips:
        tally(skip)
    tally.close()
    if not total.paths and (files or not found):
        raise PruferError("nothing came out: no source file could be checked")
    named = set(map(shown, paths))
    for path in total.partly_parsed:
        if verbose or path in named:
            note(f"{path}: part of it does not parse, and fields there may be missed")
    if unnamed := set() if verbose else set(total.partly_parsed) - named:
        note(f"Files that parse only in part, which -v names: {len(unnamed):,}.")
    if total.left_out:
        note(f"Fields left out for words that are not in the dictionary: {total.left_out:,}.")
    return total, tally.failed(paths)
