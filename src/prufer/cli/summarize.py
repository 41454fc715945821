"""``prufer summarize``: a trained model on raw source."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.train import FOLDER, beam_option, device_option
from prufer.errors import OptionError, PruferError
from prufer.files import check_output


@click.command()
@click.argument("run", type=FOLDER)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@beam_option
@click.option("--output", "-o", type=Path, metavar="FILE", help="A .jsonl file.")
@options.together(device_option, options.verbose, options.language, options.workers)
@options.together(options.gitignore, options.reading)
def command(
    run: Path,
    paths: tuple[str, ...],
    beam: int | None,
    output: Path | None,
    device: str | None,
    verbose: bool,
    **reading: Any,
) -> None:
    """Write each function's place and summary, as JSON Lines.

    RUN is the folder of a trained model. A PATH is a file, a folder, a zip archive, or - for
    standard input.
    """
    from prufer.cli.tally import Tally
    from prufer.inputs.sources import source_endings
    from prufer.models import Summarizer
    from prufer.rows.formats import is_parquet, json_line, write_rows

    if is_parquet(output):
        raise OptionError("summaries are written as JSON Lines; give -o a .jsonl file")
    check_output(output, paths, source_endings(reading["language"]))
    summarizer, tally = Summarizer(run, device=device, beam=beam), Tally(verbose=verbose)
    fruitful = set()

    def lines() -> Iterator[bytes]:
        for row in summarizer.summarize_files(paths, on_skip=tally, **reading):
            fruitful.add(row["path"])
            yield json_line(row)
        tally.close()
        if not fruitful:
            raise PruferError("nothing came out: no function was found that could be read")

    write_rows(lines(), output)
    sys.exit(int(tally.failed(paths, fruitful)))
