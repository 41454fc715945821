"""The peers: what one would write in plain Python, and does write around javalang and networkx."""

import heapq
import re
from collections import deque

import javalang
import networkx as nx


def _children(parents):
    children = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    return children


def syntactic(parents, kinds, texts):
    neighbours = [set(children) for children in _children(parents)]
    for node in range(1, len(parents)):
        neighbours[node].add(parents[node])
    leaves = [node for node, others in enumerate(neighbours) if len(others) == 1]
    tokens = []
    for _ in range(len(parents) - 2):
        leaf = heapq.heappop(leaves)
        neighbour = neighbours[leaf].pop()
        tokens.append(kinds[neighbour])
        neighbours[neighbour].remove(leaf)
        if len(neighbours[neighbour]) == 1:
            heapq.heappush(leaves, neighbour)
    return tokens


def sbt(parents, kinds, texts):
    children, tokens = _children(parents), []

    def visit(node):
        label = kinds[node] if children[node] or texts[node] is None else texts[node]
        tokens.extend(("(", label))
        for child in children[node]:
            visit(child)
        tokens.extend((")", label))

    visit(0)
    return tokens


def xsbt(parents, kinds, texts):
    children, tokens = _children(parents), []

    def visit(node):
        if not children[node]:
            tokens.append(kinds[node] if texts[node] is None else texts[node])
            return
        tokens.append(f"<{kinds[node]}>")
        for child in children[node]:
            visit(child)
        tokens.append(f"</{kinds[node]}>")

    visit(0)
    return tokens


def bfs(parents, kinds, texts):
    children, tokens, queue = _children(parents), [], deque([0])
    while queue:
        node = queue.popleft()
        tokens.append(kinds[node] if children[node] or texts[node] is None else texts[node])
        queue.extend(children[node])
    return tokens


def lossless(parents, kinds, texts):
    children, tokens = _children(parents), []

    def write(mark, node):
        tokens.append(mark + kinds[node])
        if texts[node] is not None:
            tokens.append("=" + texts[node])

    def visit(node):
        if not children[node]:
            write(":", node)
        for child in children[node]:
            visit(child)
            if child == node + 1:
                write("^", node)
            else:
                tokens.append("+" + kinds[node])

    visit(0)
    return tokens


def as_ids(sequences):
    vocabulary = {}
    return [[vocabulary.setdefault(t, len(vocabulary)) for t in tokens] for tokens in sequences]


def sitter_sbt(node, tokens):
    """SBT by a recursive walk over tree-sitter's nodes."""
    children = node.children
    label = node.type if children else node.text.decode()
    tokens += ("(", label)
    for child in children:
        sitter_sbt(child, tokens)
    tokens += (")", label)
    return tokens


def javalang_member(code):
    return javalang.parser.Parser(javalang.tokenizer.tokenize(code)).parse_member_declaration()


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")


def javalang_networkx(code):
    """Give a method's syntactic-leaves and context, with subtokens."""
    graph, kinds, words, children = nx.Graph(), [], [], []

    def add(value, parent):
        if isinstance(value, list):
            for item in value:
                add(item, parent)
        elif isinstance(value, javalang.ast.Node):
            node = len(kinds)
            text = next(
                (getattr(value, a) for a in ("name", "member", "value") if a in value.attrs), 0
            )
            kinds.append(type(value).__name__)
            words.append([w.lower() for w in _WORD.findall(text)] if isinstance(text, str) else [])
            children.append([])
            if parent is not None:
                graph.add_edge(parent, node)
                children[parent].append(node)
            add(value.children, node)

    def leaves(nodes):
        return [word for n in nodes if not children[n] for word in words[n] or [kinds[n]]]

    add(javalang_member(code), None)
    sequence = nx.to_prufer_sequence(graph) if len(kinds) > 2 else []
    turns = sequence if 0 in sequence else [0, *sequence]
    context = [word for node in turns for word in words[node] + leaves(children[node])]
    return [kinds[node] for node in sequence] + leaves(range(len(kinds))), context
