"""Reading TL-CodeSum, whose code, summaries and calls lie in three files of ``id<TAB>text``."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from prufer.corpus.examples import Example
from prufer.errors import FormatError
from prufer.files import text_lines
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile
from prufer.languages import LANGUAGES
from prufer.rows.formats import Place

ENDINGS = (".code", ".nl", ".api")


def is_part(file: InputFile, others: Mapping[str, InputFile]) -> bool:
    """Say whether a file with one of the `ENDINGS` belongs to such a dataset."""
    stem = file.path.lower().rpartition(".")[0]
    return ".token" in stem or (f"{stem}.code" in others and f"{stem}.nl" in others)


def read(
    file: InputFile, split: str | None, others: Mapping[str, InputFile], encoding: str | None
) -> Iterator[Example | Skip]:
    """Give the examples of a ``.code`` file, joined by id with its companions among `others`."""
    stem, _, own_ending = file.path.rpartition(".")
    if own_ending.lower() != "code":
        if f"{stem}.code".lower() not in others:
            raise FormatError("name the .code file that this one belongs to")
        return

    def beside(ending: str) -> InputFile | None:
        # If the user named the .code file itself, its companions are found on disk.
        ending = ending.upper() if own_ending.isupper() else ending
        nearby = replace(file, path=f"{stem}.{ending}", location=file.location[:-4] + ending)
        on_disk = not file.member and Path(nearby.location).exists()
        return others.get(nearby.path.lower(), nearby if on_disk else None)

    summary_file, api_file = beside("nl"), beside("api")
    if not summary_file:
        raise FormatError(f"its summaries, {stem}.nl, are missing")
    summaries = _by_id(summary_file, encoding)
    calls = _by_id(api_file, encoding) if api_file else None
    language = next(name for name, one in LANGUAGES.items() if "tl-codesum" in one.datasets.split())
    seen = set()
    with file.open() as stream:
        for line, text in text_lines(stream, encoding):
            key, _, code = (part.strip() for part in text.partition("\t"))
            summary = summaries.get(key, (0, ""))
            if key in seen or summary is None:
                yield Skip(file.path, line, "repeated id", f"line {line}: id {key}")
            elif not code:
                yield Skip(file.path, line, "no code")
            else:
                api = None if calls is None else (calls.get(key) or (0, ""))[1].split()
                group = f"{file.path}:{line}"
                place = Place(file.path, language, None, line, line)
                yield Example(place, code, summary[1], group, group, split, api, key)
            seen.add(key)
    for key, entry in summaries.items():
        if key not in seen:
            yield Skip(summary_file.path, entry and entry[0], "no code", f"id {key}")


def _by_id(file: InputFile, encoding: str | None) -> dict[str, tuple[int, str] | None]:
    """Give each id's line number and text, or None if the id is repeated."""
    found: dict[str, tuple[int, str] | None] = {}
    with file.open() as stream:
        for line, text in text_lines(stream, encoding):
            key, tab, value = text.partition("\t")
            if not tab and not key.strip().isdecimal():
                raise FormatError(f"line {line} of {file.path} is not an id, a tab and text")
            found[key.strip()] = None if key.strip() in found else (line, value.strip())
    return found
