"""Build the lexicon and the commands from SCOWL, WordNet 3.0, terms.txt and harvest.py's output.

python benchmarks/names/build_lexicon.py /usr/share/dict/scowl /usr/share/wordnet declared.tsv
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from prufer import subtokens
from prufer.names.declared_types import kind_of
from prufer.names.lexicon import COMMANDS_HEADER, HEADER, Entry, Lexicon, command_of
from prufer.names.splitter import Splitter

HERE = Path(__file__).parent
DATA = HERE.parents[1] / "src/prufer/names/data"
SPELLINGS = "english|american|british|variant_1"
WORDNET_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def scowl(folder: Path, spellings: str, kinds: str, largest: int) -> set[str]:
    words = set()
    for path in folder.iterdir():
        if re.fullmatch(f"({spellings})-({kinds})", path.stem) and int(path.suffix[1:]) <= largest:
            words |= set(path.read_text("latin-1").lower().split())
    return {word for word in words if word.isascii() and word.isalpha()}


def read_terms() -> dict[str, list[str]]:
    _, *parts = re.split(r"\[(.+)\]", (HERE / "terms.txt").read_text())
    return {title: words.split() for title, words in zip(parts[::2], parts[1::2], strict=True)}


class English:
    """Word classes from WordNet, weighted by its sense counts and extended to inflected forms."""

    def __init__(self, folder: Path, nouns: list[str], verbs: list[str]) -> None:
        self.weights: dict[str, Counter[str]] = {letter: Counter() for letter in WORDNET_FILES}
        self.irregular: dict[str, dict[str, list[str]]] = {}
        for letter, name in WORDNET_FILES.items():
            for line in (folder / f"index.{name}").read_text().splitlines():
                if not line.startswith(" "):
                    word, _, senses, *_ = line.split()
                    self.weights[letter][word] = int(senses)
            rows = map(str.split, (folder / f"{name}.exc").read_text().splitlines())
            self.irregular[letter] = {form: stems for form, *stems in rows}
        for line in (folder / "cntlist.rev").read_text().splitlines():
            key, _, count = line.split()
            word, sense = key.split("%")
            self.weights["nvara"[int(sense[0]) - 1]][word] += int(count)
        self.weights["v"].update(verbs)
        self.weights["n"].update(n for n in nouns if not self.classes(n))

    def _weight(self, word: str, letter: str) -> int:
        known = self.weights[letter][word]
        if not known and letter in "va" and (stem := re.fullmatch("(?:un|re|de|pre)(.{3,})", word)):
            return min(1, self.weights[letter][stem[1]])
        return known

    def _inflected(self, word: str, letter: str, *endings: str) -> int:
        stems = []
        for ending in endings:
            old, new = ending.split(">")
            if word.endswith(old) and len(word) > len(old) + 1 and not word.endswith("ss"):
                stems.append(word.removesuffix(old) + new)
        return max((self._weight(stem, letter) for stem in stems), default=0)

    def classes(self, word: str) -> str:
        found = Counter({letter: self._weight(word, letter) for letter in WORDNET_FILES})
        found["s"] = self._inflected(word, "n", "s>", "es>", "ies>y")
        found["z"] = self._inflected(word, "v", "s>", "es>", "ies>y")
        found["e"] = self._inflected(word, "v", "ed>", "ed>e") * (not found["v"])
        found["g"] = self._inflected(word, "v", "ing>", "ing>e") * (not found["v"])
        if not found["n"]:
            found["a"] += self._inflected(word, "a", "er>", "er>e", "est>", "est>e")
        verb_form = "g" if word.endswith("ing") else "z" if word.endswith("s") else "e"
        for letter, form in [("n", "s"), ("v", verb_form), ("a", "a")]:
            for stem in self.irregular[letter].get(word, []):
                found[form] += self.weights[letter][stem] * (stem != word)
        if not +found and re.fullmatch(".{3,}(able|ible|less)", word):
            return "a"
        return "".join(letter for letter, _ in (+found).most_common())


def count_uses(declared: Path) -> dict[str, Counter[str]]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    projects = defaultdict(set)
    for line in declared.read_text().splitlines():
        project, role, name, declared_type = line.split("\t")
        words = subtokens.subtokens(name)
        boolean = kind_of(declared_type) == "boolean"
        for i, word in enumerate(words):
            projects[word].add(project)
            uses[word]["uses"] += 1
            last = i == len(words) - 1
            if role == "function":
                uses[word]["as_action"] += i == 0
                uses[word]["as_state"] += boolean and last and words[0] == "is"
            elif boolean:
                uses[word]["as_state"] += last
            else:
                uses[word]["as_head" if last else "as_modifier"] += 1
    for word, found in projects.items():
        uses[word]["projects"] = len(found)
    return uses


def find_commands(declared: Path, lexicon: Lexicon) -> list[str]:
    """Give each verb and noun that three projects use for a function, and few for a variable."""
    functions, variables = defaultdict(set), defaultdict(set)
    for line in declared.read_text().splitlines():
        project, role, name, declared_type = line.split("\t")
        if len(words := subtokens.subtokens(name)) < 2:
            continue
        if role == "function":
            verb, noun = lexicon[words[0]], lexicon[words[-1]]
            is_verb = "v" in verb.classes[:2] and verb.as_action > verb.as_modifier
            if is_verb and noun.in_dictionary and {"n", "s"} & set(noun.classes[:2]):
                functions[command_of(words[0], words[-1])].add(project)
        elif role != "class" and kind_of(declared_type) not in ("boolean", "callable"):
            variables[command_of(*words[-2:])].add(project)
    return sorted(
        pair for pair, found in functions.items() if len(found) >= max(3, 6 * len(variables[pair]))
    )


def write(name: str, lines: list[str]) -> None:
    size = (DATA / name).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{name}: {len(lines) - 1:,} rows, {size:,} bytes")


def main() -> None:
    scowl_folder, wordnet_folder, declared = map(Path, sys.argv[1:])
    terms = read_terms()
    english = English(wordnet_folder, terms["terms"], terms["verbs"])
    uses = count_uses(declared)
    dictionary = scowl(scowl_folder, "english|american", ".*", 50)
    rare, rarer = (scowl(scowl_folder, SPELLINGS, "words", size) for size in (60, 70))

    def row(word: str) -> str:
        entry = Entry(english.classes(word), int(word in dictionary), **uses.get(word, {}))
        return "\t".join(map(str, entry if entry.uses else entry[:2]))

    words = dictionary | rare | {word for word in rarer if word in uses}
    words |= {*terms["terms"], *terms["terms with digits"], *terms["verbs"]}
    words |= {term + "s" for term in terms["terms"] if term + "s" in uses}
    shared = {word for word in uses if uses[word]["projects"] > 2 and word.isalpha()}
    words |= {word for word in shared if len(word) < 4}
    lexicon = Lexicon("\n".join([HEADER, *(f"{word}\t{row(word)}" for word in words)]))
    # What several projects use is a word too, unless it reads as shorter words run together.
    splitter = Splitter(lexicon)
    for word in sorted(shared - words, key=lambda word: (len(word), word)):
        if len(splitter.split(word)) == 1:
            lexicon.rows[word] = row(word)
    write("lexicon.tsv.gz", [HEADER, *map("\t".join, sorted(lexicon.rows.items()))])
    write("commands.txt.gz", [COMMANDS_HEADER, *find_commands(declared, lexicon)])


if __name__ == "__main__":
    main()
