"""``prufer compare``: the paper's experiment."""

from pathlib import Path
from typing import Any

import click

from prufer.cli.console import note, progress
from prufer.cli.train import FOLDER, MODELS, settings_from, training_options


@click.command(epilog=f"{MODELS} A name may be followed by +copy and +exemplar.")
@click.argument("dataset", type=FOLDER)
@click.option("-o", "--output", type=FOLDER, required=True, help="For the runs and the report.")
@click.option("--model", "models", multiple=True, help="Give it once a model. [default: all]")
@click.option("--baseline", help="What p-values refer to. [default: prufer, or the first]")
@click.option(
    "--split",
    type=click.Choice(["test", "validation"]),
    default="test",
    show_default=True,
    help="The split to score. Tune on validation.",
)
@click.option("--seeds", default=1, show_default=True, help="Train each model this many times.")
@click.option(
    "--by-group/--by-example",
    default=None,
    help="What the intervals resample. [default: whole groups if there are several seeds]",
)
@click.option("--no-meteor", is_flag=True, help="Leave METEOR out, even if it is installed.")
@training_options
def command(
    dataset: Path,
    output: Path,
    models: tuple[str, ...],
    baseline: str | None,
    split: str,
    seeds: int,
    by_group: bool | None,
    no_meteor: bool,
    device: str | None,
    **options: Any,
) -> None:
    """Train models with equal budgets, and compare them. The same command resumes."""
    from prufer.models import PRESETS, compare

    settings = settings_from(**options)
    with progress("Comparing") as report:
        compare(
            dataset,
            output,
            models=models or tuple(PRESETS),
            settings=settings,
            split=split,
            baseline=baseline,
            seeds=seeds,
            by_group=by_group,
            meteor=False if no_meteor else None,
            device=device,
            progress=report,
            note=note,
        )
    click.echo((output / "report.md").read_text("utf-8"), nl=False)
