import os
import subprocess
import sys

KERNEL = """
from prufer.jit import kernel

@kernel
def twice(x):
    return 2 * x

print(twice(21))
"""


def run(script, **environment):
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.stdout == "42\n", done.stderr
    return done.stderr


def test_compiling_is_announced_and_a_damaged_cache_is_mended(tmp_path):
    (script := tmp_path / "script.py").write_text(KERNEL)
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert "compiling" in run(script, **cache)
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(b"")
    assert "compiling" in run(script, **cache)
    assert run(script, **cache) == ""


def test_no_cache_folder_is_writable(tmp_path):
    (script := tmp_path / "script.py").write_text(KERNEL)
    (blocked := tmp_path / "__pycache__").touch()  # a file in the way stops root too
    assert "compiling" in run(
        script, NUMBA_CACHE_DIR="", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)
    )


CALLER = """
import callee
from callee import STEP
from prufer.jit import kernel

@kernel
def answer(x):
    return callee.scaled(x) + STEP

print(answer(20))
"""
CALLEE = """
from prufer.jit import kernel

STEP = {}

@kernel
def scaled(x):
    return {} * x
"""


def test_a_change_in_another_file_reaches_a_cached_kernel(tmp_path):
    (script := tmp_path / "script.py").write_text(CALLER)

    def answer(step, factor):
        (tmp_path / "callee.py").write_text(CALLEE.format(step, factor))
        return int(subprocess.check_output([sys.executable, "-B", script]))

    assert [answer(2, 2), answer(2, 3), answer(4, 3)] == [42, 62, 64]
