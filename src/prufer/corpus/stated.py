"""Reading the split that a published dataset states, in a field or in the path of its file.

A word such as "test" or "dev" often stands in a path by chance. So it states a split only if it is
the file's whole name, or if another file has another split's word in the same place.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, takewhile
from typing import NamedTuple

from prufer.errors import OptionError

_SPELLINGS = {
    "train": "train training trn",
    "validation": "validation valid validate val dev devel development",
    "evaluation": "evaluation eval",
    "test": "test testing tst holdout heldout",
}
_SPLIT_OF_WORD = {
    word + ending: split
    for split, words in _SPELLINGS.items()
    for word in words.split()
    for ending in ("", "set", "data", "dataset", "split")
}
# The words that a name may have beside a split's and still be nothing but that split's name.
_FILLERS = frozenset({"set", "data", "dataset", "split", "of", "part", "shard", "token"})
_GLUED = re.compile("|".join(sorted(_SPLIT_OF_WORD, key=len, reverse=True)), re.IGNORECASE)
_SHARD = re.compile(r"-\d+-of-\d+-[0-9a-f]+")  # Hugging Face's number and hash of a shard


class _Mention(NamedTuple):
    """A split's word in the name of a file or a folder, with the words around it."""

    split: str
    is_folder: bool
    before: tuple[str, ...]
    after: tuple[str, ...]


@functools.lru_cache(maxsize=256)
def split_in(value: str) -> str | None:
    """Give the split that the value of a field names, if it names one.

    >>> [split_in(value) for value in ("Valid", "held-out", "test_seen", "fold1")]
    ['validation', 'test', 'test', None]
    """
    mention = _mention(value, is_folder=False)
    return mention.split if mention else None


def later(*splits: str | None) -> str | None:
    """Give the split that is held out the most, so that a disagreement never favours training."""
    return max(filter(None, splits), key=list(_SPELLINGS).index, default=None)


def stated_by_paths(stems: Iterable[str]) -> dict[str, str]:
    """Give the split that each path states, for the paths of all tables without their endings.

    >>> stated_by_paths(["dev/unit_test_pairs"])
    {}
    >>> stated_by_paths(["dev/go_train_0", "dev/go_test_0"])
    {'dev/go_train_0': 'train', 'dev/go_test_0': 'test'}
    """
    mentions, by_place = _mentions(stems), defaultdict(set)
    for mention in chain.from_iterable(mentions.values()):
        by_place[mention.before].add(mention)

    @functools.cache
    def is_stated(mention: _Mention) -> bool:
        return not (mention.is_folder or mention.before or mention.after) or any(
            other.split != mention.split
            and (other.after == mention.after or "train" in (other.split, mention.split))
            for other in by_place[mention.before]
        )

    return {stem: m.split for stem, found in mentions.items() for m in found if is_stated(m)}


def suggestive_paths(stems: Iterable[str]) -> set[str]:
    """Give the paths that suggest a split which the others lack, whether or not they state it.

    That takes the word for training, another split's word at the end of the file's name, or a
    split's word without which the path is that of another file.

    >>> sorted(suggestive_paths(["pairs", "more_test", "test/pairs", "unit_test_pairs"]))
    ['more_test', 'test/pairs']
    """
    mentions = _mentions(stems)
    known = {_words(stem) for stem in mentions}

    def has_twin(stem: str) -> bool:
        words = _words(stem)
        places = (i for i, word in enumerate(words) if word in _SPLIT_OF_WORD)
        return any(words[:i] + words[i + 1 :] in known for i in places)

    hints = {
        stem: frozenset(
            m.split
            for m in found
            if m.split == "train" or not (m.is_folder or m.after) or has_twin(stem)
        )
        for stem, found in mentions.items()
    }
    return {stem for stem in hints if hints[stem]} if len(set(hints.values())) > 1 else set()


def unsettled(finding: str) -> OptionError:
    """Give the error for input of which only a part states its split."""
    return OptionError(
        f"{finding}, so held-out rows could reach training. Give each source its split with "
        "--train, --validation and --test, or pass --resplit to split all rows anew, 8:1:1"
    )


def _mentions(stems: Iterable[str]) -> dict[str, list[_Mention]]:
    """Give each path's mentions from left to right, apart from the folders that all paths share."""
    paths = {stem: re.split(r"[/\\]", spaced) for stem, spaced in _unglued(stems).items()}
    levels = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {
        stem: [
            mention
            for i in range(shared, len(parts))
            if (mention := _mention(parts[i], is_folder=i + 1 < len(parts)))
        ]
        for stem, parts in paths.items()
    }


def _unglued(stems: Iterable[str]) -> dict[str, str]:
    """Set apart a split's word inside a longer one, where paths differ in nothing else.

    >>> list(_unglued(["javatrain", "javatest", "latest"]).values())
    ['java train ', 'java test ', 'latest']
    """
    spaced, by_rest = {stem: stem for stem in stems}, defaultdict(list)
    for stem in spaced:
        for word in _GLUED.finditer(stem):
            by_rest[stem[: word.start()], stem[word.end() :]].append((stem, word[0]))
    for (before, after), found in by_rest.items():
        if (before[-1:] + after[:1]).strip("/\\._- ") and len(found) > 1:
            spaced |= {stem: f"{before} {word} {after}" for stem, word in found}
    return spaced


def _words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _SHARD.sub("", name)).lower()
    joined = re.sub(r"(h[eo]ld)[\W_](out)", r"\1\2", spaced)
    return tuple(word for word in re.findall(r"[^\W\d_]+", joined) if word not in _FILLERS)


def _mention(name: str, *, is_folder: bool) -> _Mention | None:
    words = _words(name)
    places = [i for i, word in enumerate(words) if word in _SPLIT_OF_WORD]
    if not places:
        return None
    i = places[-1]  # in `unit_test_train`, the first is part of the dataset's name
    return _Mention(_SPLIT_OF_WORD[words[i]], is_folder, words[:i], words[i + 1 :])
