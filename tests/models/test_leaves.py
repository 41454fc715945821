"""The input and the encoder of ``tree-transformer``, against slow definitions."""

import numpy as np
import pytest
import torch

from prufer import parse
from prufer.corpus import Recipe, source_rows
from prufer.models import PRESETS, Settings
from prufer.models.network import Network
from prufer.models.numbering import Tokens, fit_vocabularies, numbered
from prufer.models.structure import _hashed
from prufer.subtokens import subtokens

CPU = torch.device("cpu")
[LEAVES] = PRESETS["tree-transformer"].inputs
SETTINGS = Settings(width=16, code_length=12, min_count=1)
CODES = [
    "int getMaxHeat(int a) { return a | b; }",
    "void f(int b) {}",
    "int g() { return " + "h(" * 10 + "deepDown" + ")" * 10 + "; }",
]


def examples(recipe):
    table = source_rows(CODES, "java", recipe, [LEAVES.column(SETTINGS)], fields=True)
    columns = [LEAVES.tokens(table[0], SETTINGS), Tokens.of_summaries([["a"], ["b"], ["c"]], 5)]
    vocabularies = fit_vocabularies(columns, SETTINGS)
    return numbered(columns[:1], columns[1], vocabularies), vocabularies


@pytest.mark.parametrize("parser", ["tree-sitter", "javalang"])
def test_each_token_has_the_roles_and_the_relations_of_its_leaf(parser):
    found, [vocabulary, _] = examples(Recipe(parser=parser))
    order = np.array([2, 0, 1])
    [field] = found.take(order).batch(np.arange(3), CPU).inputs
    for row, code in enumerate(CODES[i] for i in order):
        tree = parse(code, "java", fields=True, parser=parser)

        def line(node, tree=tree):
            return [node, *line(tree.parents[node])] if node >= 0 else []

        def up(one, other):
            return min(len(set(line(one)) - set(line(other))), 7)

        tokens = [
            (node, word)
            for node, (kind, text) in enumerate(zip(tree.kinds, tree.texts, strict=True))
            if node not in tree.parents
            for word in ([kind] if text is None else subtokens(text))
        ][:12]
        assert [vocabulary[i] for i in field.ids[row, :, 0] if i] == [word for _, word in tokens]
        for i, (node, _) in enumerate(tokens):
            assert field.roles[row, i].tolist() == [
                min(len(line(node)) - 1, 15),
                *_hashed("kind", [tree.kinds[tree.parents[node]]]),
                *_hashed("field", [tree.fields[node] or ""]),
            ]
            expected = [8 * up(node, other) + up(other, node) for other, _ in tokens]
            assert field.relations[row, i, : len(tokens)].tolist() == expected


def test_the_tree_changes_the_loss_and_padding_does_not():
    found, vocabularies = examples(Recipe())
    torch.manual_seed(0)
    network = Network("tree", [len(v) for v in vocabularies], SETTINGS).eval()
    [field], summary = found.batch(np.arange(3), CPU)
    loss = network([field], summary)
    singles = sum(network(*found.batch(np.array([row]), CPU)) for row in range(3))
    torch.testing.assert_close(loss, singles)
    for part in ("roles", "relations"):
        blank = field._replace(**{part: torch.zeros_like(getattr(field, part))})
        assert not torch.isclose(network([blank], summary), loss)


def test_a_function_without_leaves_is_read_as_the_filler():
    table = source_rows([""], "python", Recipe(), [LEAVES.column(SETTINGS)], fields=True)
    _, vocabularies = examples(Recipe())
    found = numbered([LEAVES.tokens(table[0], SETTINGS)], None, vocabularies)
    [field] = found.batch(np.array([0]), CPU).inputs
    assert (field.ids.tolist(), field.relations.tolist()) == ([[[2]]], [[[0]]])
