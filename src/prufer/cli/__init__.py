"""The ``prufer`` command. Each module here is one command, and imports its work only when run."""

import functools
import importlib
import sys
import warnings
from typing import Any

import click

from prufer.cli.console import note
from prufer.errors import OptionError, PruferError

COMMANDS = (
    "encode",
    "decode",
    "fit",
    "show",
    "dataset",
    "stats",
    "export",
    "train",
    "summarize",
    "evaluate",
    "compare",
    "score",
    "names",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"prufer.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                once = functools.cache(note)  # Python forgets what it showed when a filter changes
                warnings.showwarning = lambda message, *_, **__: once(f"Warning: {message}")
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (PruferError, OSError) as error:
            note(f"Error: {error}")
            sys.exit(2 if isinstance(error, OptionError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="prufer-trees")
def main() -> None:
    """Turn syntax trees, and any other trees, into sequences for machine learning."""
