"""The compiled walk: against its slow definition, and as a guest in the interpreter."""

import ctypes
import gc
import multiprocessing
import signal
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tree_sitter
from adapters.test_languages import SAMPLES

import prufer
from prufer.adapters.sitter import binding, walk
from prufer.adapters.sitter.grammar import Grammar
from prufer.languages import LANGUAGES

JAVA = Grammar(LANGUAGES["java"])
SOURCE = SAMPLES["java"][0]


def root_of(source, grammar=JAVA):
    return tree_sitter.Parser(grammar.sitter).parse(source.encode()).root_node


def nodes_of(node, depth=0, field=None):
    yield node, depth, field
    for i, child in enumerate(node.children):
        yield from nodes_of(child, depth + 1, node.field_name_for_child(i))


def walked(root, grammar=JAVA):
    visits = walk.Visits()
    visits.place = 0, 0, 2**31 - 1
    everything = walk.ENTER | walk.READ_SPAN | walk.READ_FIELD
    visits.walk(root, np.full(len(grammar.kinds), everything, np.uint8))
    return visits.array


@pytest.mark.parametrize("damage", ["", " } ) @ 'x"])
@pytest.mark.parametrize("language", SAMPLES)
def test_the_walk_and_the_search_against_plain_recursion(language, damage):
    grammar = Grammar(LANGUAGES[language])
    root = root_of(SAMPLES[language][0] + damage, grammar)
    nodes, fields = list(nodes_of(root)), (None, *grammar.field_names)
    assert [
        (grammar.kinds[kind], depth, start, end, fields[field])
        for kind, depth, start, end, field in walked(root, grammar).tolist()
    ] == [(node.type, depth, *node.byte_range, field) for node, depth, field in nodes]
    found = walk.find(root, grammar.functions, smallest=0)
    assert found == [node for node, _, _ in nodes if node.kind_id in grammar.functions] != []


def test_many_walks_leak_nothing():
    root = root_of(" " * 300 + "int f() { return 1; }")  # offsets past the cached small integers
    visits, actions = walk.Visits(), JAVA.actions(True, True)
    visits.place = 0, 0, 1000

    def walk_often(times):
        for _ in range(times):
            visits.count = 0
            visits.walk(root, actions)
            walk.find(root, JAVA.functions, smallest=0)

    walk_often(10)
    watched = root, tree_sitter.Node, tree_sitter.TreeCursor, True, False, None, *range(1, 257)
    gc.collect()
    counts, blocks = list(map(sys.getrefcount, watched)), sys.getallocatedblocks()
    tracemalloc.start()
    walk_often(20_000)
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 10_000
    assert sys.getallocatedblocks() - blocks < 500
    assert np.abs(np.subtract(list(map(sys.getrefcount, watched)), counts)).max() < 500


@pytest.mark.parametrize("entry", range(len(binding.API)))
def test_an_exception_in_the_binding_surfaces_and_leaks_no_node(entry, monkeypatch):
    api = binding.API.copy()  # one function is swapped for `iter`, which refuses nodes and cursors
    api[entry] = ctypes.cast(ctypes.pythonapi.PyObject_GetIter, ctypes.c_void_p).value
    monkeypatch.setattr(walk, "API", api)
    root = root_of(SOURCE)

    def fail():
        with pytest.raises(TypeError, match="not iterable"):
            walk.find(root, (), smallest=0) if entry == binding.SIZE else walked(root)

    fail()
    gc.collect()
    nodes = sys.getrefcount(tree_sitter.Node)
    fail()
    gc.collect()
    leaked = sys.getrefcount(tree_sitter.Node) - nodes
    assert not leaked


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_ctrl_c_surfaces_at_any_moment():
    expected = prufer.parse(SOURCE, "java")
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for moment in range(1, 200):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, moment * 7e-6)
                while True:
                    assert prufer.parse(SOURCE, "java") == expected
    finally:
        signal.signal(signal.SIGALRM, before)


def parse_java(source):
    return prufer.parse(source, "java")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_processes():
    sources = [SOURCE * n for n in (1, 20, 200)] * 4
    expected = list(map(parse_java, sources))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(parse_java, sources)) == expected
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.starmap(prufer.parse, [(s, "java") for s in sources]) == expected
