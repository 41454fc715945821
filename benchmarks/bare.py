"""The floor for whole commands: read and parse a folder's or a zip's Java files on all cores."""

import os
import sys
import zipfile
from functools import cache
from multiprocessing import Pool
from pathlib import Path

import tree_sitter
import tree_sitter_java

source = Path(sys.argv[1])
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))
archive = cache(lambda process: zipfile.ZipFile(source))


def parse(name):
    parser.parse(Path(name).read_bytes() if source.is_dir() else archive(os.getpid()).read(name))


if __name__ == "__main__":
    names = map(str, source.rglob("*")) if source.is_dir() else archive(0).namelist()
    with Pool() as pool:
        pool.map(parse, [name for name in names if name.endswith(".java")], chunksize=32)
