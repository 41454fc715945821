"""A dataset's folder while it is built. All work is hidden in it, and the manifest comes last."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prufer.corpus.dataset import MANIFEST, SKIPPED, Dataset
from prufer.corpus.splits import SPLITS
from prufer.corpus.versions import changes
from prufer.errors import FormatError, PruferError
from prufer.files import LOCK, write_whole

_WORK = ".building"


class Folder:
    """The output folder, which the caller has locked.

    It must be empty, half built by an earlier command, or hold a dataset of the same settings.
    """

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self.work = path, path.absolute() / _WORK
        self._publishing = self.work / "publishing"  # shows that the files beside it are ours
        names = {entry.name for entry in path.iterdir()} - {LOCK, _WORK}
        self._earlier = Dataset(path) if MANIFEST in names else None
        if self._earlier:
            if changed := changes(self._earlier.versions, self._earlier.recipe.parser):
                raise self._taken(f"a dataset that was built with {changed}, and still opens")
            if self._earlier.manifest["settings"] != json.loads(json.dumps(settings)):
                raise self._taken("a dataset with other settings")
        elif others := names - ({SKIPPED, *SPLITS} if self._publishing.exists() else set()):
            raise self._taken(f"other contents ({min(others)})")

    def is_finished(self, fingerprint: str) -> bool:
        """Say whether this dataset is there already, with no file missing or damaged."""
        if not self._earlier:
            return False
        if self._earlier.manifest["fingerprint"] != fingerprint:
            self.discard()
            raise self._taken("a dataset of other sources")
        try:
            self._earlier.check()
        except FormatError:
            return False
        return True

    def discard(self) -> None:
        """Remove the staged work."""
        shutil.rmtree(self.work, ignore_errors=True)  # a cancelled task may still be writing

    def unpublished(self, fingerprint: str) -> Path:
        """Give the folder for a build's shards. On a cluster, a killed build's tasks outlive it."""
        return self.work / fingerprint

    def publish(self, manifest: dict[str, Any], skip_lists: Iterable[Path]) -> None:
        """Move the shards that the manifest names into place, and then write the manifest."""
        with (self.work / SKIPPED).open("wb") as skipped:
            skipped.writelines(path.read_bytes() for path in skip_lists)
        write_whole(self.work / MANIFEST, json.dumps(manifest, indent=2) + "\n")
        self._publishing.touch()
        shards = self.unpublished(manifest["fingerprint"])
        for split, entry in manifest["splits"].items():
            (self.path / split).mkdir(exist_ok=True)
            for name in entry["files"]:
                (shards / f"{split}-{name}").replace(self.path / split / name)
            for shard in (self.path / split).glob("part-*.parquet"):
                if shard.name not in entry["files"]:  # a build was killed here, with other settings
                    shard.unlink()
        for name in (SKIPPED, MANIFEST):
            (self.work / name).replace(self.path / name)
        self.discard()

    def _taken(self, contents: str) -> PruferError:
        return PruferError(
            f"{self.path} already holds {contents}; remove it, or name another folder"
        )
