"""``prufer summarize``: a trained model on raw source."""

import sys
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.cli.train import FOLDER, device_option
from prufer.errors import PruferError


@click.command()
@click.argument("run", type=FOLDER)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--beam", type=int, help="The width of the search. [default: the run's]")
@options.together(device_option, options.language, options.workers, options.reading)
def command(
    run: Path, paths: tuple[str, ...], beam: int | None, device: str | None, **reading: Any
) -> None:
    """Write each function's place and summary, as JSON Lines.

    RUN is the folder of a trained model. A PATH is a file, a folder, a zip archive, or - for
    standard input.
    """
    from prufer.cli.tally import Tally
    from prufer.corpus.rows import json_line, write_rows
    from prufer.corpus.sources import shown
    from prufer.models import Summarizer

    summarizer, tally, fruitful = Summarizer(run, device=device, beam=beam), Tally(), set()

    def line(row: dict[str, Any]) -> bytes:
        fruitful.add(row["path"])
        return json_line(row)

    write_rows(map(line, summarizer.summarize_files(paths, on_skip=tally, **reading)), None)
    tally.close()
    if not fruitful:
        raise PruferError("nothing came out: no function was found that could be read")
    sys.exit(0 if (tally.paths - fruitful).isdisjoint(map(shown, paths)) else 1)
