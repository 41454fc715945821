"""``prufer evaluate``: a trained model's scores on a dataset."""

import json
from pathlib import Path
from typing import Any

import click

from prufer.cli.console import note, progress
from prufer.cli.score import json_option, meteor_option
from prufer.cli.train import FOLDER, beam_option, device_option
from prufer.errors import counted
from prufer.files import printable


@click.command()
@click.argument("run", type=FOLDER)
@click.argument("dataset", metavar="DIR", type=FOLDER)
@click.option(
    "--split",
    type=click.Choice(["test", "validation", "train"]),
    default="test",
    show_default=True,
    help="The split to score.",
)
@meteor_option
@beam_option
@device_option
@json_option
def command(run: Path, dataset: Path, as_json: bool, **options: Any) -> None:
    """Score a trained model on a dataset, in all and by language.

    RUN is the folder of a finished run. DIR is any dataset with the same target.
    """
    from prufer.metrics import TITLES
    from prufer.models import evaluate

    with progress("Evaluating") as report:
        result = evaluate(run, dataset, progress=report, **options)
    if (seen := result["seen_in_training"]) is None:
        note("This run does not record its training rows, so some of these may be among them.")
    elif seen:
        note(f"The run was trained on {seen:,} of the {counted(result['examples'], 'example')}.")
    if as_json:
        click.echo(json.dumps(result))
        return
    titles = {key: title for key, title in TITLES.items() if key in result}
    click.echo("  ".join([" " * 10, "Examples", *(f"{title:>7}" for title in titles.values())]))
    for language, scores in [("all", result), *result["languages"].items()]:
        cells = (f"{scores[key]:{max(len(title), 7)}.2f}" for key, title in titles.items())
        click.echo("  ".join([f"{printable(language):<10}", f"{scores['examples']:8,}", *cells]))
    click.echo(result["signature"])
