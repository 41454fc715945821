import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from prufer.metrics import detokenize, score, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Gives Map<K, V> heat.", "gives map < k , v > heat ."),
        ("An IOException from toString()", "an io exception from to string ( )"),
        ("URLs, IPv6, MAX_VALUE, 0x40, utf8Bytes", "urls , ipv6 , max_value , 0x40 , utf8 bytes"),
        ("Die größeÄndern\u2028हिन्दी", "die größe ändern हिन्दी"),
        (" \t\x1f", ""),
        ("返回窑的maxHeat值。", "返 回 窑 的 max heat 值 。"),
        ("サーバーURLを返す", "サ ー バ ー url を 返 す"),
        ("คืนค่า 온도를 반환", "คื น ค่ า 온도를 반환"),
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
        "サーバーの温度を返す。",
        "返回温度（摄氏），或零。",
        "คืนค่า",
    ],
)
def test_a_plain_sentence_comes_back(sentence):
    assert detokenize(tokenize(sentence)) == sentence


@pytest.mark.parametrize(
    "pair",
    [
        ("返回当前窑炉的温度", "返回当前窑炉的湿度"),
        ("現在の窯の温度を返す", "現在の窯の湿度を返す"),
    ],
)
def test_sentences_without_spaces_are_scored_by_character(pair):
    peer = BLEU(tokenize="char").corpus_score([pair[0]], [[pair[1]]]).score
    assert 50 < score([pair[0]], [pair[1]], tokenize=True)["c_bleu"] == pytest.approx(peer)


def test_the_tokeniser_loads_no_heavy_library():
    code = "import sys, prufer.metrics; print({'torch', 'sacrebleu'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
