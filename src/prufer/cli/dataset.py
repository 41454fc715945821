"""``prufer dataset``."""

import sys
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.console import note, progress

_COUNT = click.IntRange(0)


@click.command("dataset")
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option("--output", "-o", type=Path, metavar="DIR", required=True, help="A new folder.")
@click.option("--train", multiple=True, metavar="SOURCE", help="A source of training rows.")
@click.option("--validation", multiple=True, metavar="SOURCE", help="A source of validation rows.")
@click.option("--test", multiple=True, metavar="SOURCE", help="A source of test rows.")
@click.option(
    "--hold-out",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.0,
    help="The share of the given training rows to move to validation.",
)
@click.option("--resplit", is_flag=True, help="Ignore the splits that the sources state.")
@click.option(
    "--group-by",
    type=click.Choice(["auto", "project", "directory", "file"]),
    default="auto",
    help="What stays together in one split. [default: project, if there are enough]",
)
@click.option("--seed", type=_COUNT, default=0, show_default=True, help="Decides the split.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="[NAME=]SCHEME[,OPTION=VALUE]...",
    help="May be repeated. [default: tokens, api, lossless, syntactic-leaves and context]",
)
@click.option(
    "--target",
    type=click.Choice(["summary", "name"]),
    default="summary",
    show_default=True,
    help="With name, the function's name is the summary, and is masked in the code.",
)
@click.option("--code-column", metavar="NAME", help="A table's code. [default: by the usual names]")
@click.option("--summary-column", metavar="NAME", help="A table's summaries. [default: likewise]")
@click.option("--min-tokens", type=_COUNT, default=1, show_default=True, help="Of the code.")
@click.option("--max-tokens", type=_COUNT, default=10_000, show_default=True, help="Of the code.")
@click.option("--min-words", type=_COUNT, default=1, show_default=True, help="Of the summary.")
@click.option("--max-words", type=_COUNT, help="Of the summary.")
@click.option("--require-body", is_flag=True, help="Leave out functions that have no body.")
@click.option("--keep-tests", is_flag=True, help="Keep test files and inline tests.")
@click.option("--keep-vendored", is_flag=True, help="Keep copies of other projects.")
@click.option("--keep-generated", is_flag=True, help="Keep generated and minified files.")
@click.option("--keep-duplicates", is_flag=True, help="Keep repeated functions within a split.")
@click.option(
    "--keep-overlap", is_flag=True, help="Keep held-out rows that copy an earlier split's."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.together(options.language, options.workers, options.gitignore, options.parsing)
def command(sources: tuple[str, ...], columns: tuple[str, ...], **given: Any) -> None:
    """Build a summarisation dataset from code, or from a published dataset.

    A SOURCE is a folder, an archive, a source file, TL-CodeSum's files, or a table such as
    CodeSearchNet's, in JSON Lines, JSON, Parquet, CSV or TSV. The same command again resumes after
    an interruption, and repairs a damaged dataset.
    """
    from prufer.corpus import Column, Filters, Recipe, build_dataset
    from prufer.corpus.report import failures, report
    from prufer.corpus.splits import SPLITS

    splits = {split: given.pop(split) for split in SPLITS}
    if not (paths := [*sources, *chain(*splits.values())]):
        raise click.UsageError("Name at least one SOURCE.")
    for name, record in (("recipe", Recipe), ("filters", Filters)):
        given[name] = record(**{field.name: given.pop(field.name) for field in fields(record)})
    if columns:
        given["columns"] = list(map(Column.from_text, columns))
    with progress("Reading") as advance:
        dataset = build_dataset(sources, splits=splits, progress=advance, **given)
    failed = failures(dataset, paths)
    for line in chain(report(dataset), map(str, failed)):
        note(line)
    sys.exit(1 if failed else 0)
