"""``prufer export``."""

from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.console import note, progress
from prufer.errors import OptionError

_OWN_OPTIONS = {"deepcom": {"columns", "vocabulary_size"}, "code2seq": {"sample"}}


@click.command("export")
@click.argument("path", metavar="DIR")
@click.option("--output", "-o", type=Path, metavar="OUT", required=True, help="A new folder.")
@click.option("--format", "style", type=click.Choice([*_OWN_OPTIONS]), required=True)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="[NAME=]SCHEME[,OPTION=VALUE]...",
    help="deepcom: an encoder's input. May be repeated. [default: Hybrid-DeepCom's code and sbt]",
)
@click.option("--vocabulary-size", type=int, help="deepcom: its marks included. [default: 30000]")
@click.option("--sample", type=click.IntRange(1), help="code2seq: paths a row. [default: 1000]")
@options.workers
def command(path: str, output: Path, style: str, workers: int | None, **given: Any) -> None:
    """Write a dataset as the text files that DeepCom or code2seq read."""
    from prufer.corpus import Column, Dataset, export
    from prufer.corpus.report import spelled

    given = {name: value for name, value in given.items() if value not in (None, ())}
    if given.keys() - _OWN_OPTIONS[style]:
        raise OptionError("--column and --vocabulary-size are for deepcom, --sample for code2seq")
    if "columns" in given:
        given["columns"] = list(map(Column.from_text, given["columns"]))
    dataset, write = Dataset(path), export.to_deepcom if style == "deepcom" else export.to_code2seq
    with progress("Exporting") as report:
        write(dataset, output, workers=workers, progress=report, **given)
    note(f"Wrote {output}: {spelled(dataset.sizes)}")
