"""The pipeline of Binkley, Hearn and Lawrie: split, filter, wrap in a template, tag, judge."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

from prufer.errors import OptionError, import_extra
from prufer.names.findings import Field, Finding, Judgement
from prufer.names.lexicon import lexicon
from prufer.names.rules.words import CONVENTIONAL

PennTagger = Callable[[list[str]], Sequence[str]]
"""Gives one Penn Treebank tag for each token of a sentence."""

TEMPLATES = {
    "sentence": ([], ["."]),
    "list-item": (["-"], []),
    "verb": (["Please", ","], ["."]),
    "noun": ([], ["is", "a", "thing", "."]),
}

# HanTa's English model has the British National Corpus's C5 tags. A verb's ends in its form.
_PENN_OF_VERB_FORM = {
    "B": "VBP",
    "D": "VBD",
    "G": "VBG",
    "I": "VB",
    "N": "VBN",
    "Z": "VBZ",
    "0": "MD",
}
_C5_OF_PENN = {
    "CC": "CJC",
    "CD": "CRD",
    "DT": "AT0 DT0",
    "EX": "EX0",
    "FW": "UNC",
    "IN": "CJS CJT PRF PRP",
    "JJ": "AJ0 ORD",
    "JJR": "AJC",
    "JJS": "AJS",
    "NN": "NN NN0 NN1 PNI ZZ0",
    "NNP": "NP0",
    "NNS": "NN2",
    "POS": "POS",
    "PRP": "PNP PNX",
    "PRP$": "DPS",
    "RB": "AV0 XX0",
    "RP": "AVP",
    "TO": "TO0",
    "UH": "ITJ",
    "WDT": "DTQ",
    "WP": "PNQ",
    "WRB": "AVQ",
}
_PENN_OF_C5 = {c5: penn for penn, tags in _C5_OF_PENN.items() for c5 in tags.split()}
_PENN_OF_C5 |= {
    f"V{verb}{form}": penn for verb in "BDHMV" for form, penn in _PENN_OF_VERB_FORM.items()
}


def _hanta() -> PennTagger:
    model = import_extra("HanTa.HanoverTagger", "names").HanoverTagger("morphmodel_en.pgz")
    return lambda tokens: [
        _PENN_OF_C5.get(tag, "SYM") for tag in model.tag_sent(tokens, taglevel=0)
    ]


def _textblob() -> PennTagger:
    english = import_extra("textblob.en", "names")
    return lambda tokens: [tag for _, tag in english.tag(" ".join(tokens), tokenize=False)]


TAGGERS = {"hanta": _hanta, "textblob": _textblob}


@cache
def _named_tagger(name: str) -> PennTagger:
    return TAGGERS[name]()


def split(name: str) -> list[str]:
    """Split as the paper does, at underscores and from lower to upper case.

    >>> split("spongeBob_HTTPServer")
    ['sponge', 'bob', 'httpserver']
    """
    spaced = "".join(
        f" {b}" if a.islower() and b.isupper() else b
        for a, b in zip(" " + name, name, strict=False)
    )
    return spaced.replace("_", " ").lower().split()


@dataclass(frozen=True)
class Pipeline:
    """The method of Binkley, Hearn and Lawrie, to pass as the ``judge`` of a linter.

    Args:
        template: The sentence around a name's words: sentence, list-item, verb or noun.
        tagger: ``hanta``, ``textblob``, or a function from a sentence's tokens to Penn tags.
        dictionary: The lower-case words that a name may have. The default is SCOWL, the paper's.

    Raises:
        OptionError: For an unknown template or tagger, or an empty dictionary.

    >>> pipeline = Pipeline("noun", tagger=lambda tokens: ["JJ"] * len(tokens))
    >>> [str(finding) for finding in pipeline(Field("red", "int", "integer")).findings]
    ["'red' is only an adjective"]
    """

    template: str = "list-item"
    tagger: str | PennTagger = "hanta"
    dictionary: Collection[str] | None = None

    def __post_init__(self) -> None:
        if self.template not in TEMPLATES:
            raise OptionError(f"template is one of {', '.join(TEMPLATES)}, not {self.template!r}")
        if isinstance(self.tagger, str) and self.tagger not in TAGGERS:
            raise OptionError(f"tagger is {', '.join(TAGGERS)} or a function, not {self.tagger!r}")
        if self.dictionary is not None and not self.dictionary:
            raise OptionError("the dictionary has no words, so no name would be kept")

    def tag(self, words: Sequence[str]) -> tuple[str, ...]:
        """Put the words in the template, tag that sentence, and give the words' Penn tags."""
        before, after = TEMPLATES[self.template]
        tagger = _named_tagger(self.tagger) if isinstance(self.tagger, str) else self.tagger
        sentence = [*before, *words, *after]
        tags = tagger(sentence)
        if len(tags) != len(sentence):
            raise OptionError(f"the tagger gave {len(tags)} tags for the tokens {sentence}")
        return tuple(tags[len(before) : len(before) + len(words)])

    def _knows(self, word: str) -> bool:
        # The paper keeps `create mp4`, so digits after a word do not count against it.
        spellings = {word, word.rstrip("0123456789")}
        if self.dictionary is None:
            return any(lexicon()[spelling].in_dictionary for spelling in spellings)
        return any(spelling in self.dictionary for spelling in spellings)

    def __call__(self, field: Field) -> Judgement | None:
        """Judge a field, or give None if its name is not made of dictionary words."""
        words = split(field.name)
        if not words or not all(map(self._knows, words)):
            return None
        tags = self.tag(words)
        is_boolean = re.fullmatch("bool|boolean|_Bool", field.type or "")
        findings = []
        if not is_boolean and {"VB", "VBP", "VBZ"} & set(tags):
            findings.append(Finding(field, 1, "is not boolean but holds a present-tense verb"))
        if len(tags) == 1 and tags[0].startswith("VB"):
            findings.append(Finding(field, 2, "is only a verb"))
        if len(tags) == 1 and tags[0].startswith("JJ") and words[0] not in CONVENTIONAL:
            findings.append(Finding(field, 3, "is only an adjective"))
        if is_boolean and not {"is", "was", "should"} & set(words):
            findings.append(Finding(field, 4, "is boolean but does not hold is, was or should"))
        return Judgement(findings, lambda: tags)
