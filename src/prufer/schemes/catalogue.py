"""`encode` and `encode_batch`, and the table of schemes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypedDict, Unpack

from prufer.errors import OptionError, TreeError
from prufer.schemes.context import CONTEXT
from prufer.schemes.layout import Options, Scheme
from prufer.schemes.lossless import LOSSLESS
from prufer.schemes.paths import PATHS
from prufer.schemes.sbt import SBT
from prufer.schemes.sequences import Sequences
from prufer.schemes.spelling import compacted, spell
from prufer.schemes.syntactic import SYNTACTIC, SYNTACTIC_LEAVES
from prufer.schemes.traversals import BFS, PREORDER
from prufer.schemes.vocabulary import Vocabulary
from prufer.schemes.xsbt import XSBT
from prufer.trees import Forest, Tree
from prufer.trees.nodes import Nodes
from prufer.trees.strings import looked_up

SCHEMES: dict[str, Scheme] = {
    scheme.name: scheme
    for scheme in (LOSSLESS, SYNTACTIC, SYNTACTIC_LEAVES, CONTEXT, SBT, XSBT, BFS, PREORDER, PATHS)
}
_DEFAULTS = Options()


class SchemeOptions(TypedDict, total=False):
    """The keyword options of `encode` and `encode_batch`."""

    labels: Literal["text", "kind", "both"]
    subtokens: bool
    max_length: int | None
    max_edges: int
    max_width: int
    sample: int | None
    seed: int
    escape: bool


def find_scheme(scheme: str | Scheme) -> Scheme:
    """Look a scheme up by its name."""
    if isinstance(scheme, Scheme):
        return scheme
    if scheme not in SCHEMES:
        raise OptionError(f"there is no scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
    return SCHEMES[scheme]


def require_tree(tree: Tree) -> Tree:
    """Refuse anything but one tree as the argument of an ``encode``."""
    if not isinstance(tree, Tree):
        raise TreeError(
            f"encode takes a Tree, not a {type(tree).__name__}: "
            "prufer.parse makes one from source code, and encode_batch takes many"
        )
    return tree


def encode(
    tree: Tree, scheme: str | Scheme = "lossless", **options: Unpack[SchemeOptions]
) -> list[str]:
    """Give the tokens of a ``tree`` under a ``scheme``, whose names are the keys of `SCHEMES`.

    labels:
        ``"text"`` writes an inner node's kind and a leaf's text, ``"kind"`` only kinds, and
        ``"both"`` each node's kind and then its text.
    subtokens:
        Replace each text by its lower-cased words.
    max_length:
        Keep only the first tokens.
    max_edges, max_width, sample, seed, escape:
        For ``paths``: which paths there are, how many are drawn, and whether a bar within a kind
        is percent-encoded.

    An unknown scheme, or an option that it does not take, raises `OptionError`; ``lossless`` takes
    none. More than 50 million tokens raise `LimitError`.

    >>> tree = Tree.from_nested(("call", (("name", "getSize"),), "arguments"))
    >>> encode(tree, "preorder", subtokens=True)
    ['call', 'get', 'size', 'arguments']
    """
    scheme = find_scheme(scheme)
    spelled = spell(require_tree(tree), scheme, scheme.options(**options) if options else _DEFAULTS)
    return looked_up(spelled.words, spelled.ids)


def encode_batch(
    forest: Forest | Tree | Iterable[Tree],
    scheme: str | Scheme = "lossless",
    *,
    vocabulary: Vocabulary | None = None,
    nodes: bool = False,
    **options: Unpack[SchemeOptions],
) -> Sequences:
    """Give the tokens of each tree of a ``forest``, with the options and errors of `encode`.

    The ids refer to the batch's own vocabulary, unless a fitted ``vocabulary`` is passed. With
    ``nodes=True``, ``batch.nodes`` gives the node that each token stands for, and
    ``batch.gather`` works.

    >>> batch = encode_batch([Tree.from_nested(("f", "x")), Tree.from_nested("y")], "xsbt")
    >>> batch, batch[0]
    (<2 sequences, 4 tokens>, ['<f>', 'x', '</f>'])
    """
    scheme = find_scheme(scheme)
    trees = forest if isinstance(forest, Nodes) else Forest(forest)
    spelled = compacted(spell(trees, scheme, scheme.options(**options), nodes=nodes))
    batch = Sequences(spelled.ids, spelled.offsets.copy(), Vocabulary.unchecked(spelled.words))
    if nodes:
        batch = replace(batch, nodes=spelled.nodes, tree_offsets=trees.offsets.copy())
    return batch if vocabulary is None else vocabulary.apply(batch)
