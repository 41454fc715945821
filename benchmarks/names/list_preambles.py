"""List the preambles of harvested projects, from which the tagger learns how one looks.

    python benchmarks/names/harvest.py --bytes 700000 PROJECT_FOLDER... > declared.tsv
    python benchmarks/names/list_preambles.py declared.tsv > benchmarks/names/preambles.tsv

No one labels these: a first word that many of a project's functions and classes share, and that
other projects seldom use, is a preamble. The projects are small source packages of Debian 12 that
are not in the lexicon, because the preambles that the tagger meets are mostly new to the lexicon.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from prufer.names.preambles import FirstWords, preamble_length

LEAST_SHARE = 0.05  # lower than the linter's, to take in the prefixes of a project's parts


def main() -> None:
    projects = defaultdict(list)
    for line in Path(sys.argv[1]).read_text().splitlines():
        project, role, name, _ = line.split("\t")
        projects[project].append((role, name))
    print("project", "role", "preamble", "next word", "names", sep="\t")
    for project, declared in projects.items():
        outer = " ".join(name for role, name in declared if role in ("function", "class"))
        preambles = FirstWords.of(outer).preambles(LEAST_SHARE)
        uses = Counter(
            (role, name[:length].strip("_"), "capital" if name[length].isupper() else "small")
            for role, name in declared
            if (length := preamble_length(name, preambles)) and not name.isupper()
        )
        for use, count in sorted(uses.items()):
            print(project, *use, count, sep="\t")


if __name__ == "__main__":
    main()
