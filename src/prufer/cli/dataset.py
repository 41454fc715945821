"""``prufer dataset``."""

import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.console import note, progress
from prufer.errors import import_extra

_COUNT = click.IntRange(0)


@click.command("dataset")
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option("--output", "-o", type=Path, metavar="DIR", required=True, help="A new folder.")
@click.option("--train", multiple=True, metavar="SOURCE", help="A source for this split alone.")
@click.option("--validation", multiple=True, metavar="SOURCE", help="Likewise.")
@click.option("--test", multiple=True, metavar="SOURCE", help="Likewise.")
@click.option(
    "--hold-out",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.0,
    help="The share of the given training rows to move to validation.",
)
@click.option(
    "--group-by",
    type=click.Choice(["auto", "project", "directory", "file"]),
    default="auto",
    help="What stays together in one split. [default: project, if there are enough]",
)
@click.option("--seed", type=_COUNT, default=0, show_default=True)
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
@click.option("--code-column", metavar="NAME", help="In JSON Lines or Parquet. [default: code]")
@click.option("--summary-column", metavar="NAME", help="Likewise. [default: docstring, or summary]")
@click.option("--min-tokens", type=_COUNT, default=1, show_default=True, help="Of the code.")
@click.option("--max-tokens", type=_COUNT, default=10_000, show_default=True, help="Of the code.")
@click.option("--min-words", type=_COUNT, default=1, show_default=True, help="Of the summary.")
@click.option("--max-words", type=_COUNT, help="Of the summary.")
@click.option("--keep-tests", is_flag=True, help="Keep test files.")
@click.option("--keep-generated", is_flag=True, help="Keep generated and minified files.")
@click.option("--keep-duplicates", is_flag=True, help="Keep repeated functions within a split.")
@click.option("--keep-overlap", is_flag=True, help="Keep those that an earlier split has too.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.together(options.language, options.workers, options.gitignore, options.parsing)
def command(
    sources: tuple[str, ...], columns: tuple[str, ...], scheduler: str | None, **given: Any
) -> None:
    """Build a summarisation dataset from code, or from a published dataset.

    A SOURCE is a folder, a zip archive, a source file, TL-CodeSum's files, or JSON Lines or Parquet
    such as CodeSearchNet's. After an interruption, the same command resumes.
    """
    from prufer.corpus import Column, Filters, Recipe, build_dataset
    from prufer.corpus.splits import SPLITS
    from prufer.inputs.skips import by_reason
    from prufer.inputs.sources import shown

    splits = {split: given.pop(split) for split in SPLITS}
    named = {shown(path) for paths in (sources, *splits.values()) for path in paths}
    if not named:
        raise click.UsageError("Name at least one SOURCE.")
    for name, record in (("recipe", Recipe), ("filters", Filters)):
        given[name] = record(**{field.name: given.pop(field.name) for field in fields(record)})
    if columns:
        given["columns"] = list(map(Column.from_text, columns))
    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(import_extra("distributed", "cluster").Client(scheduler))
            given["executor"] = client.get_executor(pure=False)
            given["workers"] = given["workers"] or max(sum(client.nthreads().values()), 1)
        report = stack.enter_context(progress("Reading"))
        dataset = build_dataset(sources, splits=splits, progress=report, **given)

    manifest = dataset.manifest
    sizes = ", ".join(f"{rows:,} {split}" for split, rows in dataset.sizes.items())
    note(f"Found {manifest['found']:,} and wrote {manifest['written']:,}: {sizes}.")
    for key, verb in (("skipped", "Skipped"), ("passed_over", "Passed over")):
        if manifest[key]:
            note(f"{verb} {by_reason(Counter(manifest[key]))}.")
    for split, rows in dataset.sizes.items():
        if overlap := manifest["overlap"].get(split):
            fate = "kept" if given["filters"].keep_overlap else "removed"
            note(f"Overlap: {overlap:,} {split} rows are in an earlier split too, and were {fate}.")
        if not rows:
            note(f"The {split} split is empty: too few groups (--group-by), or no given rows.")
    files = {path for path in named if Path(path).is_file()}
    failed = (
        [skip for skip in dataset.skips() if skip.line is None and skip.path in files]
        if files
        else []
    )
    for skip in failed:
        note(str(skip))
    sys.exit(1 if failed else 0)
