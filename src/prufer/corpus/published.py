"""Reading the field's datasets as they are published: TL-CodeSum, CodeSearchNet and any table."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from prufer.corpus.examples import Example
from prufer.errors import FormatError, OptionError, PruferError
from prufer.files import text_lines
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile
from prufer.inputs.tables import read_rows
from prufer.languages import find_language, language_of
from prufer.rows.formats import Place

_TABLES = (".jsonl", ".jsonl.gz", ".ndjson", ".parquet")
_TL_CODESUM = re.compile(r"(?i)(.*)\.(code|nl|api)")
_SPLITS = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
} | dict.fromkeys(("valid", "validation", "val", "dev"), "validation")
_OTHER_FIELDS = ("repo", "path", "func_name", "name", "language", "partition", "split")


def is_published(name: str) -> bool:
    """Say whether a file's name is that of a table or of a part of TL-CodeSum."""
    return name.lower().endswith(_TABLES) or bool(_TL_CODESUM.fullmatch(name))


def split_of(file: InputFile) -> str | None:
    """Give the split that a file's name states, or else the nearest folder's that is one."""
    *folders, name = file.path.lower().split("/")[-max(2, file.inner.count("/") + 2) :]
    words = (*re.findall("[a-z]+", name), *reversed(folders))
    return next((_SPLITS[word] for word in words if word in _SPLITS), None)


@dataclass(frozen=True)
class Importer:
    """Reads published files. Their code is not parsed yet, and summaries stay as they are."""

    code_column: str | None = None
    summary_column: str | None = None
    language: str | None = None
    encoding: str | None = None

    def accepts(self, file: InputFile, others: Mapping[str, InputFile]) -> bool:
        """Say whether a file that was met in a folder is a dataset, and not just any data."""
        if part := _TL_CODESUM.fullmatch(file.path):
            return ".token" in part[1].lower() or all(
                f"{part[1]}.{ending}".lower() in others for ending in ("code", "nl")
            )
        with suppress(PruferError, OSError):
            for _, row in read_rows(file, self.encoding, self._columns()):
                wanted = {self.code_column or "code", self.summary_column or "docstring"}
                if isinstance(row, dict):
                    return wanted <= row.keys()
        return True  # it is damaged or empty, which reading it will report

    def read(self, file: InputFile, others: Mapping[str, InputFile]) -> Iterator[Example | Skip]:
        """Give a file's examples. `others` holds the published files by lower-cased path."""
        try:
            if not (part := _TL_CODESUM.fullmatch(file.path)):
                yield from self._table(file)
            elif part[2].lower() == "code":
                yield from self._tl_codesum(file, part[1], others)
            elif f"{part[1]}.code".lower() not in others:
                raise FormatError("name the .code file that this one belongs to")
        except OptionError:
            raise
        except (PruferError, OSError) as error:
            yield Skip.of(file.path, error)

    def _columns(self) -> list[str]:
        summaries = [self.summary_column] if self.summary_column else ["docstring", "summary"]
        return [self.code_column or "code", *summaries, *_OTHER_FIELDS]

    def _table(self, file: InputFile) -> Iterator[Example | Skip]:
        code_key, split = self.code_column or "code", split_of(file)
        for line, row in read_rows(file, self.encoding, self._columns()):
            if isinstance(row, FormatError):
                yield Skip.of(file.path, row, line)
                continue
            summary_key = self.summary_column or ("docstring" if "docstring" in row else "summary")
            if missing := [key for key in (code_key, summary_key) if key not in row]:
                hint = (
                    "code_column and summary_column (--code-column, --summary-column) name others"
                )
                yield Skip(
                    file.path, line, "no such column", f"line {line} has no {missing[0]!r}; {hint}"
                )
            else:
                yield self._record(file, line, row, row[code_key], row[summary_key], split)

    def _record(
        self,
        file: InputFile,
        line: int,
        row: dict[str, Any],
        code: Any,
        summary: Any,
        split: str | None,
    ) -> Example | Skip:
        text = {
            key: row[key] for key in _OTHER_FIELDS if isinstance(row.get(key), str) and row[key]
        }
        if not isinstance(code, str) or not code.strip():
            return Skip(file.path, line, "no code")
        by_ending = language_of(text.get("path", ""))
        name = text.get("language") or self.language or (by_ending and by_ending.name)
        if not name:
            raise OptionError(f"{file.path}: line {line} states no language; pass --language")
        try:
            language = find_language(name).name
        except PruferError:
            return Skip(file.path, line, "unknown language", f"line {line}: {name!r}")
        if self.language and language != find_language(self.language).name:
            return Skip(file.path, line, "other language")
        function = text.get("func_name") or text.get("name")
        own_name = re.split(r"[.#]|::", function)[-1] if function else None
        project = text.get("repo", f"{file.path}:{line}")
        folder = (
            f"{text.get('repo', '')}/{text['path']}".rpartition("/")[0] if "path" in text else ""
        )
        return Example(
            Place(file.path, language, own_name or None, line, line),
            code,
            summary if isinstance(summary, str) else "",
            project,
            folder.strip("/") or project,
            _SPLITS.get((text.get("partition") or text.get("split", "")).lower(), split),
            origin=f"{file.path}:{line}",
            published=Place(text["path"], language, function, None, None)
            if "path" in text
            else None,
        )

    def _tl_codesum(
        self, file: InputFile, stem: str, others: Mapping[str, InputFile]
    ) -> Iterator[Example | Skip]:
        def beside(ending: str) -> InputFile:
            # A file that was named outright has its companions beside it on disk.
            ending = ending.upper() if file.path.endswith("CODE") else ending
            nearby = replace(file, path=f"{stem}.{ending}", location=file.location[:-4] + ending)
            return others.get(nearby.path.lower(), nearby)

        def by_id(part: InputFile) -> dict[str, tuple[int, str] | None]:
            found: dict[str, tuple[int, str] | None] = {}
            with part.open() as stream:
                for line, text in text_lines(stream, self.encoding):
                    key, tab, value = text.partition("\t")
                    if not tab and not key.strip().isdecimal():
                        raise FormatError(
                            f"line {line} of {part.path} is not an id, a tab and text"
                        )
                    found[key.strip()] = None if key.strip() in found else (line, value.strip())
            return found

        try:
            summaries = by_id(beside("nl"))
        except FileNotFoundError:
            raise FormatError(f"its summaries, {beside('nl').path}, are missing") from None
        calls = None
        with suppress(FileNotFoundError):
            calls = by_id(beside("api"))
        split, seen = split_of(file), set()
        with file.open() as stream:
            for line, text in text_lines(stream, self.encoding):
                key, _, code = (part.strip() for part in text.partition("\t"))
                summary = summaries.get(key, (0, ""))
                if key in seen or summary is None:
                    yield Skip(file.path, line, "repeated id", f"line {line}: id {key}")
                elif not code:
                    yield Skip(file.path, line, "no code")
                else:
                    api = None if calls is None else (calls.get(key) or (0, ""))[1].split()
                    group = f"{file.path}:{line}"
                    place = Place(file.path, "java", None, line, line)
                    yield Example(place, code, summary[1], group, group, split, api, key)
                seen.add(key)
        for key, entry in summaries.items():
            if key not in seen:
                yield Skip(beside("nl").path, entry and entry[0], "no code", f"id {key}")
