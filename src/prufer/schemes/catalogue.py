"""`encode` and `encode_batch`, and the table of schemes."""

from collections.abc import Iterable
from typing import Literal, TypedDict, Unpack

from prufer.errors import OptionError, TreeError
from prufer.schemes.context import CONTEXT
from prufer.schemes.layout import Options, Scheme
from prufer.schemes.lossless import LOSSLESS
from prufer.schemes.paths import PATHS
from prufer.schemes.sbt import SBT
from prufer.schemes.sequences import Sequences
from prufer.schemes.spelling import distinct, spell
from prufer.schemes.syntactic import SYNTACTIC, SYNTACTIC_LEAVES
from prufer.schemes.traversals import BFS, PREORDER
from prufer.schemes.vocabulary import Vocabulary
from prufer.trees import Forest, Tree
from prufer.trees.nodes import Nodes

SCHEMES: dict[str, Scheme] = {
    scheme.name: scheme
    for scheme in (LOSSLESS, SYNTACTIC, SYNTACTIC_LEAVES, CONTEXT, SBT, BFS, PREORDER, PATHS)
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


def find_scheme(scheme: str | Scheme) -> Scheme:
    """Look a scheme up by its name."""
    if isinstance(scheme, Scheme):
        return scheme
    if scheme not in SCHEMES:
        raise OptionError(f"there is no scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
    return SCHEMES[scheme]


def encode(
    tree: Tree, scheme: str | Scheme = "lossless", **options: Unpack[SchemeOptions]
) -> list[str]:
    """Give a tree's tokens under a scheme.

    ``labels`` is ``"text"`` (an inner node's kind, a leaf's text), ``"kind"`` or ``"both"``.
    ``subtokens`` replaces each text by its lower-cased words, and ``max_length`` keeps the first
    tokens only. ``paths`` also takes ``max_edges``, ``max_width``, ``sample`` and ``seed``.

    >>> tree = Tree.from_nested(("call", (("name", "getSize"),), "arguments"))
    >>> encode(tree, "preorder", subtokens=True)
    ['call', 'get', 'size', 'arguments']
    """
    if not isinstance(tree, Tree):
        raise TreeError(
            f"encode takes a Tree, not a {type(tree).__name__}: "
            "prufer.parse makes one from source code, and encode_batch takes many"
        )
    scheme = find_scheme(scheme)
    ids, _, words, _, _ = spell(tree, scheme, scheme.options(**options) if options else _DEFAULTS)
    return [words[i] for i in ids.tolist()]


def encode_batch(
    forest: Forest | Tree | Iterable[Tree],
    scheme: str | Scheme = "lossless",
    *,
    vocabulary: Vocabulary | None = None,
    nodes: bool = False,
    **options: Unpack[SchemeOptions],
) -> Sequences:
    """Give the tokens of all trees at once, with the options of `encode`.

    The ids refer to the batch's own vocabulary, unless a fitted ``vocabulary`` is passed. With
    ``nodes=True``, ``batch.nodes`` gives the node that each token stands for.
    """
    scheme = find_scheme(scheme)
    trees = forest if isinstance(forest, Nodes) else Forest(forest)
    spelled = distinct(spell(trees, scheme, scheme.options(**options), nodes=nodes))
    own = Vocabulary._unfitted(spelled.words)
    batch = Sequences(spelled.ids, spelled.offsets, own, spelled.nodes if nodes else None)
    return batch if vocabulary is None else vocabulary.apply(batch)
