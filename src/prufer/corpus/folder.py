"""A dataset's folder while it is built: all work is hidden, and the manifest comes last."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prufer.corpus.dataset import MANIFEST, SKIPPED, Dataset
from prufer.corpus.splits import SPLITS
from prufer.errors import PruferError
from prufer.files import write_whole

_WORK = ".building"


class Folder:
    """The output folder. It is new, empty, half built by us, or the same dataset already."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self.work = path, path.absolute() / _WORK
        self._was_there = path.exists()
        names = {entry.name for entry in path.iterdir()} if self._was_there else set()
        self.finished = Dataset(path) if MANIFEST in names and set(SPLITS) <= names else None
        if self.finished:
            if self.finished.manifest["settings"] != json.loads(json.dumps(settings)):
                raise self.taken("a dataset with other settings")
        elif others := names - ({_WORK, SKIPPED, *SPLITS} if self._was_publishing() else {_WORK}):
            raise self.taken(f"other contents ({min(others)})")

    def taken(self, contents: str) -> PruferError:
        """Refuse to overwrite the folder."""
        return PruferError(
            f"{self.path} already holds {contents}; remove it, or name another folder"
        )

    def discard(self) -> None:
        """Remove the work, and the folder if it was made for it."""
        shutil.rmtree(self.work)
        if not self._was_there:
            self.path.rmdir()

    def publish(self, manifest: dict[str, Any], skip_lists: Iterable[Path]) -> None:
        """Move the shards that the manifest names into place."""
        ready = self.work / "ready"
        shutil.rmtree(ready, ignore_errors=True)
        for split, entry in manifest["splits"].items():
            (ready / split).mkdir(parents=True)
            for name in entry["files"]:
                (self.work / f"{split}-{name}").rename(ready / split / name)
        with (ready / SKIPPED).open("wb") as skipped:
            skipped.writelines(path.read_bytes() for path in skip_lists)
        (self.work / "publishing").touch()
        write_whole(ready / MANIFEST, json.dumps(manifest, indent=2) + "\n")
        for split in SPLITS:
            shutil.rmtree(self.path / split, ignore_errors=True)  # left by a kill just here
        for name in (SKIPPED, *reversed(SPLITS), MANIFEST):
            (ready / name).replace(self.path / name)
        shutil.rmtree(self.work)

    def _was_publishing(self) -> bool:
        return (self.work / "publishing").exists()
