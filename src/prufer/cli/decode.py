"""``prufer decode``."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from prufer.cli import options
from prufer.errors import OptionError, PruferError
from prufer.files import check_output


@click.command("decode")
@click.argument("path", metavar="FILE")
@click.option(
    "--column",
    metavar="NAME",
    help="The field to decode. [default: lossless, or ids with --tokenizer]",
)
@click.option("--tokenizer", type=Path, metavar="FILE", help="Decode the ids that this one gave.")
@click.option("--text", is_flag=True, help="Give the source of rows from encode --concrete.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="A .jsonl file.")
@options.encoding
def command(path: str, output: Path | None, **given: Any) -> None:
    """Turn lossless token rows back into trees.

    FILE is JSON Lines, Parquet, or - for standard input. Each tree is written as one line of JSON,
    with its place, parents, kinds and texts; `prufer encode` reads such lines. With --text, a
    line has the place and the text.
    """
    from prufer.cli.tally import Tally
    from prufer.inputs.sources import named_file
    from prufer.rows.formats import is_parquet, write_rows
    from prufer.rows.plain import decode_rows

    if is_parquet(output):
        raise OptionError("trees are written as JSON Lines; give -o a .jsonl file")
    check_output(output, [path, given["tokenizer"]])
    tally = Tally()

    def lines() -> Iterator[bytes]:
        line = b""
        for line in decode_rows(named_file(path), tally, **given):
            yield line
        tally.close()
        if not line:
            raise PruferError("nothing came out: no row could be decoded")

    write_rows(lines(), output)
    sys.exit(1 if tally.skipped else 0)
