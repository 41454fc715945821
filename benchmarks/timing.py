"""What all benchmarks share: timing rivals in one run, and printing ratios."""

import gc
import subprocess
import sys
import time
from collections import deque
from pathlib import Path

from prufer.languages import language_of

PRUFER = str(Path(sys.executable).with_name("prufer"))
TABLE = ["| Work | Against | Ratio | Our time |", "|---|---|--:|--:|"]


def best_times(*jobs, rounds=5, clock=time.perf_counter):
    """Give each job's best time. They take turns, so a busy moment harms them alike."""
    for job in jobs:
        job()  # loads kernels and warms pools
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            gc.collect()
            start = clock()
            job()
            best[i] = min(best[i], clock() - start)
    return best


def sources_in(folder, language, size):
    """Read a folder's files in a language, drawn evenly to about `size` bytes."""
    paths = sorted(
        p for p in Path(folder).rglob("*") if language_of(p.name) == language and p.is_file()
    )
    step = max(1, round(sum(path.stat().st_size for path in paths) / size))
    return [path.read_bytes() for path in paths[::step]]


def each(function, items):
    """Make a job that calls a function on each item, and keeps nothing."""
    return lambda: deque(map(function, items), maxlen=0)


def command(*arguments):
    """Make a job that runs a command."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return lambda: subprocess.run(list(map(str, arguments)), check=True, **quiet)


def faster(work, peer, ours, theirs, **options):
    """Print how many times faster we are than a peer."""
    our_time, their_time = best_times(ours, theirs, **options)
    row(work, peer, f"{their_time / our_time:.1f}× faster", our_time)


def near(work, floor, ours, theirs, **options):
    """Print our time as a multiple of a cost that we cannot go below."""
    our_time, their_time = best_times(ours, theirs, **options)
    row(work, floor, f"{our_time / their_time:.2f}× its time", our_time)


def row(work, peer, ratio, seconds):
    time_taken = f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"
    TABLE.append(f"| {work} | {peer} | {ratio} | {time_taken} |")
    print(TABLE[-1], flush=True)
