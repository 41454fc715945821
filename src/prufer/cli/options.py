"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

SCHEME_NAMES = (
    "lossless",
    "syntactic",
    "syntactic-leaves",
    "context",
    "sbt",
    "xsbt",
    "bfs",
    "preorder",
    "paths",
)
"""Listed here so that ``--help`` need not import numba."""

language = click.option(
    "--language",
    "-l",
    metavar="NAME",
    help="Read named files as this language, and find only its files in folders.",
)
encoding = click.option("--encoding", metavar="NAME", help="The text encoding. [default: detected]")
workers = click.option(
    "--workers", "-j", type=click.IntRange(1), help="Processes to use. [default: all cores]"
)
gitignore = click.option(
    "--gitignore/--no-gitignore",
    default=True,
    help="Leave out what .gitignore names. [default: on]",
)
concrete = click.option(
    "--concrete", is_flag=True, help="Keep comments and layout, so that trees give the source back."
)
verbose = click.option("--verbose", "-v", is_flag=True, help="Name every input that is skipped.")


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    """Make one decorator of several."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading: Callable[[Any], Any] = together(
    encoding,
    click.option(
        "--max-bytes",
        type=click.IntRange(1),
        default=16_000_000,
        show_default=True,
        help="Refuse a larger source.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0),
        metavar="SECONDS",
        help="Give up on a source after this long. [default: 10, and 2 per MB]",
    ),
)
spelling: Callable[[Any], Any] = together(
    click.option(
        "--labels",
        type=click.Choice(["text", "kind", "both"]),
        default="text",
        show_default=True,
        help="What is written for a node.",
    ),
    click.option("--subtokens", is_flag=True, help="Replace each text by its lower-cased words."),
    click.option("--max-length", type=click.IntRange(0), help="Keep this many tokens at most."),
)
parsing: Callable[[Any], Any] = together(
    click.option(
        "--parser",
        type=click.Choice(["tree-sitter", "javalang"]),
        default="tree-sitter",
        show_default=True,
        help="javalang gives the paper's tree, for Java 8.",
    ),
    click.option("--placeholders", is_flag=True, help="Write literals as <NUM>, <STR> and <BOOL>."),
    click.option("--keep-errors", is_flag=True, help="Keep trees that have syntax errors."),
    reading,
)
"""The fields of `prufer.adapters.settings.ParseSettings`."""
