"""``prufer score``: predicted summaries against their references."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from prufer.cli import options

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

meteor_option: Callable[[Any], Any] = click.option(
    "--meteor/--no-meteor", default=None, help="Require or omit METEOR. [default: if installed]"
)
json_option: Callable[[Any], Any] = click.option(
    "--json", "as_json", is_flag=True, help="Write one JSON object."
)


@click.command()
@click.argument("predictions", type=_FILE)
@click.argument("references", type=_FILE)
@click.option("--tokenize", is_flag=True, help="Use the summary tokeniser, not white space.")
@click.option("--names", is_flag=True, help="Add subtoken precision, recall and F1.")
@meteor_option
@click.option("--intervals", is_flag=True, help="Add 95% intervals, by bootstrap.")
@click.option(
    "--against", type=_FILE, help="A baseline's predictions: adds intervals and p-values."
)
@options.encoding
@json_option
def command(
    predictions: Path,
    references: Path,
    tokenize: bool,
    names: bool,
    meteor: bool | None,
    intervals: bool,
    against: Path | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score summaries against references.

    Both files have one summary a line. Lines are paired by place, or by id if they have the form
    id<TAB>text.
    """
    from prufer import metrics

    ours, theirs = str(predictions), f"the baseline {against}" if against else None
    files = {ours: predictions} | ({theirs: against} if theirs and against else {})
    wanted, *texts = metrics.read_paired(references, *files.values(), encoding=encoding)
    systems = dict(zip(files, texts, strict=True))
    scored = metrics.score_systems(systems, wanted, tokenize=tokenize, meteor=meteor, names=names)
    scores = scored[ours]
    result: dict[str, Any] = {**scores, "signature": scores.signature}
    cells = {name: f"{value:.2f}" for name, value in scores.items()}
    if intervals or against:
        estimates = metrics.paired_bootstrap(scored, baseline=theirs)[ours]
        result["bootstrap"] = {name: dataclasses.asdict(e) for name, e in estimates.items()}
        cells = {name: str(estimate) for name, estimate in estimates.items()}
        if theirs:
            result["baseline"] = dict(scored[theirs])
            for name, value in scored[theirs].items():
                cells[name] += f"  against {value:.2f}, p = {estimates[name].p_value:.3f}"
    if as_json:
        click.echo(json.dumps(result))
        return
    for name, cell in cells.items():
        click.echo(f"{metrics.TITLES[name]:<16}{cell}")
    click.echo(scores.signature)
