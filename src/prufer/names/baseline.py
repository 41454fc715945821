"""A stored list of findings to hide. It holds no line numbers, so it survives edits."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from prufer.errors import FormatError, PruferError
from prufer.files import check_version, read_json, write_whole
from prufer.names.findings import Finding
from prufer.names.paths import relative

FORMAT, VERSION = "prufer-names-baseline", 1
_KEYS = {"path": str, "owner": str, "name": str, "rule": int}
_Entry = tuple[str, str, str, int]


def _is_entry(row: object) -> bool:
    return isinstance(row, dict) and all(type(row.get(key)) is kind for key, kind in _KEYS.items())


class Baseline:
    """The entries of a baseline file. Each is a path, a class, a name and a rule.

    Paths are relative to the file, so that it works from any folder of any clone. A missing file
    raises `PruferError` unless ``may_be_new`` is set, and a damaged one raises `FormatError`.
    """

    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path = path
        self.entries: Counter[_Entry] = Counter()
        if not path.exists():
            if may_be_new:
                return
            raise PruferError(f"there is no baseline {path}: add --update-baseline to write it")
        stored = read_json(path)
        check_version(stored, FORMAT, VERSION, path)
        rows = stored.get("findings")
        if not isinstance(rows, list) or not all(map(_is_entry, rows)):
            raise FormatError(f"{path}: each of its findings needs {', '.join(_KEYS)}")
        self.entries.update(tuple(row[key] for key in _KEYS) for row in rows)

    def _entry(self, finding: Finding) -> _Entry:
        field = finding.field
        return relative(field.path, self.path.parent), field.owner, field.name, finding.rule

    def sift(self, findings: Iterable[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Give the new findings and the listed ones. An entry stands for one finding."""
        left = self.entries.copy()
        new: list[Finding] = []
        listed: list[Finding] = []
        for finding in findings:
            entry = self._entry(finding)
            left[entry] -= 1
            (new if left[entry] < 0 else listed).append(finding)
        return new, listed

    def update(
        self, findings: Iterable[Finding], checked: Iterable[str], rules: Collection[int]
    ) -> None:
        """Replace the entries of the files and rules just checked, keep the others, and save."""
        paths = {relative(path, self.path.parent) for path in checked}
        self.entries = Counter(
            entry
            for entry in self.entries.elements()
            if entry[0] not in paths or entry[3] not in rules
        )
        self.entries.update(map(self._entry, findings))
        # One entry a line keeps diffs and merges small.
        rows = [dict(zip(_KEYS, entry, strict=True)) for entry in sorted(self.entries.elements())]
        head = f'{{"format":"{FORMAT}","format_version":{VERSION},"findings":['
        body = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        write_whole(self.path, f"{head}\n{body}\n]}}\n")
