"""The functions that independent tools see in source files."""

import ast
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Seen(NamedTuple):
    """A function as another tool gives it. Without a name, it is known by its last line."""

    path: str
    name: str
    line: int
    end: int
    expected: bool
    """False for what prufer need not list, such as a callback, but may without inventing it."""


def python_ast(paths):
    for path in paths:
        for node in ast.walk(ast.parse(Path(path).read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield Seen(path, node.name, node.lineno, node.end_lineno, True)


def script(tool, *command):
    """Make a peer of a script that reads paths and prints a JSON array for each function."""

    def peer(paths):
        printed = subprocess.check_output(command, input="\n".join(paths), text=True, cwd=HERE)
        return [Seen(*json.loads(line)) for line in printed.splitlines()]

    return tool, peer


def ctags(language, is_expected=lambda tag: True, options=(), shown=lambda code: code):
    """Make a peer of Universal Ctags. `shown` gives the code that it is to read."""

    def peer(paths):
        command = ["ctags", f"--language-force={language}", "--output-format=json", "--sort=no"]
        command += ["--fields=+ne", "--pattern-length-limit=0", "--if0", *options, "-R", "."]
        with tempfile.TemporaryDirectory() as folder:
            for i, path in enumerate(paths):
                Path(folder, str(i)).write_bytes(shown(Path(path).read_bytes()))
            printed = subprocess.check_output(command, cwd=folder)
        for tag in map(json.loads, printed.decode(errors="replace").splitlines()):
            if tag.get("kind") in ("function", "method", "constant", "variable"):
                expected = tag["kind"] in ("function", "method") and is_expected(tag)
                place = tag["line"], tag.get("end", 0)
                name = tag["name"] if expected or "end" not in tag else ""  # a macro's, if any
                yield Seen(paths[int(tag["path"])], name, *place, bool(expected))

    return "Universal Ctags", peer


def has_name(tag):
    """Ctags also lists C++'s lambdas, and blocks such as `TEST(a, b) {` by the macro's name."""
    return not tag["name"].startswith("__anon") and not tag["name"].isupper()


def rust_as_shown(code):
    """Ctags skips macro calls and lists signatures. Make the first modules, and drop the second."""
    code = re.sub(rb"(?m)^([ \t]*)(?:\w+::)*\w+! *\{", rb"\1mod m {", code)
    return re.sub(rb"\bfn(?= \w+(?:[^;{\[]|\[[^\]]*\])*+;)", b"let", code)


def kotlin_as_shown(code):
    """Ctags cannot read a name in backticks that has spaces or signs, so these are left out."""
    return re.sub(rb"`[^`\n]+`(?=\()", lambda name: re.sub(rb"\W", b"", name[0]), code)


def is_fun(tag):
    """In Kotlin, Ctags also calls lambdas and the variables of loops methods."""
    return re.search(rf"\bfun\b.*\b{re.escape(tag['name'])}\(", tag.get("pattern") or "")


TYPESCRIPT = script("TypeScript's parser", "node", "peer.js")
PEERS = {
    "java": script("javac", "java", "Peer.java"),
    "python": ("Python's `ast`", python_ast),
    "javascript": TYPESCRIPT,
    "typescript": TYPESCRIPT,
    "tsx": TYPESCRIPT,
    "go": script("Go's `go/ast`", "go", "run", "peer.go"),
    "ruby": script("Ruby's parser", "ruby", "-W0", "peer.rb"),
    "php": ctags("PHP"),
    "c": ctags("C", has_name),
    "cpp": ctags("C++", has_name),
    "csharp": script("Roslyn", "pwsh", "-NoProfile", "peer.ps1"),
    "rust": ctags("Rust", shown=rust_as_shown),
    "kotlin": ctags(
        "Kotlin", is_fun, [r"--regex-Kotlin=/(constructor) *\(/\1/v/"], kotlin_as_shown
    ),
}
