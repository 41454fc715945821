"""The start of the command, and ``python -m prufer``."""

import signal
import sys

from prufer.cli import main
from prufer.process import allow_forks, hide_pandas, streamline


def run() -> None:
    """Run the command in a process of its own."""
    streamline()
    # Ending by an exception lets the command remove its unfinished files and stop its workers.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    command = "".join(sys.argv[1:2])
    if command == "encode":  # others hold a folder's lock, or want BLAS on all cores
        allow_forks()
    if command in ("encode", "decode", "dataset", "stats", "export"):  # PyTorch may want pandas
        hide_pandas()
    main(prog_name="prufer")


if __name__ == "__main__":
    run()
