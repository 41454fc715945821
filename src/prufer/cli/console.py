"""What commands say on standard error: notes and progress."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from prufer.files import printable


def note(message: str) -> None:
    """Write a line to standard error, with any control characters spelled out."""
    click.echo(printable(message), err=True)


@contextmanager
def progress(description: str, *, quiet: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Give ``report(done, total)``, which moves a bar if standard error is a terminal."""
    if quiet or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without a thread of its own to redraw it, the bar lets workers be forked.
    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False
    )
    task, drawn = bar.add_task(description, total=None), 0.0

    def report(done: int, total: int) -> None:
        nonlocal drawn
        if due := time.monotonic() > drawn + 0.1:
            drawn = time.monotonic()
        bar.update(task, completed=done, total=total, refresh=due)

    with bar:
        yield report
