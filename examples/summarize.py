"""Train a model on documented code, and summarise a function that it has not seen.

    python examples/summarize.py [SOURCE...]

Without a source it learns from prufer's own few hundred functions, which shows the steps in seconds
but is far too little for a good summary. That takes tens of thousands.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import prufer
from prufer.corpus import build_dataset
from prufer.models import Settings, Summarizer, train

FUNCTION = "def count_leaves(tree): return sum(not node.children for node in tree)"

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        dataset, run = Path(folder, "dataset"), Path(folder, "run")
        build_dataset(sys.argv[1:] or prufer.__path__, dataset, group_by="directory")
        train(dataset, run, settings=Settings(copy=True, exemplar=True, epochs=2), note=print)
        print(Summarizer(run).summarize([FUNCTION], "python")[0])
