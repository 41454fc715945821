"""``prufer encode``."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.console import progress
from prufer.errors import PruferError
from prufer.files import check_output


@click.command("encode")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--scheme",
    "-s",
    "schemes",
    multiple=True,
    metavar="[NAME=]SCHEME[,OPTION=VALUE]...",
    help=f"Any of {', '.join(options.SCHEME_NAMES)}. May be repeated. [default: lossless]",
)
@click.option("--unit", type=click.Choice(["file", "function"]), default="file", show_default=True)
@options.spelling
@click.option("--output", "-o", type=Path, metavar="FILE", help="A .jsonl or .parquet file.")
@options.together(
    options.verbose, options.language, options.workers, options.gitignore, options.parsing
)
def command(
    paths: tuple[str, ...],
    schemes: tuple[str, ...],
    unit: str,
    labels: str,
    subtokens: bool,
    max_length: int | None,
    output: Path | None,
    verbose: bool,
    language: str | None,
    workers: int | None,
    gitignore: bool,
    **parsing: Any,
) -> None:
    """Turn source code or plain trees into token sequences.

    A PATH is a file, a folder, a zip archive, a .jsonl file of plain trees, or - for standard
    input. Each file or function gives one row, as JSON Lines on standard output unless -o is given.
    """
    from prufer.adapters.settings import ParseSettings
    from prufer.cli.tally import Tally
    from prufer.inputs.sources import find_files, source_endings
    from prufer.rows.columns import Column
    from prufer.rows.formats import is_parquet, write_rows
    from prufer.rows.jobs import EncodeJob

    shared = {"labels": labels, "subtokens": subtokens, "max_length": max_length}
    columns = [Column.from_text(text, **shared) for text in dict.fromkeys(schemes or ["lossless"])]
    job = EncodeJob(columns, ParseSettings(**parsing), unit, language, is_parquet(output))
    check_output(output, paths, source_endings(language))
    tally, fruitful = Tally(verbose=verbose), set()
    files = list(find_files(paths, source_endings(job.language), tally, gitignore=gitignore))

    def rows() -> Iterator[Any]:
        done, total = 0, sum(file.size for file in files)
        with progress("Encoding", quiet=not output and sys.stdout.isatty()) as report:
            for result in job.run(files, workers):
                for skip in result.skips:
                    tally(skip)
                fruitful.update(result.paths)
                report(done := done + result.size, total)
                if result.rows:
                    yield result.data
        tally.close()
        if not fruitful:
            raise PruferError(f"nothing came out: no {unit} was found that could be encoded")

    write_rows(rows(), output)
    # A function that does not parse costs that function alone, but a plain tree is its own input.
    sys.exit(int(tally.failed(paths, fruitful if unit == "function" else set())))
