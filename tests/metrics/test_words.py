import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer.metrics import detokenize, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Gives Map<K, V> heat.", "gives map < k , v > heat ."),
        ("An IOException from toString()", "an io exception from to string ( )"),
        ("URLs, IPv6, MAX_VALUE, 0x40, utf8Bytes", "urls , ipv6 , max_value , 0x40 , utf8 bytes"),
        ("Die größeÄndern\u2028हिन्दी", "die größe ändern हिन्दी"),
        (" \t\x1f", ""),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text())
def test_tokens_survive_being_written_with_spaces(text):
    tokens = tokenize(text)
    assert tokenize(" ".join(tokens)) == tokens == " ".join(tokens).split()


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "Doesn't close the stream, file or socket.",
        "Calls run() on i/o (at most 2.5 times).",
        "Is this a well-formed name?",
    ],
)
def test_a_plain_sentence_comes_back(sentence):
    assert detokenize(tokenize(sentence)) == sentence


def test_the_tokeniser_loads_no_heavy_library():
    code = "import sys, prufer.metrics; print({'torch', 'sacrebleu'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
