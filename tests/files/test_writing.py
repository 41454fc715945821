import os
import subprocess
import sys
from pathlib import Path

import pytest

from prufer import OptionError, PruferError
from prufer.files import check_output, locked, write_whole, writing, written_whole


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def killed_inside(block):
    script = f"from prufer.files import *\nimport os\nwith {block}; os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9


def test_an_input_is_no_output_under_any_name(monkeypatch):
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/a.py").touch()
    Path("soft").symlink_to("in/deep/a.py")
    Path("alias").symlink_to("in")
    os.link("in/deep/a.py", "hard")
    with Path("hard").open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        for given in ("in/../in/deep/a.py", "soft", "hard", "-", "in", "alias", "."):
            for output in ("in/deep/a.py", "soft", "alias/deep/a.py"):
                with pytest.raises(OptionError, match="is an input"):
                    check_output(output, [None, "missing", given])
    check_output("in/new.py", ["in"])
    check_output("in/deep/a.py", ["in"], lambda name: name.endswith(".go"))


def test_a_second_writer_of_a_folder_is_refused_and_a_killed_one_blocks_nobody():
    killed_inside("locked('out'): pass")
    with locked("out"), pytest.raises(PruferError, match="another process"), locked("out"):
        pass
    assert names("out") == []
    with locked("new"):
        assert Path("new").is_dir()
    assert names() == ["out"]


def test_what_a_killed_writer_left_is_removed_but_not_what_a_live_one_writes():
    with written_whole("live") as partial:
        partial.write_text("kept")
        killed_inside("written_whole('dead') as path: path.write_text('half')")
        assert any(name.startswith(".dead") for name in names())
        writing._remove_abandoned.cache_clear()
        write_whole("next", "")
    assert names() == ["live", "next"]
    assert Path("live").read_text() == "kept"


def test_a_name_may_be_as_long_as_the_system_allows():
    write_whole("x" * 255, "")
    assert names() == ["x" * 255]
