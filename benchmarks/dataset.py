"""`prufer dataset` on a zip of Java files: time against a bare parse, memory, and growth.

    python benchmarks/dataset.py src.zip

Growth is measured from every tenth file to all of them. It needs Linux, to read peak memory.
"""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
from timing import PRUFER


def measure(*arguments):
    """Give a command's time, its own peak memory in MB, and the largest of its children's."""
    start, peaks = time.perf_counter(), {}
    with psutil.Popen(list(map(str, arguments)), stderr=subprocess.DEVNULL) as driver:
        while driver.poll() is None:
            try:
                for process in (driver, *driver.children()):
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peaks[process.pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
            except (psutil.Error, OSError, IndexError):
                pass  # it has just ended
            time.sleep(0.1)
    assert driver.returncode == 0
    return time.perf_counter() - start, peaks.pop(driver.pid), max(peaks.values())


if __name__ == "__main__":
    source = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(source) as whole, zipfile.ZipFile(f"{folder}/tenth.zip", "w") as tenth:
            for member in whole.infolist()[::10]:
                tenth.writestr(member, whole.read(member))
        measure(PRUFER, "dataset", f"{folder}/tenth.zip", "-o", f"{folder}/warm")
        small = measure(PRUFER, "dataset", f"{folder}/tenth.zip", "-o", f"{folder}/small")
        seconds, driver, worker = measure(PRUFER, "dataset", source, "-o", f"{folder}/all")
    bare = measure(sys.executable, Path(__file__).with_name("bare.py"), source)[0]
    print("| Measure | Result |\n|---|---|")
    print(
        f"| Time, against a bare parse on as many cores | {seconds / bare:.2f}× ({seconds:.1f} s) |"
    )
    print(f"| Peak memory of the driver and of a worker | {driver:.0f} MB, {worker:.0f} MB |")
    print(f"| Time, at ten times the input | {seconds / small[0]:.1f}× |")
    print(f"| A worker's memory, at ten times the input | {worker / small[2]:.2f}× |")
