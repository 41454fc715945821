import os
from concurrent.futures import ThreadPoolExecutor

from prufer.workers import CrashError, chunked, run


def test_an_item_that_kills_its_worker_costs_itself_alone():
    def task(items):
        if 5 in items:
            os._exit(1)
        return [-item for item in items]

    results = list(run(task, chunked(range(12), lambda _: 1, 2), workers=2))
    assert [chunk for chunk, result in results if isinstance(result, CrashError)] == [[5]]
    done = [item for _, result in results if isinstance(result, list) for item in result]
    assert done == [-item for item in range(12) if item != 5]


def test_only_a_few_chunks_are_under_way():
    drawn = []
    chunks = ([drawn.append(i) or i] for i in range(1000))
    with ThreadPoolExecutor(2) as executor:
        assert next(run(sum, chunks, 2, executor)) == ([0], 0)
    assert len(drawn) < 10
