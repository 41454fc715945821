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
@click.option(
    "--tokenizer",
    type=Path,
    metavar="FILE",
    help="Write the ids that this tokenizer gives. Without -s, write no tokens.",
)
@options.concrete
@click.option("--output", "-o", type=Path, metavar="FILE", help="A .jsonl or .parquet file.")
@options.together(
    options.verbose, options.language, options.workers, options.gitignore, options.parsing
)
def command(
    paths: tuple[str, ...],
    schemes: tuple[str, ...],
    output: Path | None,
    verbose: bool,
    **given: Any,
) -> None:
    """Turn source code or plain trees into token sequences.

    A PATH is a file, a folder, a zip or tar archive, a .jsonl file of plain trees, or - for
    standard input. Each file or function gives one row, as JSON Lines on standard output unless -o
    is given.
    """
    from prufer.cli.tally import Tally
    from prufer.inputs.sources import source_endings
    from prufer.rows.formats import is_parquet, json_lines, unchanged, write_rows
    from prufer.rows.jobs import encoded_rows, spared

    finish: Any = unchanged if is_parquet(output) else json_lines
    check_output(output, [*paths, given["tokenizer"]], source_endings(given["language"]))
    tally, fruitful = Tally(verbose=verbose), set()

    def parts() -> Iterator[Any]:
        with progress("Encoding", quiet=not output and sys.stdout.isatty()) as report:
            for rows in encoded_rows(
                paths, schemes or None, finish, tally, progress=report, **given
            ):
                fruitful.update(rows.paths)
                yield rows.data
        tally.close()
        if not fruitful:
            unit = given["unit"]
            raise PruferError(f"nothing came out: no {unit} was found that could be encoded")

    write_rows(parts(), output)
    sys.exit(int(tally.failed(paths, spared(fruitful, given))))
