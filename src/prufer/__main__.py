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
    if sys.argv[1:2] == ["encode"]:  # other commands' libraries may want pandas or BLAS
        allow_forks()
        hide_pandas()
    main(prog_name="prufer")


if __name__ == "__main__":
    run()
