"""``prufer fit``."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from prufer.cli import options
from prufer.cli.console import note, progress
from prufer.errors import OptionError, PruferError
from prufer.files import check_output

if TYPE_CHECKING:
    from prufer.trees import Forest


@click.command("fit")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--output", "-o", type=Path, metavar="FILE", required=True, help="A .json file.")
@click.option("--size", default=16_000, show_default=True, help="The number of ids.")
@click.option(
    "--reserved", multiple=True, metavar="NAME", help="Keep an id for a mark. May be repeated."
)
@click.option("--unit", type=click.Choice(["file", "function"]), default="file", show_default=True)
@options.together(
    options.verbose,
    options.language,
    options.workers,
    options.gitignore,
    options.concrete,
    options.parsing,
)
def command(
    paths: tuple[str, ...],
    output: Path,
    size: int,
    reserved: tuple[str, ...],
    unit: str,
    verbose: bool,
    language: str | None,
    workers: int | None,
    gitignore: bool,
    **parsing: Any,
) -> None:
    """Learn a tokenizer, which gives every tree few ids and the tree back.

    A PATH is anything that `prufer encode` reads, or a dataset, of which only the training split
    is read. `prufer encode --tokenizer FILE` uses the result.
    """
    from prufer import Tokenizer
    from prufer.adapters.settings import ParseSettings
    from prufer.cli.tally import Tally
    from prufer.corpus.dataset import Dataset
    from prufer.corpus.forests import is_dataset, training_forests
    from prufer.inputs.sources import source_endings
    from prufer.rows.jobs import spared
    from prufer.rows.pipeline import Pipeline

    datasets = [path for path in paths if is_dataset(path)]
    sources = [path for path in paths if path not in datasets]
    if datasets:
        _refuse_given(
            ["language", *parsing], f"{datasets[0]} is a dataset, which is parsed already"
        )
    check_output(output, datasets)
    check_output(output, sources, source_endings(language))
    settings = ParseSettings(**parsing)
    pipeline = Pipeline(
        settings=settings, unit=unit, language=language, workers=workers, gitignore=gitignore
    )
    tally = Tally(verbose=verbose)
    fruitful: set[Any] = set()

    def forests(report: Callable[[int, int], None]) -> Iterator["Forest"]:
        for path in datasets:
            yield from training_forests(Dataset(path), workers=workers, progress=report)
            fruitful.add(path)
        for forest, places in pipeline.forests(sources, tally, report):
            fruitful.update(place.path for place in places)
            yield forest
        tally.close()
        if not fruitful:
            raise PruferError("nothing came out: no tree was found to fit on")

    # The bar fills once as the input is read, and once more as the merges are learned.
    with progress("Fitting") as report:
        tokenizer = Tokenizer.fit(forests(report), size, reserved, progress=report)
    tokenizer.save(output)
    if len(tokenizer) < size:
        note(f"The tokenizer has {len(tokenizer):,} ids, since nothing was left to merge.")
    sys.exit(int(tally.failed(sources, spared(fruitful, {"unit": unit}))))


def _refuse_given(names: list[str], reason: str) -> None:
    context = click.get_current_context()
    for name in names:
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise OptionError(f"{reason}, so --{name.replace('_', '-')} does not apply")
