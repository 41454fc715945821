import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import loky
import pytest

from prufer.workers import SMALL_JOB, CrashError, chunked, map_chunks


def test_an_item_that_kills_its_worker_costs_itself_alone():
    def task(items):
        if 5 in items:
            os._exit(1)
        return [-item for item in items]

    chunks = chunked(range(12), lambda _: 1, 2)
    results = map_chunks(task, chunks, 2, on_crash=lambda item, error: [(item, type(error))])
    done = [item for _, result in results for item in result]
    assert done == [(5, CrashError) if item == 5 else -item for item in range(12)]


def test_only_a_few_chunks_are_under_way():
    drawn = []
    chunks = ([drawn.append(i) or i] for i in range(1000))
    with ThreadPoolExecutor(2) as executor:
        assert next(map_chunks(sum, chunks, 2, executor=executor)) == ([0], 0)
    assert len(drawn) < 10


def test_when_a_pool_is_used_and_that_it_stays_warm():
    def process(workers, **options):
        ((_, pid),) = map_chunks(lambda _: os.getpid(), [[0]], workers, **options)
        return pid

    assert process(2, size=SMALL_JOB) == process(1, isolate=False) == os.getpid()
    assert process(1, size=SMALL_JOB + 1) == process(1) != os.getpid()


def test_the_callers_own_loky_pool_is_left_alone():
    theirs = loky.get_reusable_executor(1)
    before = theirs.submit(os.getpid).result()
    assert list(map_chunks(sum, [[1, 2]], 1)) == [([1, 2], 3)]
    assert theirs.submit(os.getpid).result() == before
    theirs.shutdown()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(how):
    script = """
import time
from prufer.workers import map_chunks
list(map_chunks(lambda _: (print("busy", flush=True), time.sleep(100)), [[0]], 2))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"busy\n"
        parent.send_signal(how)
        assert parent.communicate(timeout=20)[0] == b""  # each worker holds the pipe open
