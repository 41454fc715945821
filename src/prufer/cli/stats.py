"""``prufer stats``."""

import json
from pathlib import Path

import click

from prufer.cli import options
from prufer.cli.console import progress
from prufer.errors import counted

_SPLITS = ("train", "validation", "test")
_LENGTH = click.IntRange(1, 10**9)


@click.command("stats")
@click.argument("path", metavar="DIR")
@click.option(
    "--scheme",
    "-s",
    "schemes",
    metavar="COLUMN",
    multiple=True,
    help="Such as sbt, or ast=sbt,labels=kind. May be repeated. "
    "[default: syntactic-leaves, context, lossless, sbt and bfs]",
)
@click.option(
    "--split", "splits", multiple=True, type=click.Choice(_SPLITS), help="[default: all three]"
)
@click.option(
    "--under", type=_LENGTH, default=200, show_default=True, help="Count what is shorter."
)
@click.option(
    "--summary-under", type=_LENGTH, default=30, show_default=True, help="The same for summaries."
)
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Draw histograms: .svg or .png.")
@options.workers
def command(
    path: str,
    schemes: tuple[str, ...],
    splits: tuple[str, ...],
    under: int,
    summary_under: int,
    as_json: bool,
    output: Path | None,
    workers: int | None,
) -> None:
    """Give the lengths of a dataset's code, summaries and sequences.

    They are true lengths even where a stored column is cut.
    """
    from prufer.corpus import Column, Dataset, stats
    from prufer.corpus.report import spelled

    if output:
        from prufer.draw import charts

        charts.chart_format(output)  # refuse a wrong name before the work
    columns = list(map(Column.from_text, dict.fromkeys(schemes))) or stats.DEFAULT_COLUMNS
    dataset = Dataset(path)
    sizes = {split: dataset.sizes[split] for split in splits or _SPLITS}
    with progress("Counting") as report:
        lengths = stats.lengths(dataset, columns, splits=[*sizes], workers=workers, progress=report)
    limits = dict.fromkeys(lengths, under) | {stats.SUMMARY: summary_under}
    rows = {name: stats.Statistics.of(lengths[name], under=limits[name]) for name in lengths}
    if output:
        charts.save_chart(charts.histograms(lengths, limits), output)
    if as_json:
        click.echo(
            json.dumps({"rows": sizes, "lengths": {k: v._asdict() for k, v in rows.items()}})
        )
    else:
        click.echo(f"{counted(sum(sizes.values()), 'row')}: {spelled(sizes)}\n")
        click.echo(stats.as_text(rows))
