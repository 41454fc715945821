"""The installed command, whose workers are forks of it, when it or one of them is killed."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest


def busy_children(command):
    return [child for child in command.children() if child.cpu_times().user > 0.15]


@contextmanager
def encoding(folder, *options):
    """Give the command once it has two workers."""
    for i in range(20):
        (folder / f"{i}.py").write_text(f"x = f({i})\n" * 20_000)
    arguments = [sys.executable, "-m", "prufer", "encode", ".", "-j2", *options]
    with psutil.Popen(arguments, cwd=folder, stdout=subprocess.PIPE) as command:
        # Python drops a signal that comes in the middle of a fork, so wait until both are at work.
        while len(busy_children(command)) < 2:
            assert command.poll() is None
            time.sleep(0.01)
        yield command


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_command_leaves_no_worker_and_no_output(tmp_path, how):
    with encoding(tmp_path, "-o", "rows.jsonl") as command:
        command.send_signal(how)
        command.communicate(timeout=20)  # each worker holds the pipe open
    left = [path.name for path in tmp_path.iterdir() if path.suffix != ".py"]
    assert all(".partial" in name and how == signal.SIGKILL for name in left)
    assert command.returncode != 0


def test_a_killed_worker_costs_no_row(tmp_path):
    with encoding(tmp_path, "-s", "bfs,max_length=1") as command:
        busy_children(command)[0].kill()
        rows = command.communicate()[0].splitlines()
    assert [json.loads(row)["path"] for row in rows] == sorted(f"{i}.py" for i in range(20))
