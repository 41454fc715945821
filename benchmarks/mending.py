"""Measure what mending gains and costs on real projects, one folder each.

    python benchmarks/mending.py PROJECT... [--megabytes 3] [--show]

For a seeded sample of each project's files, a row gives:

functions  Those that are read, and the syntax errors that are counted in or outside functions
plain      The share of those that are syntax errors without mending
mended     The same share with mending
changed    Functions that are read without mending too, but whose tree it changes
apart      Functions of mended files whose code, parsed alone, gives another tree than in the file
lost       Functions of Universal Ctags that are neither read nor inside a counted error (C and C++)
short      Functions that end on an earlier line than Ctags says
extra      Functions that are read, and that Ctags does not list
time       The CPU time of parsing and mending the files that need it, over that of a bare parse
"""

import argparse
import json
import random
import subprocess
import time
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import tree_sitter

import prufer
from prufer.adapters.parsing import language_by_content
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import functions_in
from prufer.adapters.source import Source
from prufer.languages import LANGUAGES
from prufer.languages.mending import Mends

SETTINGS = ParseSettings()
BY_ENDING = {ending: record for record in LANGUAGES.values() for ending in record.endings.split()}


@cache
def unmended(language):
    return replace(language, mends=Mends())


def sample(project, megabytes):
    """Give files of the project's most common family of languages."""
    paths = [p for p in sorted(project.rglob("*")) if p.suffix in BY_ENDING and p.is_file()]
    family = {p: BY_ENDING[p.suffix].family or BY_ENDING[p.suffix].name for p in paths}
    [(main, _)] = Counter(family.values()).most_common(1)
    random.Random(0).shuffle(paths)
    size = 0
    for path in paths:
        if family[path] == main and size < megabytes * 1e6:
            size += path.stat().st_size
            yield path


def seconds(call, *arguments):
    times = []
    for _ in range(3):
        began = time.process_time()
        call(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def tags_of(path, language):
    """Give the name and lines of each function that Ctags lists, less macros and lambdas."""
    force = {"c": "C", "cpp": "C++"}[language.name]
    command = ["ctags", f"--language-force={force}", f"--kinds-{force}=f", "--fields=+net"]
    command += ["--if0=yes", "--output-format=json", "--sort=no", "-f", "-", str(path)]
    for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines():
        tag = json.loads(line)
        is_macro = tag["name"].isupper() and "typeref" not in tag
        if not is_macro and not tag["name"].startswith("__anon"):
            yield tag["name"], tag["line"], tag.get("end", tag["line"])


def against_ctags(path, language, document, found):
    functions = functions_in(document)
    spans = [document.lines(*function.span) for function in functions]
    faulty = [span for span in spans if span not in found.lines]
    faulty += [(error.line, error.line + 2) for error in found.errors]
    tags = list(tags_of(path, language))
    for name, line, end in tags:
        ends = [last for first, last in found.lines if first <= line <= last]
        if any(first <= end and line <= last for first, last in faulty):
            continue
        if not ends:
            yield "lost", name, line
        elif max(ends) < end:
            yield "short", name, line
    for name, (first, last) in zip(found.names, found.lines, strict=True):
        if not any(first <= line <= last for _, line, _ in tags):
            yield "extra", name, first


def faults_of(path, source, language, totals):
    """Add a file to the totals, and give the name and line of each function that fails a check."""
    document = Document.read(source, language, SETTINGS)
    found = prufer.parse_functions(source.text, language, on_error="report")
    plain = prufer.parse_functions(source.text, unmended(language), on_error="report")
    totals.update(functions=len(found) + len(found.errors), mended=len(found.errors))
    totals.update(plain_functions=len(plain) + len(plain.errors), plain=len(plain.errors))
    if language.family == "c":
        yield from against_ctags(path, language, document, found)
    if document.shown == document.data:
        return
    totals["ours"] += seconds(Document.read, source, language, SETTINGS)
    totals["bare"] += seconds(tree_sitter.Parser(language.load()).parse, source.data)
    before = dict(zip(zip(plain.names, plain.lines, strict=True), plain, strict=True))
    spans = {f.span for f in functions_in(Document.read(source, unmended(language), SETTINGS))}
    same = {document.lines(*f.span) for f in functions_in(document) if f.span in spans}
    codes = {
        (f.name, document.lines(*f.span)): document.data[slice(*f.span)]
        for f in functions_in(document)
    }
    places = list(zip(found.names, found.lines, strict=True))
    alone = prufer.parse_batch([codes[p] for p in places], language, on_error="report")
    for place, tree, tree_alone in zip(places, found, alone, strict=True):
        if places.count(place) == 1:
            if place[1] in same and before.get(place, tree) != tree:
                yield "changed", place[0], place[1][0]
            if tree_alone != tree:
                yield "apart", place[0], place[1][0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=float, default=3, help="of each project")
    parser.add_argument("--show", action="store_true", help="list the functions that fail a check")
    arguments = parser.parse_args()
    checks = ["changed", "apart", "lost", "short", "extra"]
    print("| project | functions | plain | mended |", " | ".join(checks), "| time |")
    for project in arguments.projects:
        totals = Counter()
        for path in sample(project, arguments.megabytes):
            try:
                source = Source(path.read_bytes(), SETTINGS)
                language = language_by_content(str(path), source, BY_ENDING[path.suffix], SETTINGS)
                for check, name, line in faults_of(path, source, language, totals):
                    totals[check] += 1
                    if arguments.show:
                        print(f"{check} {path}:{line} {name}")
            except prufer.PruferError as error:
                print(f"{path}: {error}")
        row = [project.name, totals["functions"]]
        row += [f"{totals['plain'] / max(totals['plain_functions'], 1):.2%}"]
        row += [f"{totals['mended'] / max(totals['functions'], 1):.2%}"]
        row += [totals[check] for check in checks]
        row += [f"{totals['ours'] / totals['bare']:.2f}" if totals["bare"] else ""]
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
