"""What a build has to tell its user, as lines of text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from prufer.corpus.dataset import Dataset
from prufer.corpus.published import NO_COLUMN, NoLanguageError, is_published
from prufer.corpus.splits import SPLITS
from prufer.errors import counted
from prufer.inputs.skips import Skip, by_reason, shown

_LISTED = 20  # sources; the manifest has them all
_SPLIT_BY = {"option": "as given", "source": "as it states", "seed": "split by {group}"}


def report(dataset: Dataset) -> Iterator[str]:
    """Say what was written, which source and language went where, and what was left out."""
    manifest, sizes = dataset.manifest, spelled(dataset.sizes)
    yield f"Found {manifest['found']:,} and wrote {manifest['written']:,}: {sizes}."
    sources = manifest["sources"]
    languages = {name: rows for name, rows in manifest["languages"].items() if any(rows.values())}
    for name, entry in list(sources.items())[:_LISTED]:
        how = _SPLIT_BY[entry["split_by"]].format(group=manifest["grouped_by"])
        rows = spelled({split: entry[split] for split in SPLITS if entry[split]})
        yield f"  {name}: {rows or 'no rows'} ({how})"
    if len(sources) > _LISTED:
        yield f"  and {counted(len(sources) - _LISTED, 'further source')}, listed in manifest.json"
    if len(languages) > 1:
        yield "By language:"
        yield from (f"  {name}: {spelled(sizes)}" for name, sizes in languages.items())
    for key, verb in (("skipped", "Skipped"), ("passed_over", "Passed over")):
        if manifest[key]:
            yield f"{verb} {by_reason(Counter(manifest[key]))}."
    fate = "Kept" if manifest["settings"]["filters"]["keep_overlap"] else "Removed"
    for key, what in (("overlap", "equal"), ("near_copies", "nearly equal")):
        if rows := spelled({split: count for split, count in manifest[key].items() if count}):
            yield f"{fate} the rows that {what} a row of an earlier split: {rows}."
    dealt = any(entry["split_by"] == "seed" for entry in sources.values())
    cause = "there are too few groups (see --group-by)" if dealt else "no source gives it rows"
    for split in SPLITS:
        if not dataset.sizes[split]:
            yield f"The {split} split is empty: {cause}."


def failures(dataset: Dataset, paths: Iterable[str]) -> list[Skip]:
    """Give the first fault of each file in `paths` that is unreadable or lacks the columns.

    If any row comes from a table, no table may be unreadable, since it may be half of a split.
    """
    sources = dataset.manifest["sources"]
    barren = {shown(path) for path in paths if Path(path).is_file()} - sources.keys()
    from_tables = any(map(is_published, sources))
    found: dict[str, Skip] = {}
    for skip in dataset.skips() if barren or from_tables else ():  # reading them takes a while
        whole = skip.line is None and skip.reason != NoLanguageError.reason
        if (whole and from_tables and is_published(skip.path)) or (
            skip.path in barren and (whole or skip.reason == NO_COLUMN)
        ):
            found.setdefault(skip.path, skip)
    return list(found.values())


def spelled(sizes: Mapping[str, int]) -> str:
    """Give "8,000 train, 1,000 test"."""
    return ", ".join(f"{rows:,} {split}" for split, rows in sizes.items())
