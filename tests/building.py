"""What the tests of datasets share: writing sources, building, and reading all rows."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from click.testing import CliRunner

from prufer.cli import main
from prufer.corpus import build_dataset
from prufer.corpus.splits import SPLITS


def write(name, content, encoding="utf-8"):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def method(name, body="return 1;"):
    return f"/** Gives the {name}. */\nint {name}() {{ {body} }}\n"


def projects(count=20, files=2, padding=0):
    for p in range(count):
        for f in range(files):
            methods = "".join(method(f"m{p}x{f}x{i}") for i in range(3))
            write(f"in/p{p}/d{f}/A.java", f"class A {{\n{methods}}}\n//{'.' * padding}")
    return "in"


def pairs(numbers, **fields):
    return [
        {"code": f"func f{i}() {{}}", "summary": "Does it.", "language": "go"} | fields
        for i in numbers
    ]


def table(name, objects):
    return write(name, "".join(json.dumps(one) + "\n" for one in objects))


def build(sources, output="out", **options):
    with ThreadPoolExecutor(2) as executor:
        dataset = build_dataset(sources, output, executor=executor, **options)
    manifest = dataset.manifest
    assert manifest["found"] == manifest["written"] + sum(manifest["skipped"].values())
    assert manifest["written"] == len(rows(dataset))
    assert len(list(dataset.skips())) == sum(manifest["skipped"].values())
    return dataset


def rows(dataset):
    return [row | {"split": split} for split in SPLITS for row in dataset.read(split).to_pylist()]


def sizes(dataset):
    return tuple(dataset.sizes.values())


def contents(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()
    }


def command(*arguments):
    return CliRunner().invoke(main, ["dataset", *map(str, arguments)], catch_exceptions=False)
