"""Only `prufer.languages` and the javalang adapter know of particular languages."""

import ast
import re
from pathlib import Path

import pytest

import prufer
from prufer.languages import LANGUAGES

PACKAGE = Path(prufer.__file__).parent
# METEOR's "java" is the program that runs the scorer.
ALLOWED = [PACKAGE / place for place in ("languages", "adapters/javalang", "metrics/meteor.py")]
NAMES = {name for record in LANGUAGES.values() for name in (record.name, *record.aliases.split())}
ENDINGS = {ending for record in LANGUAGES.values() for ending in record.endings.split()}
# "docstring" is also a column of published datasets in every language.
CONVENTIONS = {record.docs.convention for record in LANGUAGES.values()} - {"docstring"}
FOLDERS = tuple(f"prufer.languages.{name}." for name in LANGUAGES)


def mentions(code):
    """Give the imports of a language's folder, and the strings that stand for a language."""
    tree = ast.parse(code)
    docs = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            paths = [f"{module}{alias.name}." for alias in node.names]
            yield from (path for path in paths if path.startswith(FOLDERS))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docs:
            # A string may be a list of them, but a sentence for the user may name anything.
            words = set(re.split(r"[ ,|]+", node.value))
            if words <= NAMES | ENDINGS | CONVENTIONS:
                yield node.value


def test_no_other_package_names_a_language():
    paths = [p for p in PACKAGE.rglob("*.py") if not any(map(p.is_relative_to, ALLOWED))]
    found = {str(p.relative_to(PACKAGE)): [*mentions(p.read_text("utf-8"))] for p in paths}
    assert {path: words for path, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "code",
    [
        'if language.name == "rust": pass',
        'path.endswith(".go")',
        'name in "c cpp".split()',
        'docs.convention != "javadoc"',
        "from prufer.languages.java import JAVA",
        "from prufer.languages import ruby",
        "import prufer.languages.php.docs",
    ],
)
def test_a_mention_is_seen(code):
    assert list(mentions(code))
