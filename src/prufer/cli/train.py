"""``prufer train``: a model from a built dataset."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prufer.cli.console import note, progress
from prufer.cli.options import together

if TYPE_CHECKING:
    from prufer.models import Settings

MODELS = (
    "Models: prufer, prufer-source, hybrid-deepcom, bfs-hybrid-deepcom, lexical, tl-codesum, "
    "code2seq, transformer, tree-transformer, prufer-transformer, retrieval."
)

FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)
device_option: Callable[[Any], Any] = click.option(
    "--device", help="cpu, cuda, cuda:1, mps. [default: a GPU, if any]"
)
beam_option: Callable[[Any], Any] = click.option(
    "--beam", type=int, help="The width of the search. [default: the run's]"
)

training_options: Callable[[Any], Any] = together(
    click.option("--size", default="laptop", show_default=True, help="laptop or paper."),
    click.option("--copy", is_flag=True, default=None, help="Copy words from the input."),
    click.option("--epochs", type=int, help="The most passes over the training split."),
    click.option(
        "--minutes",
        type=click.FloatRange(0, min_open=True),
        help="Train for this long, in place of a number of epochs.",
    ),
    click.option("--seed", type=int, help="Decides the first weights, the order and dropout."),
    click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Any setting."),
    device_option,
)
"""What `train` and `compare` share. All but the device go to `settings_from`."""


def settings_from(size: str, changes: tuple[str, ...], **named: Any) -> "Settings":
    """Turn the values of `training_options` into settings."""
    from prufer.models import Settings

    chosen = {name: value for name, value in named.items() if value is not None}
    for change in changes:
        name, _, value = change.partition("=")
        try:
            chosen[name] = json.loads(value.lower())
        except ValueError:
            chosen[name] = value
    return Settings.of(size, **chosen)


@click.command(epilog=MODELS)
@click.argument("dataset", type=FOLDER)
@click.option("--model", default="prufer", show_default=True, help="One of the models below.")
@click.option("-o", "--output", type=FOLDER, required=True, help="The run's folder.")
@training_options
def command(dataset: Path, model: str, output: Path, device: str | None, **options: Any) -> None:
    """Train a summarisation model. The same command resumes a run that was stopped."""
    from prufer.models import train

    settings = settings_from(**options)
    with progress("Training") as report:
        train(
            dataset,
            output,
            model=model,
            settings=settings,
            device=device,
            progress=report,
            note=note,
        )
