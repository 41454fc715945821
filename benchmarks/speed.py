"""The table of docs/benchmarks.md: each job against a peer, in one run.

    python benchmarks/speed.py --methods tl-codesum/test.token.code --folder java.base

Without --methods, the folder's own methods are used.
"""

import argparse
import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import igraph
import plain
import tree_sitter
import tree_sitter_java
from publish import publish
from timing import PRUFER, TABLE, command, each, faster, near

import prufer
from prufer import codec

HERE = Path(__file__).parent
BARE = "a bare tree-sitter parse"
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))


def codec_rows(_):
    for n, times in ((10**4, 50), (10**6, 1)):
        # Different trees, or the processor would learn one tree's branches by heart.
        trees = list(codec.random_trees(times, n, seed=0))
        _codec_pair(f"{times} × {n:,} nodes", trees)
    trees = codec.random_trees(5000, 100, seed=0)
    _codec_pair("100 nodes, a call a tree", list(trees))
    _codec_pair("100 nodes, 5,000 in a batch", trees, batch=True)


def _codec_pair(what, trees, batch=False):
    graphs = [igraph.Graph(edges.tolist()) for edges in trees]
    codes = codec.encode_batch(trees)
    lists = codes.tolist()
    assert graphs[0].to_prufer() == lists[0]
    encode = partial(codec.encode_batch, trees) if batch else each(codec.encode, trees)
    decode = partial(codec.decode_batch, codes) if batch else each(codec.decode, list(codes))
    faster(f"Codec, encode, {what}", "igraph", encode, each(igraph.Graph.to_prufer, graphs))
    faster(f"Codec, decode, {what}", "igraph", decode, each(igraph.Graph.Prufer, lists))


def method_rows(arguments):
    methods = _methods(arguments)
    data = [method.encode() for method in methods]

    def ours(workers=1):
        forest = prufer.parse_batch(methods, "java", workers=workers)
        for scheme in ("syntactic-leaves", "context"):
            prufer.encode_batch(forest, scheme, subtokens=True)

    def glued():
        for column in zip(*map(plain.javalang_networkx, methods), strict=True):
            plain.as_ids(column)

    work = f"{len(methods):,} methods → `syntactic-leaves` and `context` ids"
    faster(work, "javalang + networkx", ours, glued, rounds=2)
    faster(
        "The same on two cores, pool warm", "javalang + networkx", partial(ours, 2), glued, rounds=2
    )
    near("The same on one core", BARE, ours, each(parser.parse, data))
    near(
        "`parse`, then `encode` as SBT, a call a method",
        "a recursive tree-sitter walk",
        each(lambda method: prufer.encode(prufer.parse(method, "java"), "sbt"), methods),
        each(lambda method: plain.sitter_sbt(parser.parse(method.encode()).root_node, []), methods),
    )
    ours = partial(prufer.parse_batch, methods, "java", parser="javalang")
    near(
        "The javalang adapter",
        "javalang's parse",
        ours,
        each(plain.javalang_member, methods),
        rounds=2,
    )


def scheme_rows(arguments):
    forest = prufer.parse_batch(_methods(arguments), "java")
    lists = [(tree.parents.tolist(), tree.kinds, tree.texts) for tree in forest]
    for scheme in ("syntactic", "sbt", "xsbt", "bfs", "lossless"):
        slow, fast = getattr(plain, scheme), partial(prufer.encode_batch, forest, scheme)
        assert fast() == [slow(*tree) for tree in lists]
        job = lambda: plain.as_ids(slow(*tree) for tree in lists)  # noqa: B023, E731
        faster(f"`{scheme}` ids of a parsed forest", "plain Python", fast, job)


def file_rows(arguments):
    files = [path.read_bytes() for path in sorted(arguments.folder.rglob("*.java"))]

    def whole(scheme):
        prufer.encode_batch(prufer.parse_batch(files, "java", unit="file"), scheme)

    for scheme in ("lossless", "sbt"):
        work = f"{len(files):,} whole files → `{scheme}` ids"
        near(work, BARE, partial(whole, scheme), each(parser.parse, files), rounds=2)

    def paths(sources):
        functions = (
            prufer.parse_functions(source, "java", on_error="report") for source in sources
        )
        prufer.encode_batch(prufer.Forest(functions), "paths")

    util = [path.read_bytes() for path in arguments.folder.glob("java/util/**/*.java")] or files
    near(
        "`paths` of each method in `java/util`",
        BARE,
        partial(paths, util),
        each(parser.parse, util),
    )


def command_rows(arguments):
    numba = command(sys.executable, "-c", "import numba")
    near("`prufer --help`", "`import numba`", command(PRUFER, "--help"), numba)
    small = command(PRUFER, "encode", HERE.parent / "examples/Kiln.java")
    near("`prufer encode` of one small file", "`import numba`", small, numba)

    def uncached():
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            small()

    near("The same, the first time after an install", "a later time", uncached, small, rounds=3)
    bare = command(sys.executable, HERE / "bare.py", arguments.folder)
    with tempfile.TemporaryDirectory() as out:
        for ending in ("parquet", "jsonl"):
            ours = command(PRUFER, "encode", arguments.folder, "-o", f"{out}/rows.{ending}")
            near(
                f"`prufer encode` of the folder to .{ending}",
                f"{BARE}, all cores",
                ours,
                bare,
                rounds=3,
            )


def _methods(arguments):
    if arguments.methods:
        return [line.split("\t")[1] for line in arguments.methods.read_text("utf-8").splitlines()]
    methods = []
    for path in sorted(arguments.folder.rglob("*.java")):
        text = path.read_text("utf-8")
        found = prufer.parse_functions(text, "java", spans=True, on_error="report")
        methods += [text[start:end] for start, end in found.spans[found.offsets[:-1]]]
        if len(methods) > 10_000:
            break
    return [method for method in methods if _javalang_reads(method)]


def _javalang_reads(method):
    try:
        return bool(plain.javalang_networkx(method))
    except Exception:
        return False


GROUPS = {
    "codec": codec_rows,
    "methods": method_rows,
    "schemes": scheme_rows,
    "files": file_rows,
    "commands": command_rows,
}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--folder", type=Path, required=True, help="Java files")
    options.add_argument("--methods", type=Path, help="TL-CodeSum's test.token.code")
    options.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    options.add_argument("--publish", action="store_true", help="rewrite the docs' table and chart")
    arguments = options.parse_args()
    print(*TABLE, sep="\n")
    for name in arguments.only:
        GROUPS[name](arguments)
    if arguments.publish:
        publish(TABLE)
