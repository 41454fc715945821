"""Train a model on documented code, and summarise a method that it has not seen.

python examples/summarize.py SOURCES WORK_FOLDER
"""

import sys
from pathlib import Path

from prufer.corpus import build_dataset
from prufer.models import Settings, Summarizer, train

METHOD = "public boolean isEmpty() { return size == 0; }"

if __name__ == "__main__":
    sources, folder = sys.argv[1], Path(sys.argv[2])
    build_dataset(sources, folder / "dataset")
    settings = Settings(copy=True, exemplar=True, epochs=3)
    train(folder / "dataset", folder / "run", settings=settings, note=print)
    print(Summarizer(folder / "run").summarize([METHOD], "java")[0])
