"""Records: what is imported when, and what a worker gets."""

import pickle
import subprocess
import sys
from dataclasses import replace

from prufer.languages import LANGUAGES, Language
from prufer.languages.mending import Mends


def run(code, given=b""):
    return subprocess.check_output([sys.executable, "-c", code], input=given).decode().split()


def test_a_language_s_docs_mends_and_habits_are_imported_on_first_use():
    code = (
        "import sys; from prufer.languages import LANGUAGES; LANGUAGES['go'].docs\n"
        "print(*[m for m in sys.modules if m.endswith(('.docs', '.mends', '.naming'))])"
    )
    assert run(code) == ["prufer.languages.go.docs"]


def test_a_given_part_wins_and_a_relative_has_its_own():
    mends = Mends()
    assert replace(LANGUAGES["c"], mends=mends).mends is mends
    assert LANGUAGES["cpp"].mends is not LANGUAGES["c"].mends
    assert Language(name="bare", grammar=None).habits.query is None


def test_copies_of_a_record_are_one_object_in_any_process():
    mine = replace(LANGUAGES["go"], calls="")
    assert pickle.loads(pickle.dumps(mine)) is mine
    code = (
        "import pickle, sys; from prufer.languages import LANGUAGES\n"
        "a, b = map(pickle.loads, pickle.load(sys.stdin.buffer))\n"
        "print(a is b, a is LANGUAGES['go'], repr(a.calls))"
    )
    assert run(code, pickle.dumps([pickle.dumps(mine)] * 2)) == ["True", "False", "''"]
