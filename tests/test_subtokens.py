import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer.subtokens import split


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("XMLHttpRequest", "XML Http Request"),
        ("__init__", "init"),
        ("utf8ToUTF16", "utf 8 To UTF 16"),
        ("ÉTATCivil", "ÉTAT Civil"),
        ("cafe\u0301Noir", "cafe\u0301 Noir"),
        ("get名前List", "get 名前 List"),
    ],
)
def test_split(name, words):
    assert split(name) == words.split()


@given(st.text("aAbB01_ ."))
def test_the_ascii_shortcut_follows_the_general_rule(name):
    assert split(name + " é") == [*split(name), "é"]
