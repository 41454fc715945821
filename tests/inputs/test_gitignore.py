"""The walk is held to git's own answer."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from prufer.inputs.sources import find_files

NAMES = ["a", "b", "ab", "A", "a.py", "b.py", "c d", "é", "#a", "[a]"]
PIECES = [*NAMES, "*", "**", "*.py", "a*", "?", "[ab]", "[!a]*", "\\#a", "[", "{a,b}", "*b*"]


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "repo").mkdir()
    monkeypatch.chdir(tmp_path / "repo")
    git("init")


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True).stdout.decode()


def write(name, text=""):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def ours(folder="."):
    return {file.path for file in find_files([folder], bool, lambda skip: None)}


def gits(folder="."):
    listed = git("-C", folder, "ls-files", "-zco", "--exclude-standard").split("\0")[:-1]
    paths = [Path(folder, name) for name in listed]
    return set().union(*(gits(str(p)) if p.is_dir() else {p.as_posix()} for p in paths))


def random_rules(generator):
    def rule():
        body = "/".join(generator.choices(PIECES, k=generator.choice([1, 1, 2, 3])))
        start, end = generator.choice(["", "", "/", "!", "!", "!/"]), ["", "", "/", " "]
        return start + body + generator.choice(end)

    return generator.choice(["\n", "\r\n"]).join(rule() for _ in range(generator.randrange(6)))


def test_random_rules_give_gits_files():
    generator = random.Random(0)
    for name in NAMES[3:]:
        for folder in ("", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/"):
            write(folder + name)
    git("add", "a/b/a.py", "b.py")
    for _ in range(60):
        lists = [".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"]
        rules = {name: random_rules(generator) for name in [*lists, "../config/git/ignore"]}
        for name, text in rules.items():
            write(name, text)
        assert ours() == gits(), rules


def test_allow_lists_inner_repositories_worktrees_and_letter_case():
    for name in ("src/a.py", "src/a.txt", "out/b.py", "out/KEPT.py", "lib/c.txt", "lib/d.log"):
        write(name)
    write(".gitignore", "\ufeff*\n!*/\n!*.PY\n/out/\n!/out/b.py\n")
    write("lib/.gitignore", "*.log")
    git("config", "core.ignorecase", "true")
    git("add", "-f", "out/KEPT.py", ".gitignore")
    git("-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "a")
    git("init", "lib")
    expected = {".gitignore", "src/a.py", "out/KEPT.py", "lib/c.txt", "lib/.gitignore"}
    assert ours() == gits() == expected
    assert ours("src") == {"src/a.py"}
    git("worktree", "add", "../other")
    write("../other/out/new.py")
    assert ours("../other") == gits("../other") == {"../other/.gitignore", "../other/out/KEPT.py"}


def test_a_damaged_index_is_reported():
    write("a.py"), write(".gitignore", "a.py"), write(".git/index", "DIRC nonsense")
    skips = []
    assert [file.path for file in find_files(["."], bool, skips.append)] == [".gitignore"]
    assert "git's files cannot be read" in str(skips[0])
