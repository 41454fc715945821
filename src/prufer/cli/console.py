"""What commands say on standard error: notes and progress."""

import sys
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

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
