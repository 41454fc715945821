"""``prufer show``."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

import click

from prufer.cli import options
from prufer.cli.console import note
from prufer.errors import OptionError, PruferError, counted
from prufer.files import check_output

if TYPE_CHECKING:
    from prufer.inputs.skips import Skip
    from prufer.inputs.sources import InputFile
    from prufer.rows.formats import Place
    from prufer.trees import Tree

    Found = Iterator[tuple[Place, Tree, str | None]]


@click.command("show")
@click.argument("path", metavar="FILE")
@click.option("--output", "-o", type=Path, metavar="FILE", help="A .svg picture or a .html page.")
@click.option(
    "--scheme",
    "-s",
    "schemes",
    multiple=True,
    type=click.Choice(options.SCHEME_NAMES),
    default=("syntactic", "context", "lossless"),
    show_default=True,
    help="May be repeated.",
)
@click.option("--function", "-f", "name", metavar="NAME", help="Show the function of this name.")
@click.option(
    "--line", type=click.IntRange(1), help="Show the function, or plain tree, at this line."
)
@click.option(
    "--unit",
    type=click.Choice(["auto", "file", "function"]),
    default="auto",
    show_default=True,
    help="auto takes a source that is one function as a function.",
)
@click.option("--max-nodes", default=500, show_default=True, help="Draw this many nodes at most.")
@click.option("--fields", is_flag=True, help="Show each node's role in its parent.")
@options.together(options.spelling, options.language, options.concrete, options.parsing)
def command(
    path: str,
    output: Path | None,
    schemes: tuple[str, ...],
    name: str | None,
    line: int | None,
    unit: str,
    max_nodes: int,
    language: str | None,
    **parsing: Any,
) -> None:
    """Draw a tree beside its sequences.

    FILE is source code, or plain trees as lines of JSON with parents, kinds and texts. - reads
    standard input, as source code if --language is given.
    """
    from rich.console import Console

    from prufer.draw import Drawing
    from prufer.inputs.sources import STDIN, named_file
    from prufer.rows.plain import PLAIN_TREES

    if unit == "file" and (name or line):
        raise OptionError("--function and --line choose a function, so not with --unit file")
    check_output(output, [path])
    file = named_file(path)
    spelling = {option: parsing.pop(option) for option in ("labels", "subtokens", "max_length")}
    if not language and (path == STDIN or path.lower().endswith(PLAIN_TREES)):
        found = _plain_trees(file, parsing["encoding"])
    else:
        found = _syntax_trees(file, language, "function" if name or line else unit, parsing)
    place, tree, source = _choose(found, file.path, name, line)
    title = "standard input" if place.path == STDIN else PurePath(place.path or "").name
    drawing = Drawing(
        tree,
        schemes,
        source=source,
        title=" · ".join(filter(None, (title, place.name))),
        max_nodes=max_nodes,
        **spelling,
    )
    if output:
        drawing.save(output)
    else:
        Console(file=click.open_file("-", "w", "utf-8")).print(drawing, soft_wrap=True)
    if drawing.left_out:
        said = drawing.left_out if output else []
        note(" ".join([*said, "--function shows a part; --max-nodes and --max-length show more."]))


def _plain_trees(file: "InputFile", encoding: str | None) -> "Found":
    from prufer.rows.plain import plain_trees

    skips: list[Skip] = []
    for place, tree in plain_trees(file, encoding, skips.append):
        if skips:
            break
        yield place, tree, None
    if skips:
        raise PruferError(str(skips[0]))


def _syntax_trees(
    file: "InputFile", language: str | None, unit: Any, parsing: dict[str, Any]
) -> "Found":
    from prufer import parse, parse_functions
    from prufer.adapters.settings import ParseSettings
    from prufer.rows.formats import Place

    try:
        source, record = file.source(language, ParseSettings(**parsing))
        if unit != "function":
            tree = parse(source.text, record, unit=unit, spans=True, **parsing)
            yield Place(file.path, record.name, None, 1, 1), tree, source.text
            return
        functions = parse_functions(source.text, record, on_error="report", spans=True, **parsing)
    except PruferError as error:
        raise error.within(file.path) from None
    if faults := functions.errors:
        note(f"{file.path}: left out {counted(len(faults), 'faulty part')}, from {faults[0]}")
    for name, lines, tree in zip(functions.names, functions.lines, functions, strict=True):
        yield Place(file.path, record.name, name, *lines), tree, source.text


def _choose(
    found: "Found", path: str, name: str | None, line: int | None
) -> "tuple[Place, Tree, str | None]":
    """Give the innermost tree at a line, or else the first, saying so if there are others."""
    named = (one for one in found if name in (None, one[0].name))
    if line:
        at_line = [
            one for one in named if (one[0].start_line or 0) <= line <= (one[0].end_line or 0)
        ]
        chosen = at_line[-1:]
    else:
        chosen = list(islice(named, 2))
    if not chosen:
        what = f"function {name}" if name else "function or plain tree"
        raise PruferError(f"{path}: found no {what}{f' at line {line}' if line else ''} to show")
    for place, *_ in chosen[1:]:
        note(
            f"{path}: this is the first of several, and the next starts at line "
            f"{place.start_line}; choose with --function or --line"
        )
    return chosen[0]
