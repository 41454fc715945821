"""``prufer score``: predicted summaries against their references."""

import dataclasses
import io
import json
from pathlib import Path
from typing import Any

import click

from prufer.files import read_text

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("predictions", type=_FILE)
@click.argument("references", type=_FILE)
@click.option("--tokenize", is_flag=True, help="Use the summary tokeniser, not white space.")
@click.option(
    "--meteor/--no-meteor", default=None, help="Require or omit METEOR. [default: if installed]"
)
@click.option("--intervals", is_flag=True, help="Add 95% intervals, by bootstrap.")
@click.option(
    "--against", type=_FILE, help="A baseline's predictions: adds intervals and p-values."
)
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def command(
    predictions: Path,
    references: Path,
    tokenize: bool,
    meteor: bool | None,
    intervals: bool,
    against: Path | None,
    as_json: bool,
) -> None:
    """Score summaries against references. Both files have one summary a line."""
    from prufer import metrics

    ours, theirs = str(predictions), f"the baseline {against}" if against else None
    systems = {ours: _lines(predictions)}
    if against and theirs:
        systems[theirs] = _lines(against)
    scored = metrics.score_systems(systems, _lines(references), tokenize=tokenize, meteor=meteor)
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


def _lines(path: Path) -> list[str]:
    # str.splitlines would also break at form feeds and U+2028, and so shift the pairs.
    return list(io.StringIO(read_text(path), newline=None))
