"""Each scheme as a short, slow function that reads like its definition."""

import heapq
from collections import deque
from itertools import combinations

from prufer.subtokens import subtokens as words


class Plain:
    """A tree as Python lists, with the options that say how a node is written."""

    def __init__(self, parents, kinds, texts, labels="text", subtokens=False):
        self.parents, self.kinds, self.texts = parents, kinds, texts
        self.labels, self.subtokens = labels, subtokens
        self.children = [[] for _ in parents]
        for node, parent in enumerate(parents[1:], 1):
            self.children[parent].append(node)
        self.leaves = [node for node, children in enumerate(self.children) if not children]

    def label(self, node, own_text=False):
        kind, text = self.kinds[node], self.texts[node]
        if text is None or self.labels == "kind":
            return [kind]
        text = words(text) if self.subtokens else [text]
        if self.labels == "both":
            return [kind, *text]
        return text if own_text or not self.children[node] else [kind]

    def code(self):
        neighbours = [{*c, p} - {-1} for c, p in zip(self.children, self.parents, strict=True)]
        leaves = [node for node, others in enumerate(neighbours) if len(others) == 1]
        for _ in range(len(neighbours) - 2):
            leaf = heapq.heappop(leaves)
            (neighbour,) = neighbours[leaf]
            yield neighbour
            neighbours[neighbour].remove(leaf)
            if len(neighbours[neighbour]) == 1:
                heapq.heappush(leaves, neighbour)


def syntactic(t):
    return [token for node in t.code() for token in t.label(node)]


def syntactic_leaves(t):
    return syntactic(t) + [token for leaf in t.leaves for token in t.label(leaf)]


def context(t):
    if len(t.parents) == 1:
        return t.label(0)
    code, tokens = list(t.code()), []
    for node in code if 0 in code else [0, *code]:
        if t.texts[node] is not None and t.labels != "kind":
            tokens += t.label(node, own_text=True)
        for child in t.children[node]:
            tokens += [] if t.children[child] else t.label(child)
    return tokens


def lossless(t, node=0):
    def written(mark, node):
        return [mark + t.kinds[node]] + ([] if t.texts[node] is None else ["=" + t.texts[node]])

    tokens = [] if t.children[node] else written(":", node)
    for i, child in enumerate(t.children[node]):
        tokens += lossless(t, child) + (["+" + t.kinds[node]] if i else written("^", node))
    return tokens


def sbt(t, node=0):
    inside = [token for child in t.children[node] for token in sbt(t, child)]
    again = [] if t.subtokens and not inside else t.label(node)
    return ["(", *t.label(node), *inside, ")", *again]


def xsbt(t, node=0):
    if not t.children[node]:
        return t.label(node)
    kind, *text = t.label(node)
    inside = [token for child in t.children[node] for token in xsbt(t, child)]
    return [f"<{kind}>", *text, *inside, f"</{kind}>"]


def bfs(t):
    tokens, queue = [], deque([0])
    while queue:
        node = queue.popleft()
        tokens += t.label(node)
        queue += t.children[node]
    return tokens


def preorder(t):
    return [token for node in range(len(t.parents)) for token in t.label(node)]


def paths(t, max_edges=8, max_width=2, join="|".join):
    tokens = []
    for left, right in combinations(t.leaves, 2):
        up, down = [left], [right]
        while up[-1] != down[-1]:
            later = up if up[-1] > down[-1] else down
            later.append(t.parents[later[-1]])
        siblings, route = t.children[up[-1]], up + down[-2::-1]
        width = siblings.index(down[-2]) - siblings.index(up[-2])
        if len(route) - 1 <= max_edges and width <= max_width:
            parts = t.label(left), [t.kinds[node] for node in route], t.label(right)
            tokens += map(join, parts)
    return tokens


DEFINITIONS = {
    "syntactic": syntactic,
    "syntactic-leaves": syntactic_leaves,
    "context": context,
    "lossless": lossless,
    "sbt": sbt,
    "xsbt": xsbt,
    "bfs": bfs,
    "preorder": preorder,
    "paths": paths,
}


def slow_encode(tree, scheme, **options):
    return DEFINITIONS[scheme](Plain(tree.parents.tolist(), tree.kinds, tree.texts, **options))


def shapes(n):
    """Give the parents of every ordered tree of n nodes, numbered in pre-order."""
    if n == 1:
        yield [-1]
        return
    for parents in shapes(n - 1):
        node = n - 2
        while node >= 0:
            yield [*parents, node]
            node = parents[node]
