"""``prufer names``: a linter for the names of fields."""

import re
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prufer.cli import options
from prufer.cli.console import note, progress
from prufer.files import check_output, read_text

if TYPE_CHECKING:
    from prufer.names.paper import Pipeline
    from prufer.names.reports import Report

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
@click.option("--config", type=_FILE, help="The settings. [default: the nearest pyproject.toml]")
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
@click.option("--sources-only", is_flag=True, help="Pass over any PATH that is of another type.")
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
    **reading: Any,
) -> None:
    """Check the names of the fields of classes and structures.

    \b
    Rule 1  A field that is not boolean holds no present-tense verb (createMp4).
    Rule 2  A name is not only a verb (recycle).
    Rule 3  A name is not only an adjective (interesting).
    Rule 4  A boolean's name holds a verb such as is, has or should (deleted does not).

    A PATH is a file, a folder, an archive, or - for standard input. The comment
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

    from prufer.cli.tally import Tally
    from prufer.names.linter import Linter

    linter = Linter.from_config(
        config, select=select or None, ignore=ignore, baseline=baseline, judge=pipeline
    )
    if update_baseline:
        check_output(linter.baseline, [config, dictionary])
    with closing(Tally(verbose=verbose)) as tally, progress("Checking") as advance:
        report = linter.check_files(
            paths, update_baseline=update_baseline, on_skip=tally, progress=advance, **reading
        )
    _note_gaps(report, paths, verbose=verbose)
    if update_baseline:
        note(f"Wrote the findings to {linter.baseline}.")
    if summary:
        click.echo(report.summary())
        sys.exit(int(tally.failed(paths)))
    click.echo(report.format(form or "text"), nl=False)
    hidden = "" if report.hidden is None else f", and {len(report.hidden):,} in the baseline"
    checked = f"Files: {len(report.paths):,}. Fields: {report.fields:,}."
    note(f"{checked} Findings: {len(report.findings):,}{hidden}.")
    sys.exit(int(tally.failed(paths) or bool(report.findings)))


def _pipeline(template: str | None, tagger: str | None, dictionary: Path | None) -> "Pipeline":
    from prufer.names.paper import Pipeline

    words = frozenset(read_text(dictionary).lower().split()) if dictionary else None
    pipeline = Pipeline(template or "list-item", tagger or "hanta", words)
    pipeline.tag(["name"])  # so that a missing extra is one error, not one for each file
    return pipeline


def _note_gaps(report: "Report", paths: tuple[str, ...], *, verbose: bool) -> None:
    """Say which files parsed only in part, and what the check left out or took for granted."""
    from prufer.inputs.skips import shown

    named = set(map(shown, paths))
    for path in report.partly_parsed:
        if verbose or path in named:
            note(f"{path}: part of it does not parse, and fields there may be missed")
    if unnamed := set() if verbose else set(report.partly_parsed) - named:
        note(f"Files that parse only in part, which -v names: {len(unnamed):,}.")
    if report.left_out:
        note(f"Fields left out for words that are not in the dictionary: {report.left_out:,}.")
    if verbose and report.preambles:
        note(f"Prefixes taken for preambles: {', '.join(sorted(report.preambles))}.")
