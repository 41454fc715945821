"""The paper's Tables 1 and 2: how often each template gets a whole name right."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from prufer.errors import FormatError, PruferError
from prufer.files import to_text
from prufer.names import paper
from prufer.names.tagger import TAGS

# SCANL's tags tell a word's job in the phrase and Penn's its form, so they meet in broad classes.
_BROAD = {
    "N": "N NM NPL PRE NN NNS NNP NNPS JJ JJR JJS FW SYM",
    "V": "V VB VBD VBG VBN VBP VBZ MD",
    "VM": "VM RB RBR RBS RP WRB",
    "P": "P IN TO",
    "DT": "DT PDT WDT",
    "CJ": "CJ CC",
    "D": "D CD",
}
_BROAD_OF_TAG = {tag: broad for broad, tags in _BROAD.items() for tag in tags.split()}
_OTHER_PENN_TAGS = {"EX", "LS", "POS", "PRP", "PRP$", "UH", "WP", "WP$"}
_PENN_TAGS = (set(_BROAD_OF_TAG) | _OTHER_PENN_TAGS) - (set(TAGS) - {"DT"})
_SCANL_COLUMNS = ("IDENTIFIER_CODE", "WORD", "CORRECT_TAG")


class Labelled(NamedTuple):
    """A name's words in lower case, and the right tag for each."""

    words: list[str]
    tags: list[str]


def _scanl_names(text: str, header: str) -> Iterator[tuple[int, Labelled]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=header.count))
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    titles = [title.upper() for title in next(rows)]
    if missing := [column for column in _SCANL_COLUMNS if column not in titles]:
        raise FormatError(f"the column {missing[0]} is missing")
    numbered = ((reader.line_num, dict(zip(titles, row, strict=False))) for row in rows)
    for _, group in groupby(numbered, lambda pair: pair[1].get("IDENTIFIER_CODE")):
        lines, cells = zip(*group, strict=True)
        words = " ".join(row.get("WORD", "") for row in cells).lower().split()
        yield lines[0], Labelled(words, [row.get("CORRECT_TAG", "") for row in cells])


def _plain_names(text: str) -> Iterator[tuple[int, Labelled]]:
    for number, line in enumerate(text.splitlines(), 1):
        if parts := line.split():
            yield number, Labelled(paper.split(parts[0]), parts[1:])


def _names_in(text: str) -> Iterator[Labelled]:
    header = text.lstrip().partition("\n")[0].upper()
    is_scanl = "CORRECT_TAG" in header or "IDENTIFIER_CODE" in header
    for line, name in _scanl_names(text, header) if is_scanl else _plain_names(text):
        if len(name.words) != len(name.tags) or not {*name.tags} <= _PENN_TAGS | {*TAGS}:
            raise FormatError(
                f"line {line}: expected a name with one Penn or SCANL tag for each word, "
                f"but found the words {name.words} and the tags {name.tags}"
            )
        yield name


def read_labelled(path: Path) -> list[Labelled]:
    """Read lines such as ``maxSize JJ NN``, or a CSV file of SCANL's with one row a word.

    Raises `FormatError`, with the line, if a name does not have one known tag for each word.
    """
    try:
        names = list(_names_in(to_text(path.read_bytes())))
    except (PruferError, csv.Error) as error:
        raise FormatError(f"{path}: {error}") from None
    if not names:
        raise FormatError(f"{path} holds no labelled name")
    return names


@dataclass(frozen=True)
class Tables:
    """Shares of names. ``both[a][b]`` were right in templates a and b; its diagonal is accuracy."""

    names: int
    both: dict[str, dict[str, float]]
    right_in_all: float
    right_in_any: float
    all_nouns: float
    """What calling every word a noun scores."""

    def __str__(self) -> str:
        lines = [f"Whole names right in both templates, of {self.names:,} names"]
        lines.append(" " * 10 + "".join(f"{template:>11}" for template in self.both))
        for template, row in self.both.items():
            lines.append(f"{template:10}" + "".join(f"{share:11.1%}" for share in row.values()))
        lines += [
            "",
            f"Right in all templates {self.right_in_all:9.1%}",
            f"Right in at least one  {self.right_in_any:9.1%}",
            f"Every word a noun      {self.all_nouns:9.1%}",
        ]
        return "\n".join(lines)


def evaluate(names: Sequence[Labelled], pipeline: paper.Pipeline) -> Tables:
    """Tag the names in every template, and give the shares that are wholly right.

    Penn labels must match exactly, and SCANL's by broad class.

    >>> nouns = paper.Pipeline(tagger=lambda tokens: ["NN"] * len(tokens))
    >>> evaluate([Labelled(["size"], ["NN"]), Labelled(["red"], ["JJ"])], nouns).right_in_all
    0.5
    """
    classes = {} if all(_PENN_TAGS.issuperset(name.tags) for name in names) else _BROAD_OF_TAG

    def is_right(tags: Sequence[str], name: Labelled) -> bool:
        return [classes.get(t, t) for t in tags] == [classes.get(t, t) for t in name.tags]

    right = {}
    for template in paper.TEMPLATES:
        tag = replace(pipeline, template=template).tag
        right[template] = {i for i, name in enumerate(names) if is_right(tag(name.words), name)}
    total = len(names)
    return Tables(
        total,
        {a: {b: len(right[a] & right[b]) / total for b in right} for a in right},
        len(set.intersection(*right.values())) / total,
        len(set.union(*right.values())) / total,
        sum(is_right(["NN"] * len(name.words), name) for name in names) / total,
    )
