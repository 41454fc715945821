"""A tree beside its sequences."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from rich.console import Console, ConsoleOptions, RenderResult

from prufer.draw import page, svg, terminal
from prufer.draw.view import view_of
from prufer.errors import OptionError
from prufer.files import PathLike, write_whole
from prufer.schemes.catalogue import SchemeOptions
from prufer.trees import Tree

DEFAULT_SCHEMES = ("syntactic", "context", "lossless")


class Drawing:
    """A tree with its integer Prüfer code and its tokens under some schemes.

    ``str`` gives it as plain text, ``rich.print`` in colour, and a notebook as a picture. If the
    tree was parsed with ``fields=True``, each node's field stands before its kind.

    schemes:
        The names of the schemes whose tokens are shown.
    title:
        A line to put above the drawing.
    source:
        The text from which the tree was parsed with ``spans=True``, to be shown with it.
    max_nodes:
        Of a larger tree, only the first nodes in pre-order are drawn, and the drawing says so.
    options:
        Those of `prufer.encode`, each for the schemes that take it. ``max_length`` defaults to
        four times ``max_nodes``.

    A wrong scheme or option, or a ``source`` that does not fit the tree, raises `OptionError`.

    >>> print(Drawing(Tree.from_nested(("sum", (("name", "x"),), "one")), ["sbt"]))
    0 sum          Prüfer code · 1 number
    ├─ 1 name x    0
    └─ 2 one
                   sbt · 12 tokens
                   ( sum ( x ) x ( one ) one ) sum
    """

    def __init__(
        self,
        tree: Tree,
        schemes: str | Iterable[str] = DEFAULT_SCHEMES,
        *,
        source: str | None = None,
        title: str = "",
        max_nodes: int = 500,
        **options: Unpack[SchemeOptions],
    ) -> None:
        names = [schemes] if isinstance(schemes, str) else list(schemes)
        self._view = view_of(tree, names, source, title, max_nodes, options)

    @property
    def left_out(self) -> list[str]:
        """A sentence for each part that was too long to be drawn whole."""
        return list(self._view.left_out)

    def to_svg(self) -> str:
        """Give a picture of the source, the tree and the sequences."""
        return svg.figure(self._view)

    def to_html(self) -> str:
        """Give one self-contained page, in which pointing at a token lights its node and source."""
        return page.page(self._view)

    def save(self, path: PathLike) -> None:
        """Write the picture or the page, by the ending of ``path``.

        An ending other than ``.svg`` and ``.html`` raises `OptionError`.

        >>> Drawing(Tree.from_nested(("f", "x"))).save("tree.svg")
        """
        ending = Path(path).suffix.lower()
        if ending not in (".svg", ".html"):
            raise OptionError(f"{path}: a drawing's name must end in .svg or .html")
        write_whole(path, (self.to_svg() if ending == ".svg" else self.to_html()).encode())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return terminal.lines(self._view, options.max_width)

    def __str__(self) -> str:
        return "\n".join(line.plain for line in terminal.lines(self._view, width=100))

    def _repr_svg_(self) -> str:
        return self.to_svg()
