"""Count prufer's functions against an independent tool's, and parse each function again alone.

python benchmarks/languages/counts.py go=gin,cobra python=django,flask [--list]

Each language needs the program that peers.py names for it: Universal Ctags, a JDK, Go, Ruby,
PowerShell, or Node.js with the npm package typescript. `--list` prints every disagreement.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from peers import PEERS

import prufer
from prufer.files import to_text
from prufer.languages import endings_of, find_language


def files_in(folders, language):
    """Give the path and text of each file of a language in folders separated by commas."""
    endings = endings_of(find_language(language))
    for folder in folders.split(","):
        for path in sorted(Path(folder).resolve().rglob("*")):
            if path.suffix in endings and path.is_file():
                yield str(path), to_text(path.read_bytes(), None)


def plain(name):
    """Tools spell operators, destructors and qualified names differently."""
    name = re.sub(r"^(?:\w+::)*(?:operator\b)?|\s", "", name)
    return re.sub(r"\W", "", name) or name


def is_match(seen, name, lines):
    if not seen.name:
        return seen.end == lines[1]
    return lines[0] <= seen.line <= lines[1] and plain(seen.name) == plain(name)


def outcomes(text, language, theirs):
    """Give what became of each function of a file, with its name and line."""
    found = prufer.parse_functions(text, language, on_error="report", spans=True)
    faults = [getattr(error, "line", 0) for error in found.errors]
    codes = [text[slice(*tree.spans[0])] for tree in found]
    alone = prufer.parse_batch(codes, language, unit="function", on_error="report")
    left = sorted(theirs, key=lambda seen: (not seen.expected, seen.line))
    for name, lines, tree, again in zip(found.names, found.lines, found, alone, strict=True):
        yield "ours", name, lines[0]
        if tree != again:
            yield "differs alone", name, lines[0]
        if match := next((seen for seen in left if is_match(seen, name, lines)), None):
            left.remove(match)
        else:
            yield "unconfirmed", name, lines[0]
    starts = [seen.line for seen in theirs if seen.expected]
    yield from (("theirs", "", line) for line in starts)
    for seen in (seen for seen in left if seen.expected):
        end = seen.end or min((line for line in starts if line > seen.line), default=sys.maxsize)
        is_counted = any(seen.line - 1 <= line <= end for line in faults)
        yield "skipped" if is_counted else "missed", seen.name, seen.line


if __name__ == "__main__":
    print("| Language | Tool | Functions | Found or counted | Phantoms | Skipped | Same alone |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for language, folders in (word.split("=") for word in sys.argv[1:] if word != "--list"):
        tool, peer = PEERS[language]
        texts, seen_in, total = dict(files_in(folders, language)), defaultdict(list), Counter()
        for seen in peer(list(texts)):
            seen_in[seen.path].append(seen)
        for path, text in texts.items():
            for outcome, name, line in outcomes(text, language, seen_in[path]):
                total[outcome] += 1
                if "--list" in sys.argv and outcome not in ("ours", "theirs"):
                    print(f"{outcome}: {name} at {path}:{line}", file=sys.stderr)
        shares = (
            1 - total["missed"] / total["theirs"],
            total["unconfirmed"] / total["ours"],
            total["skipped"] / total["theirs"],
            1 - total["differs alone"] / total["ours"],
        )
        cells = (language, tool, f"{total['theirs']:,}", *(f"{share:.2%}" for share in shares))
        print("|", " | ".join(cells), "|", flush=True)
